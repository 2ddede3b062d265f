/** Draws the stage at one instant: the scene, its instruments, arrows, names and panels. */

import { Poses } from "../model/poses.ts";
import type { MarkOf, Picture, Snapshot } from "../model/protocol.ts";
import type { Recording } from "../model/recording.ts";
import type { Sheet } from "../model/sheet.ts";
import { bearing, edges, length, times, type Vec } from "../model/vectors.ts";
import { amount } from "../model/words.ts";
import { type Arrow, drawArrows, forceArrows, impulseArrows } from "./arrows.ts";
import { type Camera, flipped } from "./camera.ts";
import { Figure } from "./figure.ts";
import { drawInstrument, drawTrail } from "./instruments.ts";
import { Labels } from "./labels.ts";
import { drawEnergy, drawGrid, drawScales, panelsOf } from "./legends.ts";
import { drawMarks, layout, lineOf, type Scenery, sketchOf } from "./marks.ts";
import { grown, type Scales, usualLength } from "./scales.ts";

export const MOST_LABELLED = 24; // bodies

const MOTIONS = [
  { layer: "velocity", symbol: "v", unit: "m/s", colour: "accent", head: "open" },
  { layer: "acceleration", symbol: "a", unit: "m/s2", colour: "bad", head: "double" },
] as const;

export interface Showing {
  picture: Picture;
  snapshot: Snapshot;
  sheet: Sheet;
  recording: Recording;
  scales: Scales;
  energyRange: Vec;
  /** The angle of the axes for components. By default each body's lie along what it rests on. */
  axes?: number;
}

export function stillSnapshot({ poses }: Picture, time = 0): Snapshot {
  return { time, poses, cords: {}, liquids: {}, broken: [], diagrams: [], motions: {}, energy: null, impacts: [] };
}

/** The angle of the surface that presses on a body hardest, or 0 if none does. */
export function surfaceAngle({ forces }: Snapshot["diagrams"][number]): number {
  const normals = forces.filter((each) => each.role === "normal").map((each) => each.force);
  const [strongest] = normals.sort((a, b) => length(b) - length(a));
  return strongest ? bearing(strongest) - Math.PI / 2 : 0;
}

interface Options {
  grid?: boolean;
  /** Draws over the bodies and under the arrows. */
  highlight?(scenery: Scenery): void;
}

export function drawStage(showing: Showing, camera: Camera, { grid = true, highlight }: Options = {}): Scenery {
  const { picture, snapshot, sheet, recording } = showing, { show, colours } = sheet;
  const figure = new Figure(camera.size), labels = new Labels(), poses = new Poses(picture, snapshot.poses);
  const scenery = { figure, camera, picture, poses, colours, snapshot };
  if (grid) drawGrid(figure, camera);
  drawMarks(scenery, (mark) => mark.mark !== "Arrow" && (mark.mark !== "Turn" || isSketched(showing, mark)));
  highlight?.(scenery);
  for (const instrument of sheet.instruments.filter(({ points }) => points.every((spot) => poses.has(spot.body)))) {
    if (instrument.kind === "trail") drawTrail(scenery, instrument, recording, snapshot.time);
    drawInstrument(scenery, labels, instrument);
  }
  drawArrows(figure, labels, camera, arrowsOf(showing, camera.size));
  if (show.names) addNames(scenery, labels);
  drawScales(figure, labels, camera, show, grown(showing.scales, snapshot));
  const { energy } = panelsOf(camera.size, show);
  if (energy && snapshot.energy) drawEnergy(figure, labels, energy, snapshot.energy, showing.energyRange);
  labels.write(figure);
  return scenery;
}

/** The sketch of a load or of a starting velocity is shown, unless its true arrow is. */
function isSketched({ picture, snapshot, sheet: { show } }: Showing, mark: MarkOf<"Arrow" | "Turn">): boolean {
  if (snapshot.broken.includes(mark.owner)) return false;
  if (mark.mark === "Arrow" && mark.role === "velocity") {
    return snapshot.time === 0 && !show.velocity && picture.parts.length <= 2 * MOST_LABELLED;
  }
  return !(show.forces && snapshot.diagrams.some(({ body }) => body === mark.at.body));
}

/** The sketches, forces, velocities and accelerations that are shown on a stage of this size. */
export function arrowsOf(showing: Showing, size: Vec): Arrow[] {
  const { picture, snapshot, sheet: { show }, scales, axes } = showing;
  const [force, ...others] = grown(scales, snapshot),
    usual = usualLength(size),
    poses = new Poses(picture, snapshot.poses);
  const sketches = layout(picture).marks.flatMap((mark) =>
    mark.mark === "Arrow" && isSketched(showing, mark) ? [sketchOf(poses, mark)] : []
  );
  const forces = (show.forces ? snapshot.diagrams : []).flatMap((diagram) =>
    forceArrows(diagram, usual / (force || 1), show.components ? axes ?? surfaceAngle(diagram) : undefined)
  );
  const motions = Object.entries(snapshot.motions).flatMap(([body, vectors]) =>
    MOTIONS.flatMap(({ layer, unit, ...look }, k) => {
      const size = length(vectors[k]), pixels = times(flipped(vectors[k]), usual / others[k]);
      const isShown = show[layer] && size > Math.max(1e-9, 1e-6 * others[k]);
      return isShown ? [{ ...look, at: poses.centre(body), pixels, value: amount(size, unit, 4) }] : [];
    })
  );
  return [...sketches, ...forces, ...impulseArrows(show.forces ? snapshot.impacts : [], 0.7 * usual), ...motions];
}

/** A name goes on its body if there is room, and otherwise beside it. */
function addNames(scenery: Scenery, labels: Labels) {
  const { picture: { marks }, poses, camera } = scenery, names = marks.filter((mark) => mark.mark === "Label");
  if (names.length > MOST_LABELLED) return;
  for (const mark of marks.filter(({ mark }) => mark !== "Teeth")) {
    edges(lineOf(scenery, mark), false).forEach((edge) => labels.avoid(...edge));
  }
  const rivals = names.map(({ at }) => camera.toScreen(poses.point(at)));
  for (const [k, { text }] of names.entries()) {
    const shortened = text.length > 24 ? `${text.slice(0, 23)}…` : text;
    labels.add({ text: shortened, at: rivals[k], rivals, colour: "soft", minor: true });
  }
}
