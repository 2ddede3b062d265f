/** Keeps the server's simulation in step with the document, and fetches the frames that the player wants. */

import { batch, computed, effect, signal } from "@preact/signals";
import type { Drawing } from "../model/moves.ts";
import type { Action, Frame, Loaded, Problem, Snapshot, Stage } from "../model/protocol.ts";
import { blank, countOf, extended, until, watched } from "../model/recording.ts";
import { runsAlike, type Scene, type Value } from "../model/scene.ts";
import { ZERO } from "../model/vectors.ts";
import { widened } from "../view/legends.ts";
import { grown, NO_SCALES } from "../view/scales.ts";
import { MOST_LABELLED, stillSnapshot } from "../view/stage.ts";
import { amend, scene, selectedBodies, selection, sheet, work } from "./document.ts";
import { ask, Lost, Offline, online, reconnect, restarts } from "./link.ts";
import { complain, notify } from "./notices.ts";

const NO_STAGE: Stage = {
  ...{
    marks: [],
    parts: [],
    poses: [],
    step: 1 / 240,
    start: 0,
    free: [],
    assembled: {},
    mechanisms: [],
    freedom: [],
    measures: [],
    masses: {},
    hulls: {},
    defaults: {},
    swings: {},
    noise: {},
    approximations: {},
    parameters: {},
  },
  values: { bodies: {}, elements: {} },
};
const PATIENCE = 2500; // ms
const MOST_DIAGRAMS = 8; // unasked

/** The scene as it is drawn, and as it is now: a knife or a hand can make them differ. */
export const drawn = signal(NO_STAGE), stage = signal(NO_STAGE);
export const frame = signal<Snapshot & Partial<Frame>>(stillSnapshot(NO_STAGE));
export const problems = signal<Problem[]>([]);
export const recording = signal(blank([]));
export const scales = signal(NO_SCALES);
export const energyRange = signal(ZERO);
/** The work whose scene the stage shows. */
export const stagedWork = signal("");
export const tab = signal<"Properties" | "Forces" | "Measures" | "Analysis">("Properties");

export const look = computed(() => {
  const { show } = sheet.value, { free } = stage.value, chosen = selectedBodies.value.slice(0, MOST_LABELLED);
  const subjects = (most: number) =>
    chosen.some((name) => free.includes(name)) ? chosen : free.length > most ? [] : free;
  const fixedOne = tab.value === "Forces" && chosen.length > 0;
  return {
    diagrams: fixedOne ? chosen : show.forces ? subjects(MOST_DIAGRAMS) : [],
    motions: show.velocity || show.acceleration ? subjects(MOST_LABELLED) : [],
    measures: tab.value !== "Measures" ? [] : chosen.length > 1 ? chosen : [selection.value[0] ?? "world"],
    surfaces: tab.value === "Properties" && chosen.length === 1 ? chosen[0] : null,
    internal: fixedOne ? chosen[0] : null,
    energy: show.energy,
    pause: sheet.value.pause,
  };
});

/** What the next frame should be. Without a time, it stays at that of the last. Play waits for the end of a jump. */
export const order = { time: 0 as number | null, play: false, jump: false, exact: false, actions: [] as Action[] };
/**
 * While it plays: the times that are still to be asked for, and the frames that have come and are still to be shown.
 * A late answer leaves one frame in hand, and so the next that is late costs none.
 */
export const pipeline = { due: [] as number[], come: [] as Frame[], time: 0 };
export const MOST_IN_HAND = 3;
/** What has been done to this run: whether anything has, and the parameters that differ from those it began with. */
export const meddling = { any: false, steered: new Map<string, Value>() };
/** The parameters that can change during a run. */
export let live: string[] = [];

let loaded: Scene | null = null;
let wanted = false, busy = false, loading = false;
const amendments: ((drawing: Drawing) => Scene | undefined)[] = [];
const listeners: (() => void)[] = [];
const failures: (() => void)[] = [];

const isLoaded = () => !!loaded && runsAlike(loaded, scene.peek());
export const drawing = (): Drawing => ({ scene: scene.value, stage: drawn.value });
export const onFailure = (handler: () => void) => failures.push(handler);

export function refresh() {
  wanted = true;
  if (!busy) pump();
}

export function reload() {
  loaded = null;
  refresh();
}

/** Says that the simulation has been told of the last edit in another way. */
export function takeAsLoaded(next: Scene) {
  loaded = next;
}

/** Once the server has worked out the last edit, this may finish it. */
export function afterwards(amendment: (drawing: Drawing) => Scene | undefined) {
  amendments.push(amendment);
  refresh();
}

/** Resolves when the stage shows the document; with `arrived`, also the time that was asked for. */
export function settled(arrived = false): Promise<void> {
  return new Promise((resolve) => {
    const isShown = () => isLoaded() && !loading && !amendments.length;
    const check = () => !busy || (isShown() && !arrived) ? resolve() : listeners.push(check);
    check();
  });
}

let queue = Promise.resolve();

/** Input waits its turn, so that a quick hand on a slow network never edits a stale drawing. */
export function inTurn(action: () => unknown, needsStage = true) {
  queue = queue.then(() => needsStage ? settled() : undefined).then(action).then(() => {}, complain);
}

async function pump() {
  busy = true;
  await Promise.resolve(); // edits that come together are loaded together
  try {
    while (online.peek() && (wanted || !isLoaded() || amendments.length)) {
      if (!isLoaded()) await load().finally(() => loading = false);
      else if (amendments.length) amend(amendments.shift()!(drawing()) ?? scene.peek());
      else receive(await fetchFrame(), !order.play);
      listeners.splice(0).forEach((check) => check());
    }
  } catch (error) {
    fail(error);
  }
  busy = false;
  listeners.splice(0).forEach((check) => check());
}

function fail(error: unknown) {
  amendments.length = 0;
  failures.forEach((handler) => handler());
  if (error instanceof Offline) return void (order.time = 0);
  if (error instanceof Lost) [loaded, order.time] = [null, 0];
  complain(error);
}

async function load() {
  const { scene: sent, id } = work.peek(), fresh = id !== stagedWork.peek();
  const { extra: _, ...physics } = sent;
  loading = true;
  const reply = await ask<Loaded>("load", { scene: physics });
  const { start, step } = reply.stage, isSound = !reply.problems.length;
  if (!isSound) failures.forEach((handler) => handler());
  [loaded, live, order.actions, meddling.any] = [sent, reply.live, [], false];
  meddling.steered.clear();
  pipeline.due.length = pipeline.come.length = 0;
  order.time = order.play || fresh || !isSound ? start : order.time ?? pipeline.time;
  const empty = blank(watched(sheet.peek()), start, step);
  const first = isSound ? await fetchFrame(empty) : undefined;
  batch(() => {
    drawn.value = stage.value = reply.stage;
    [problems.value, scales.value, energyRange.value, stagedWork.value] = [reply.problems, NO_SCALES, ZERO, id];
    if (first) return receive(first, true);
    pipeline.time = start;
    [frame.value, recording.value] = [stillSnapshot(reply.stage, start), empty];
  });
}

async function fetchFrame(kept = recording.peek()) {
  wanted = false;
  if (kept === recording.peek() && problems.peek().length) return;
  const texts = watched(sheet.peek()),
    exact = order.exact,
    play = order.play && !order.jump,
    time = (play ? pipeline.due.shift() : undefined) ?? order.time ?? pipeline.time,
    actions = order.jump ? [] : order.actions.splice(0);
  if (texts.join("\n") !== kept.texts.join("\n")) kept = blank(texts, kept.start, kept.step);
  if (play || actions.length) kept = until(kept, pipeline.time);
  const watch = { texts, have: countOf(kept), stride: kept.stride };
  // One step of a heavy scene may take very long, and an edit, perhaps the one that mends it, must not wait for that.
  const impatience = setInterval(() => isLoaded() || reconnect(), PATIENCE);
  const reply = await ask<Frame>("frame", { time, play, exact, actions, watch, look: look.peek() }).finally(() =>
    clearInterval(impatience)
  );
  if (reply.refused && actions.some(({ action }) => action === "set")) loaded = null; // the run must be that of the document
  order.jump &&= !(reply.arrived && time === (order.time ?? time));
  return { reply, kept };
}

function receive(fetched: Awaited<ReturnType<typeof fetchFrame>>, atOnce: boolean) {
  if (!fetched) return;
  const { reply, kept } = fetched;
  if (reply.refused) notify(reply.refused);
  if (reply.fault && !order.play) order.time = null;
  wanted ||= order.actions.length > 0 || (order.play ? pipeline.due.length > 0 : !(reply.arrived && reply.recorded));
  pipeline.time = reply.time;
  pipeline.come.push(reply);
  batch(() => {
    recording.value = extended(kept, reply.series);
    if (atOnce) showNext(0);
  });
}

/** Shows the frame that has waited longest, or as many as leave only so many waiting. */
export function showNext(left = MOST_IN_HAND - 1) {
  batch(() => {
    for (const next of pipeline.come.splice(0, Math.max(pipeline.come.length - left, 1))) {
      [stage.value, frame.value, scales.value] = [next.stage ?? stage.value, next, grown(scales.value, next)];
      energyRange.value = widened(energyRange.value, next.energy);
    }
  });
}

export function startEngine() {
  const subjects = computed(() => JSON.stringify([look.value.diagrams, look.value.motions]));
  const sought = computed(() => JSON.stringify([look.value, watched(sheet.value)]));
  effect(() => void (online.value && reload()));
  effect(() => void (restarts.value, loaded = null));
  effect(() => void (subjects.value, scales.value = NO_SCALES));
  effect(() => void (sought.value, scene.value, refresh()));
}
