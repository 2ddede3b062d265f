/** Smooth curves, by their points or in one stroke: an outline, a track, or the wire of a bead. */

import { added } from "../model/edits.ts";
import { exactly, placeOf } from "../model/moves.ts";
import type { Data } from "../model/scene.ts";
import { smoothed, splinePoints } from "../model/strokes.ts";
import { boxAround, distance, middle, sub, turned, type Vec, ZERO } from "../model/vectors.ts";
import { scene } from "../state/document.ts";
import { stage } from "../state/engine.ts";
import { notify } from "../state/notices.ts";
import { camera, poses } from "../state/viewport.ts";
import { addElement, aimAtBody, isFree } from "./ends.ts";
import { bodiesAt } from "./hits.ts";
import { drawSnap, onGrid, type Snap, snap } from "./snap.ts";
import { type Gesture, type Pointer, SKETCH, type Tool } from "./tool.ts";

/** The points of a hand's stroke that a spline needs. */
export function pointsOfStroke(path: Vec[], closed: boolean): Vec[] {
  const { grid, scale } = camera.value;
  return splinePoints(path, 1 / scale, closed).map(([x, y]) => [onGrid(x, grid / 100), onGrid(y, grid / 100)]);
}

/** A body whose shape is the spline through these points. An open one is a fixed track. */
export function curvedBody(points: Vec[]): Data {
  const { low, high } = boxAround(points), [x, y] = middle(low, high), position: Vec = [onGrid(x), onGrid(y)];
  const shape = { kind: "curve", points: points.map((point) => exactly(sub(point, position))) };
  return { shape, position, ...distance(points[0], points.at(-1)!) && { fixed: true } };
}

/** A closed curve comes with its first point repeated. */
function throughPoints(make: (points: Vec[]) => void, aim: (pointer: Pointer) => Snap, done: () => void): Gesture {
  const points: Vec[] = [];
  let stroke: Vec[] = [], next: Snap | undefined;
  const finish = (all = points) => (make(all), done());
  return {
    hint: () =>
      points.length < 2
        ? "Click the points that it is to pass through, or draw it in one stroke."
        : "Click the next point. Click the last one again to end it, or the first to close it.",
    down: ({ world }) => stroke = [world],
    move(pointer, dragging) {
      next = dragging && !points.length ? void stroke.push(pointer.world) : aim(pointer);
    },
    up(pointer, dragged) {
      const isOn = (point: Vec, reach = pointer.reach) => distance(point, pointer.world) * camera.value.scale < reach;
      if (dragged && !points.length) {
        const found = pointsOfStroke(stroke, isOn(stroke[0], 2 * pointer.reach));
        stroke = [];
        return found.length ? finish(found) : notify("That is too small. Draw a longer stroke.");
      }
      if (points.length > 2 && isOn(points[0])) return finish([...points, points[0]]);
      if (points.length > 1 && isOn(points.at(-1)!)) return finish();
      const { at } = next = aim(pointer);
      if (!points.length || distance(at, points.at(-1)!) * camera.value.scale > 3) points.push(at);
    },
    finisher: () => points.length > 1 ? () => finish() : undefined,
    draw(scenery) {
      const { figure, camera } = scenery,
        line = points.length ? smoothed([...points, ...next ? [next.at] : []]) : stroke;
      figure.line(line.map(camera.toScreen), SKETCH);
      for (const point of points) figure.circle(camera.toScreen(point), 4, { ...SKETCH, fill: "card" });
      if (next) drawSnap(scenery, next);
    },
  };
}

export const curveTool = (addBody: (name: string, fields: Data) => void): Tool => ({
  name: "Curve",
  group: "Bodies",
  about: "A smooth track, or a smooth outline if you close it.",
  begin: (done) =>
    throughPoints(
      (points) => {
        const body = curvedBody(points);
        addBody(body.fixed ? "track" : "shape", body);
      },
      (pointer) => snap(pointer),
      done,
    ),
});

/** It takes the first free body that it passes through. If there is none, it gets a bead at its start. */
function addWire(points: Vec[]) {
  const threaded = smoothed(points).flatMap((point) => bodiesAt(point)).find(isFree);
  const [held, a] = threaded
    ? [scene.value, threaded]
    : added(scene.value, "bodies", "bead", { position: points[0], mass: "1 kg" });
  const { origin, angle } = placeOf(stage.value, a);
  const on_a = threaded ? exactly(turned(sub(poses.value.centre(a), origin), -angle)) : ZERO;
  addElement("wire", { kind: "slot", a, on_a, path: { points } }, held);
}

export const wireTool: Tool = {
  name: "Wire",
  group: "Joints",
  about: "A curved slot, for a bead on a wire or a car on rails.",
  begin: (done) => throughPoints(addWire, (pointer) => aimAtBody(pointer), done),
};
