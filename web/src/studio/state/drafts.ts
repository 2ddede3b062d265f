/** The drafts in the browser's storage, newest first. A user's own work leaves only when the user deletes it. */

import type { Draft } from "../model/protocol.ts";
import { GROUPS, type Scene } from "../model/scene.ts";
import { sheetOf } from "../model/sheet.ts";
import { store, stored } from "./storage.ts";

/** A draft that was only `looked` at is kept until the next one, so that a reload comes back to it. */
export type Kept = Draft & { looked?: boolean };

export function isWork({ scene, looked }: { scene: Scene; looked?: boolean }): boolean {
  const { instruments, graphs } = sheetOf(scene), things = [...GROUPS, "materials"].map((group) => scene[group] ?? {});
  const parts = [...things, instruments, graphs, scene.title ?? "", scene.description ?? ""];
  return !looked && parts.some((each) => Object.keys(each).length > 0);
}

export class Drafts {
  /** Those that the storage had no room for. They last only as long as the page. */
  unstored: Kept[] = [];

  constructor(private key: string) {}

  all(): Kept[] {
    const others = this.stored().filter(({ id }) => !this.unstored.some((each) => each.id === id));
    return [...this.unstored, ...others].sort((a, b) => b.time - a.time);
  }

  /** Returns whether the storage took it. */
  put(draft: Kept): boolean {
    const others = (all: Kept[]) => all.filter((each) => each.id !== draft.id && isWork(each));
    const fits = store(this.key, JSON.stringify([draft, ...others(this.stored())]));
    this.unstored = [...fits ? [] : [draft], ...others(this.unstored)];
    return fits;
  }

  remove(id: string) {
    store(this.key, JSON.stringify(this.stored().filter((each) => each.id !== id)));
    this.unstored.filter((each) => each.id !== id).forEach((each) => this.put(each));
    this.unstored = this.unstored.filter((each) => each.id !== id);
  }

  private stored(): Kept[] {
    return JSON.parse(stored(this.key) ?? "[]");
  }
}
