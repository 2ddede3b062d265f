/** The names in expressions. Only the server parses: it splits each text once, and the pieces are kept here. */

import { groupOf, type Scene } from "./scene.ts";
import { sheetOf } from "./sheet.ts";

/** Each text in pieces, of which every second is a name. */
const splits = new Map<string, string[]>();
/** The parts of scenes whose texts have all been split. Scenes never change in place, so this stays true. */
const known = new WeakSet<object>();

export function learn(split: string[][]) {
  for (const pieces of split) splits.set(pieces.join(""), pieces);
}

function unsplitIn(value: unknown): string[] {
  if (typeof value === "string") return splits.has(value) ? [] : [value];
  if (!(value instanceof Object) || known.has(value)) return [];
  const texts = Object.values(value).flatMap(unsplitIn);
  if (!texts.length) known.add(value);
  return texts;
}

/** The texts of a scene that the server has yet to split. */
export function unsplit(scene: Scene): string[] {
  const { parameters, variables, world, materials, pairs, bodies, elements, start } = scene,
    held = Object.entries(start ?? {});
  const { pause } = sheetOf(scene);
  return [
    ...new Set(
      unsplitIn([parameters, variables, pause, world, materials, pairs, bodies, elements, held, sheetOf(scene).graphs]),
    ),
  ];
}

/** Those in a text, or in all the texts of a part of a scene. */
export function namesIn(value: unknown): string[] {
  if (typeof value === "string") return (splits.get(value) ?? []).filter((_, k) => k % 2);
  return value instanceof Object ? Object.values(value).flatMap(namesIn) : [];
}

/** The owner in a lone measure such as "ball.y". There it may have a name that no expression could spell. */
export const ownerOf = (text: string) => text.slice(0, Math.max(text.lastIndexOf("."), 0));

export function renamed(text: string, names: ReadonlyMap<string, string>): string {
  const owner = ownerOf(text);
  if (names.has(owner) && namesIn(text).every((name) => owner.includes(name))) {
    return names.get(owner) + text.slice(owner.length);
  }
  return (splits.get(text) ?? [text]).map((piece, k) => k % 2 ? names.get(piece) ?? piece : piece).join("");
}

export function usesParameters(scene: Scene, value: unknown): value is string {
  return typeof value === "string" && namesIn(value).some((name) => groupOf(scene, name) === "parameters");
}
