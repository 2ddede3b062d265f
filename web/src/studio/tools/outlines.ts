/** Bodies of any outline: corner by corner, or freehand. */

import { exactly } from "../model/moves.ts";
import type { Data } from "../model/scene.ts";
import { hasCorner, simplified } from "../model/strokes.ts";
import { area, boxAround, distance, middle, sub, type Vec } from "../model/vectors.ts";
import { notify } from "../state/notices.ts";
import { camera } from "../state/viewport.ts";
import { curvedBody, pointsOfStroke } from "./curves.ts";
import { drawSnap, onGrid, type Snap, snap } from "./snap.ts";
import { type Gesture, SKETCH, type Tool } from "./tool.ts";

const TOLERANCE = 2.5; // pixels that a freehand outline may stray from the hand's path
const GAP = 60; // pixels between the ends of a stroke, above which a straight side closes it

/** A hand seldom stops where it began. Of the loop that its path makes, the ends that stick out are dropped. */
function loopOf(line: Vec[]): Vec[] {
  const side = (a: Vec, b: Vec, c: Vec) => Math.sign(area([a, b, c]));
  for (let j = 3; j < line.length; j++) {
    const [c, d] = [line[j - 1], line[j]];
    const i = line.findIndex((a, k) =>
      k < j - 2 && side(a, line[k + 1], c) !== side(a, line[k + 1], d) && side(c, d, a) !== side(c, d, line[k + 1])
    );
    if (i < 0) continue;
    const [loop, rest] = [line.slice(i + 1, j), [...line.slice(0, i + 1), ...line.slice(j)]];
    return Math.abs(area(loop)) > Math.abs(area(rest)) ? loop : loopOf(rest);
  }
  return line;
}

export function outlineTools(addBody: (fields: Data) => void): Tool[] {
  function make(corners: Vec[]) {
    if (Math.abs(area(corners)) * camera.value.scale ** 2 < 40) {
      return notify("That outline encloses nothing. Draw right round the shape.");
    }
    const { low, high } = boxAround(corners), [x, y] = middle(low, high), position: Vec = [onGrid(x), onGrid(y)];
    addBody({
      shape: { kind: "polygon", vertices: corners.map((corner) => exactly(sub(corner, position))) },
      position,
    });
  }

  function byCorners(done: () => void): Gesture {
    const corners: Vec[] = [];
    let next: Snap | undefined;
    const finish = () => (make(corners), done());
    return {
      hint: () =>
        corners.length < 3
          ? "Click each corner in turn."
          : "Click the next corner, or the first one to close the outline.",
      move: (pointer) => next = snap(pointer, { from: corners.at(-1) }),
      up(pointer) {
        const isOn = (corner?: Vec) => corner && distance(corner, pointer.world) * camera.value.scale < pointer.reach;
        if (corners.length > 2 && (isOn(corners[0]) || isOn(corners.at(-1)))) return finish();
        if (!isOn(corners.at(-1))) corners.push((next = snap(pointer, { from: corners.at(-1) })).at);
      },
      finisher: () => corners.length > 2 ? finish : undefined,
      draw(scenery) {
        const points = [...corners, ...next ? [next.at] : []].map(scenery.camera.toScreen);
        scenery.figure.polygon(points, { fill: "accent", alpha: 0.1 });
        scenery.figure.line(points, SKETCH);
        points.slice(0, corners.length).forEach((point) =>
          scenery.figure.circle(point, 4, { ...SKETCH, fill: "card" })
        );
        if (next) drawSnap(scenery, next);
      },
    };
  }

  function freehand(done: () => void): Gesture {
    let path: Vec[] = [];
    return {
      hint: () => "Draw right round the shape, in one stroke. If it has no corners, it becomes a smooth curve.",
      down: ({ world }) => path = [world],
      move: ({ world }, dragging) => dragging && path.push(world),
      up({ shift }, dragged) {
        if (!dragged) return;
        const { grid, scale } = camera.value, corners = simplified(path, TOLERANCE / scale);
        if (distance(corners[0], corners.at(-1)!) < 4 * TOLERANCE / scale) corners.pop();
        const loop = loopOf(path),
          isRound = distance(loop[0], loop.at(-1)!) * scale < GAP && !hasCorner(loop, 1 / scale);
        const points = shift || isRound ? pointsOfStroke(loop, true) : [];
        if (points.length) addBody(curvedBody(points));
        else make(loopOf(corners).map(([x, y]) => [onGrid(x, grid / 100), onGrid(y, grid / 100)]));
        done();
      },
      draw: ({ figure, camera }) => figure.line(path.map(camera.toScreen), SKETCH),
    };
  }

  return [
    { name: "Polygon", group: "Bodies", about: "Any outline, corner by corner.", key: "o", begin: byCorners },
    { name: "Freehand", group: "Bodies", about: "Any outline, drawn in one stroke.", key: "d", begin: freehand },
  ];
}
