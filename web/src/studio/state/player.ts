/** The clock: play, pause, step and scrub, and what can be done to a run as it goes. */

import { computed, signal } from "@preact/signals";
import { clamp } from "../../numbers.ts";
import type { Action } from "../model/protocol.ts";
import { getIn, setIn, type Value } from "../model/scene.ts";
import { commit, scene, sheet } from "./document.ts";
import {
  drawn,
  frame,
  live,
  meddling,
  MOST_IN_HAND,
  onFailure,
  order,
  pipeline,
  problems,
  refresh,
  reload,
  showNext,
  takeAsLoaded,
} from "./engine.ts";
import { notify } from "./notices.ts";

export const playing = signal(false);
export const speed = signal(1);
/** The fraction of the chosen speed that the engine reaches, or null while it keeps up. */
export const lag = signal<number | null>(null);
export const atStart = computed(() => !playing.value && frame.value.time <= drawn.value.start && !scene.value.state);

const MAX_GAP = 0.25; // seconds that a hidden tab or a hiccup may count for

let clock: { last: number; since: number; from: number; speed: number } | undefined;

onFailure(pause);

export function play() {
  if (problems.value.length) return notify("Mend the problems first: the scene cannot run as it is written.");
  if (playing.value) return;
  order.time = order.jump ? order.time : frame.value.time;
  // It may have been scrubbed back to when the pointer held a body, or before a slider was moved.
  if (meddling.any) order.actions.push({ action: "release" });
  meddling.steered.forEach((value, name) => order.actions.push({ action: "set", name, value }));
  playing.value = order.play = true;
  const began = order.time! + 1e-6 * drawn.value.step;
  const own = clock = { last: performance.now(), since: performance.now(), from: Infinity, speed: speed.value };
  requestAnimationFrame(function tick(now) {
    if (clock !== own) return;
    const moment = pipeline.come.map((each) => each.pause?.time ?? -Infinity).find((each) => each > began);
    if (moment !== undefined) return pauseAt(moment);
    showNext();
    const { time, fault } = frame.value, { step } = drawn.value, gap = clamp((now - own.last) / 1000, 0, MAX_GAP);
    if (!order.jump) {
      const asked = order.time ?? time;
      if (fault && asked > time) return pause();
      order.time = Math.min(asked + gap * speed.value, pipeline.time + MAX_GAP * speed.value + step);
      const { until = Infinity } = sheet.value;
      if (asked < until - step / 2 && order.time >= until - step / 2) return finish(until);
      pipeline.due = [...pipeline.due.slice(1 - MOST_IN_HAND), order.time];
      order.exact = speed.value / 60 < 0.99 * step;
    }
    judgePace(own, now, time);
    own.last = now;
    refresh();
    requestAnimationFrame(tick);
  });
}

/** Pauses at the time at which the scene says that there is no more to see. */
function finish(time: number) {
  seek(time);
  explainPause("The lesson ends here.");
}

/** Pauses at the very moment that the scene's condition holds, which need not end a step. */
function pauseAt(time: number) {
  seek(time);
  order.exact = true;
  explainPause(`Paused, as ${sheet.value.pause}.`);
}

function explainPause(reason: string) {
  notify(`${reason} Press Play to go on.`, {
    action: ["Run it again", () => (reset(), play())],
    holds: () => !playing.value && !atStart.value,
  });
}

/** Updates `lag` once a second. It starts its count again after a restart, a change of speed or a hidden tab. */
function judgePace(own: NonNullable<typeof clock>, now: number, time: number) {
  const isBroken = time < own.from || speed.value !== own.speed || now - own.last > 4000;
  if (!isBroken && now - own.since < 1000) return;
  const share = (time - own.from) / speed.value / ((now - own.since) / 1000);
  lag.value = !isBroken && share < 0.9 ? share : null;
  Object.assign(own, { since: now, from: time, speed: speed.value });
}

export function pause() {
  if (!playing.value) return;
  playing.value = order.play = false;
  [clock, lag.value, order.time, pipeline.due] = [undefined, null, order.jump ? order.time : null, []];
  showNext(0);
}

export const toggle = () => playing.value ? pause() : play();

export function seek(time: number) {
  pause();
  [order.time, order.jump, order.exact] = [Math.max(time, drawn.value.start), true, false];
  refresh();
}

export function stepBy(count: number) {
  pause();
  const { start, step } = drawn.value, now = (Math.max(order.time ?? frame.value.time, start) - start) / step;
  const whole = order.exact ? count > 0 ? Math.floor(now + 1e-6) : Math.ceil(now - 1e-6) : Math.round(now);
  seek(start + (whole + count) * step);
}

/** Back to the start. The run stays on the timeline, unless it was interfered with. */
export function reset() {
  seek(0);
  if (meddling.any) reload();
}

/** Drawing is done at t = 0, even in a saved simulation. */
export function rewind() {
  reset();
  if (scene.value.state) commit(setIn(scene.value, ["state"], undefined));
}

export function perform(deed: Action) {
  if (deed.action === "pull" && order.actions.at(-1)?.action === "pull") order.actions.pop();
  order.actions.push(deed);
  meddling.any = true;
  refresh();
}

/** A parameter that only varying fields use takes hold at once. Any other starts the run again. */
export function setParameter(name: string, value: Value, key?: unknown) {
  const path = ["parameters", name, ...getIn(scene.value, ["parameters", name]) instanceof Object ? ["value"] : []];
  const next = setIn(scene.value, path, value), steers = playing.value && live.includes(name) && !scene.value.state;
  if (steers) {
    takeAsLoaded(next);
    meddling.steered.set(name, value);
    perform({ action: "set", name, value });
  }
  commit(next, key);
}
