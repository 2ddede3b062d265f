/** Cuts bodies: in the drawing at the start, and in the run after that. */

import type { Scene } from "../model/scene.ts";
import { cross, edges, sub, type Vec } from "../model/vectors.ts";
import { commit, scene, select } from "../state/document.ts";
import { inTurn, stage } from "../state/engine.ts";
import { ask } from "../state/link.ts";
import { notify } from "../state/notices.ts";
import { atStart, perform } from "../state/player.ts";
import { camera } from "../state/viewport.ts";
import { isBody, screenLine } from "./hits.ts";
import { pointByPoint } from "./points.ts";
import type { Tool } from "./tool.ts";

const separates = ([a, b]: Vec[], [c, d]: Vec[]) => cross(sub(b, a), sub(c, a)) > 0 !== cross(sub(b, a), sub(d, a)) > 0;

/** The bodies that a stroke both enters and leaves. */
function crossed(stroke: Vec[]): string[] {
  const [start, end] = stroke.map(camera.value.toScreen),
    past = sub(end, start).map((part) => 1e-3 * Math.sign(part)) as unknown as Vec;
  const line = [sub(start, past), sub(end, sub([0, 0], past))]; // so that a stroke from edge to edge counts
  const outlines = stage.value.marks.filter(({ mark, owner }) =>
    (mark === "Disc" || mark === "Outline") && isBody(owner)
  );
  const cuts = outlines.filter((mark) =>
    edges(screenLine(mark), false).filter((edge) => separates(line, edge) && separates(edge, line)).length > 1
  );
  return [...new Set(cuts.map(({ owner }) => owner))];
}

function cut([start, end]: Vec[]) {
  const bodies = crossed([start, end]);
  if (!bodies.length) return notify("The knife cut nothing. Draw it right across a body.");
  select([]);
  if (!atStart.value) return bodies.forEach((body) => perform({ action: "cut", body, start, end }));
  inTurn(async () => {
    const reply = await ask<{ scene: Scene; refusals: string[] }>("cut", { scene: scene.value, bodies, start, end });
    if (reply.refusals.length < bodies.length) commit(reply.scene);
    if (reply.refusals.length) notify(reply.refusals[0], { bad: true });
  });
}

export const knifeTool: Tool = {
  name: "Knife",
  group: "",
  about: "Cut bodies along a line, even while they move.",
  key: "k",
  anyTime: true,
  begin: (done) =>
    pointByPoint({
      hints: ["Drag right across what you want to cut.", "Click where the cut ends."],
      sketch: ({ figure, camera }, points) =>
        figure.line(points.map(camera.toScreen), { stroke: "bad", width: 2, dash: [8, 5] }),
      make: cut,
    }, done),
};
