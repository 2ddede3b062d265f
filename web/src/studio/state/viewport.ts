/** How the stage is looked at. None of this is an edit. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { Poses } from "../model/poses.ts";
import type { Sheet } from "../model/sheet.ts";
import { add, type Box, holds, middle, sub, times, type Vec, ZERO } from "../model/vectors.ts";
import { bounds, Camera, viewBox } from "../view/camera.ts";
import {
  type Framing,
  framing,
  MAX_ZOOM_OUT,
  regionOf,
  roomsOf,
  showsAll,
  tracked,
  wholeScene,
} from "../view/framing.ts";
import { noteBox } from "../view/instruments.ts";
import type { Showing } from "../view/stage.ts";
import { sheet } from "./document.ts";
import { drawn, energyRange, frame, recording, scales, stage, stagedWork } from "./engine.ts";
import { notify } from "./notices.ts";
import { playing } from "./player.ts";

export const camera = signal(new Camera([0, 1], 200, [0, 0]));
/** The body that the camera keeps its distance from. */
export const followed = signal<string | null>(null);
/** Whether the camera keeps the whole scene in view. */
export const followsScene = signal(false);
/** While a pointer is down on the stage, the view does not follow. */
export const isHeld = signal(false);
export const snapping = signal(true);
/** Whether a drag keeps a mechanism together. */
export const joining = signal(true);
/** The angle of the axes for components, if the user has chosen one. */
export const axes = signal<number | undefined>(undefined);
/** What an analysis shows in place of the run. */
export const preview = signal<Showing["snapshot"] | null>(null);
/** At the start they are the scene's own, for editing. The run's may differ by a hair, as it closes gaps. */
export const poses = computed(() =>
  new Poses(stage.value, frame.value.time > stage.value.start ? frame.value.poses : undefined)
);

export const showing = computed((): Showing => ({
  picture: stage.value,
  snapshot: preview.value ?? frame.value,
  sheet: sheet.value,
  recording: recording.value,
  scales: scales.value,
  energyRange: energyRange.value,
  axes: axes.value,
}));

const MARGIN = 80; // pixels, which the arrows need
/** What was last fitted, for as long as the user has not moved the camera: a new size of window fits it again. */
let fitted: { box: Box; margin: number; camera?: Camera } | undefined;
/** While the view follows the scene: the region that a run starts in, and the present framing. */
let following: { home: Box; now?: Framing } | undefined;

function aim(target: NonNullable<typeof fitted>, size = camera.peek().size) {
  fitted = { ...target, camera: camera.value = Camera.fitting(target.box, size, target.margin) };
}

/** Follows the whole scene, starting each run from a region of the world; or with none, stops following. */
function followFrom(home?: Box) {
  following = home && { home };
  followsScene.value = !!home;
  track(true);
}

function track(afresh: boolean, size = camera.peek().size) {
  if (!following || Math.min(...size) <= 0) return;
  const { home, now } = following, shown = showing.peek();
  following.now = now && !afresh ? tracked(now, shown) : framing(home, shown, size);
  camera.value = following.now.camera;
}

/** The present camera in each part of the stage that is free of panels. */
const presentViews = () => roomsOf(showing.peek(), camera.peek().size).map((room) => ({ room, camera: camera.peek() }));

export function toggleFollowing() {
  const isOff = !followsScene.peek() && followed.peek() === null;
  followed.value = null;
  followFrom(isOff ? regionOf(presentViews()[0]) : undefined);
}

export function followBody(name: string | null) {
  followFrom(undefined);
  followed.value = name;
}

/** The view as a file keeps it. One that follows the scene is kept as it starts, wherever the run has taken it. */
export function storedView(): Pick<Sheet, "camera" | "follow"> {
  if (!following) return { camera: camera.peek().view, follow: undefined };
  const { low, high } = following.home;
  return { camera: { centre: middle(low, high), size: sub(high, low) }, follow: true };
}

export function fit() {
  const { instruments } = sheet.peek(), now = poses.peek(), picture = stage.peek();
  if (!picture.marks.length && !instruments.length) {
    camera.value = new Camera([0, 1], 200, camera.peek().size);
    return;
  }
  if (following || (sheet.peek().follow && followed.peek() === null)) return followFrom(wholeScene(showing.peek()));
  const spots = instruments.flatMap(({ points }) => points.map((spot) => now.spot(spot)));
  const rough = Camera.fitting(bounds(picture, now, spots), camera.peek().size, MARGIN);
  const notes = instruments.filter(({ kind }) => kind === "note").map((note) =>
    noteBox(note, rough.toScreen(now.spot(note.points[0])))
  );
  aim({
    box: bounds(picture, now, [...spots, ...notes.flatMap(({ low, high }) => [low, high].map(rough.toWorld))]),
    margin: MARGIN,
  });
}

export function resize(size: Vec) {
  const old = camera.peek();
  if (following) return track(true, size);
  if (fitted?.camera === old) return aim(fitted, size);
  const { low, high } = bounds(stage.peek(), poses.peek()), resized = new Camera(old.centre, old.scale, size);
  const shows = ({ view }: Camera) => holds(viewBox(view), low) && holds(viewBox(view), high);
  // A graph that opens must not hide what was in view.
  camera.value = stage.peek().marks.length && shows(old) && !shows(resized)
    ? Camera.fitting(viewBox(old.view), size)
    : resized;
}

export function zoom(factor: number) {
  const centre = times(camera.value.size, 0.5);
  camera.value = camera.value.moved(centre, centre, factor);
}

/** Each work that is opened is shown as it was left, or else whole. */
export function startCamera() {
  keepBodyInPlace();
  effect(() => {
    stagedWork.value;
    untracked(() => {
      const { camera: stored, follow } = sheet.value;
      followBody(null);
      if (!stagedWork.value || !stored) fit();
      else if (follow) followFrom(viewBox(stored));
      else aim({ box: viewBox(stored), margin: 0 });
    });
  });
  keepSceneInView();
  offerToFollow();
}

/** Speaks up when the last moving body leaves a view that does not follow. */
function offerToFollow() {
  const isEmpty = computed(() => {
    const { free } = stage.value, { toScreen, size } = camera.value;
    return free.length > 0 &&
      !free.some((body) => holds({ low: ZERO, high: size }, toScreen(poses.value.centre(body))));
  });
  const offer = () => followsScene.peek() || toggleFollowing();
  effect(() => {
    if (!isEmpty.value || !playing.peek() || following || followed.peek() !== null) return;
    notify("Everything that moves is out of sight.", { action: ["Follow it", offer], holds: () => isEmpty.value });
  });
}

function keepSceneInView() {
  let last = { scene: drawn.peek(), time: 0, show: "" };
  effect(() => {
    const now = { scene: drawn.value, time: showing.value.snapshot.time, show: JSON.stringify(sheet.value.show) };
    if (isHeld.value) return;
    const afresh = now.scene !== last.scene || now.time < last.time || now.show !== last.show;
    last = now;
    untracked(() => track(afresh));
  });
  // When the user moves the camera, it goes on following from there, unless that hides some of the scene.
  effect(() => {
    const moved = camera.value;
    if (!following?.now || following.now.camera === moved) return;
    const view = presentViews().find((each) => showsAll(each, showing.peek()));
    following = view && { home: regionOf(view), now: { ...view, minScale: moved.scale / MAX_ZOOM_OUT } };
    followsScene.value = !!following;
  });
}

function keepBodyInPlace() {
  let last: { body: string; at: Vec } | undefined, lastTime = 0;
  effect(() => {
    const body = followed.value,
      now = body !== null && poses.value.has(body) ? { body, at: poses.value.centre(body) } : undefined;
    const { centre, scale, size } = camera.peek(), isRunning = frame.value.time > 0 || lastTime > 0;
    if (now && last?.body === body && isRunning) {
      camera.value = new Camera(add(centre, sub(now.at, last.at)), scale, size);
    }
    [last, lastTime] = [now, frame.value.time];
  });
}
