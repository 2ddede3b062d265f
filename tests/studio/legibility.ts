/** For test_lessons.py: plays a replay on a stage of some size, and says what is wrong with what gets drawn. */

import { sheetOf } from "../../web/src/studio/model/sheet.ts";
import * as v from "../../web/src/studio/model/vectors.ts";
import { viewBox } from "../../web/src/studio/view/camera.ts";
import { clipped, padded } from "../../web/src/studio/view/clipping.ts";
import { type Figure, textSize } from "../../web/src/studio/view/figure.ts";
import type { ReplayData } from "../../web/src/studio/view/replay.ts";
import { type Framing, framing, tracked, wholeScene } from "../../web/src/studio/view/framing.ts";
import { grown, NO_SCALES } from "../../web/src/studio/view/scales.ts";
import { drawStage } from "../../web/src/studio/view/stage.ts";

const overlap = (a: v.Box, b: v.Box) => [0, 1].every((k) => a.low[k] < b.high[k] && b.low[k] < a.high[k]);
const pairs = <T>(items: T[]) => items.flatMap((a, k) => items.slice(k + 1).map((b) => [a, b]));

/** It reads only the figure: a panel is a card with a rim, and an arrow's shaft has a halo of paper. */
function* faultsOf({ shapes, texts, size }: Figure): Generator<string> {
  const page: v.Box = { low: [0, 0], high: size };
  const pointsOf = (shape: typeof shapes[0]) =>
    "runs" in shape ? shape.runs.flat() : [1, -1].map((side) => v.along(shape.centre, [1, 1], side * shape.radius));
  const isPanel = ({ paint }: typeof shapes[0]) => paint.fill === "card" && paint.stroke === "major";
  const panels = shapes.filter(isPanel).map((shape) => v.boxAround(pointsOf(shape)));
  const scene = shapes.slice(0, shapes.findIndex(isPanel));
  const isSeen = (point: v.Vec) => v.holds(page, point) && !panels.some((panel) => v.holds(panel, point));

  const bodies = scene.filter(({ paint }) => /^fill\d/.test(paint.fill ?? ""));
  if (!bodies.length || !bodies.flatMap(pointsOf).every(isSeen)) yield "a body is out of sight";

  const arrows = scene.flatMap((shape, k) =>
    shape.paint.stroke === "paper"
      ? [{ line: pointsOf(shape), head: pointsOf(scene[k + 2]), ...scene[k + 1].paint }]
      : []
  );
  if (!arrows.flatMap(({ line, head }) => [...line, ...head]).every(isSeen)) yield "an arrow is out of sight";
  const straight = arrows.filter(({ line, dash }) => !dash && line.length === 2)
    .map(({ line, head }) => [line[0], head[1]]).filter(([tail, tip]) => v.distance(tail, tip) > 20);
  for (const both of pairs(straight)) {
    const [short, long] = both.sort((a, b) => v.distance(a[0], a[1]) - v.distance(b[0], b[1]));
    if (short.every((end) => v.distanceTo(long, end) < 3)) yield "an arrow lies on another";
  }

  const boxOf = (text: typeof texts[0]) =>
    v.boxAround([-0.5, 0.5].map((side) => v.along(text.at, textSize(text.text, text), side)));
  const labels = texts.filter((text) => !text.anchor).map(boxOf); // the panels' own text is anchored at one end
  if (!labels.every(({ low, high }) => v.holds(page, low) && v.holds(page, high))) yield "a label is out of sight";
  if (pairs([...labels, ...panels]).some(([a, b]) => overlap(a, b))) yield "a label covers a label or a panel";
  const valued = arrows.filter(({ dash }) => !dash), edges = arrows.flatMap(({ line }) => v.edges(line, false));
  const plates = texts.filter(({ rim }) => rim);
  if (plates.some((text) => edges.some((edge) => clipped(...edge, padded(boxOf(text), 1))))) {
    yield "a label covers an arrow";
  }
  const forces = valued.filter(({ stroke }) => stroke !== "accent" && stroke !== "orange"); // these may be sketches
  if (plates.length < forces.length) yield "an arrow has no label";
}

function faults(replayData: ReplayData, size: v.Vec): string[] {
  const sheet = sheetOf({ format: 1, extra: { studio: replayData.sheet } }), found = new Map<string, number>();
  let scales = NO_SCALES, view: Framing | undefined;
  for (const snapshot of replayData.frames) {
    scales = grown(scales, snapshot);
    const showing = { ...replayData, sheet, scales, snapshot, picture: replayData.pictures[0], energyRange: v.ZERO };
    const home = sheet.camera ? viewBox(sheet.camera) : wholeScene(showing);
    view = view ? tracked(view, showing) : framing(home, showing, size);
    for (const fault of faultsOf(drawStage(showing, view.camera, { grid: false }).figure)) {
      found.set(fault, found.get(fault) ?? snapshot.time);
    }
  }
  return [...found].map(([fault, time]) => `${fault} at ${time.toFixed(2)} s`);
}

Object.assign(globalThis, { faults });
