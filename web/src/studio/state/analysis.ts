/** Long questions to the engine, one at a time, and what the stage shows of their answers. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Mode, Still, Working } from "../model/protocol.ts";
import { type Data, getIn, runsAlike, setIn, type Value } from "../model/scene.ts";
import { stillSnapshot } from "../view/stage.ts";
import { replace, scene, work } from "./document.ts";
import { drawn, frame, problems, settled, tab } from "./engine.ts";
import { ask } from "./link.ts";
import { playing, reset, setParameter } from "./player.ts";
import { isHeld, preview } from "./viewport.ts";

const PERIOD = 1600; // ms of a mode's animation, whatever its frequency

/** Changes with every edit that could change an answer. */
let last = scene.peek();
export const physics = computed(() => last = runsAlike(last, scene.value) ? last : scene.value);

/** The question in hand, by whoever asked it. */
export const job = signal<{ owner: unknown; done: number } | null>(null);
export const stop = () => job.value = null;

/** Gives nothing if it is stopped, if another question is asked, or if the scene changes meanwhile. */
export async function analyse<Result>(owner: unknown, method: string, fields: object): Promise<Result | undefined> {
  await settled();
  if (problems.value.length) throw new Error("Mend the scene's problems first.");
  const about = physics.value, { extra: _, ...sent } = about;
  let own = job.value = { owner, done: 0 };
  try {
    let reply = await ask<Working>(method, { scene: sent, ...fields });
    while (job.value === own && physics.value === about) {
      if (reply.result) return reply.result as Result;
      own = job.value = { owner, done: Math.max(own.done, reply.done) };
      reply = await ask<Working>("go_on");
    }
  } catch (error) {
    if (job.value === own) throw error;
  } finally {
    if (job.value === own) stop();
  }
}

/** The mode that is moving on the stage. */
export const animated = signal<Mode | null>(null);

/** Shows a rest state in place of the run, until the user turns to anything else. */
export function show(rest: Still, mode: Mode | null = null) {
  reset();
  const still = { ...stillSnapshot(drawn.peek(), drawn.peek().start), ...rest },
    start = performance.now();
  batch(() => ([preview.value, animated.value] = [still, mode]));
  requestAnimationFrame(function tick(now) {
    if (!mode || animated.peek() !== mode) return;
    const swing = Math.sin(2 * Math.PI * (now - start) / PERIOD);
    preview.value = { ...still, poses: rest.poses.map((each, k) => each + swing * mode.moves[k]) };
    requestAnimationFrame(tick);
  });
}

export const hide = () => batch(() => preview.value = animated.value = null);

const isRunning = computed(() => playing.value || frame.value.time > (scene.value.state?.time ?? 0));
effect(() => void (physics.value, tab.value, untracked(hide)));
effect(() => void ((isRunning.value || isHeld.value) && untracked(hide)));

/** The scene then starts as a saved simulation does. */
export function keepAsStart(state: Data) {
  replace({ ...work.value, scene: setIn(scene.value, ["state"], state), edited: true });
}

/** What the last fit said of each slider. It is shown for as long as the scene is the one that was fitted. */
const fitted = signal<{ about?: unknown; texts: Record<string, string> }>({ texts: {} });
export const fittedText = (name: string): string | undefined =>
  fitted.value.about === physics.value ? getIn(fitted.value.texts, [name]) : undefined;

/** In one step to undo. */
export function moveSliders(rows: { name: string; value: Value; text?: string }[]) {
  const key = {};
  batch(() => rows.forEach(({ name, value }) => setParameter(name, value, key)));
  const texts = Object.fromEntries(rows.flatMap(({ name, text }) => text ? [[name, text]] : []));
  fitted.value = { about: physics.value, texts };
}
