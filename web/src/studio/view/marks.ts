/** Draws the marks that the kinds declare. */

import { Poses } from "../model/poses.ts";
import type { Mark, MarkOf, Picture, Snapshot, Waterlines } from "../model/protocol.ts";
import { getIn } from "../model/scene.ts";
import {
  add,
  along,
  arc,
  area,
  distance,
  dot,
  edges,
  left,
  length,
  sub,
  TAU,
  times,
  unit,
  type Vec,
} from "../model/vectors.ts";
import type { Arrow } from "./arrows.ts";
import { type Camera, flipped } from "./camera.ts";
import type { Figure, Paint } from "./figure.ts";
import * as glyphs from "./glyphs.ts";
import { type Colour, tint } from "./palette.ts";
import { ARROW, LAYERS, OPACITIES, RAIL, ROLES, THINNEST, TURN, WIDTHS } from "./style.ts";

export interface Scenery {
  figure: Figure;
  camera: Camera;
  picture: Picture;
  poses: Poses;
  colours: Record<string, number>;
  snapshot?: Pick<Snapshot, "cords" | "liquids" | "broken">;
}

const MAX_THICK = 80; // bodies: above this they get hairlines, which a browser draws six times as fast
const MAX_OUTLINED = 250; // bodies: above this the small ones are only filled
const FIELD_PITCH = 110; // pixels
const SMALL = 16; // pixels of radius
const MAX_DASHED = 30_000; // pixels: dashes along a longer line take too long to draw

const isWheel = (mark: Mark): mark is MarkOf<"Teeth"> => mark.mark === "Teeth" && mark.closed;
const isInternal = (teeth: MarkOf<"Teeth">) => length(teeth.points[0]) > length(teeth.points[1]);

/** Whether a circle of this radius lies between the roots and the tips, so that the teeth are drawn in its place. */
function replaces(teeth: MarkOf<"Teeth">, radius: number): boolean {
  const [root, tip] = teeth.points.map(length);
  return (radius - root) * (radius - tip) <= 0;
}

/** The mark's layer, and its order within that. */
function depth(mark: Mark): [number, number] {
  const solid = LAYERS.indexOf("solid"); // a small body goes in front of a large one, which could hide it
  if (mark.mark === "Outline" && mark.role === "liquid") return [LAYERS.indexOf("liquid"), 0];
  if (mark.mark === "Disc") return [solid, -Math.PI * mark.radius ** 2];
  if (mark.mark === "Outline" || isWheel(mark)) return [solid, -Math.abs(area(mark.points))];
  return [LAYERS.findIndex((layer) => layer === (mark.mark === "Symbol" ? mark.glyph : mark.mark)), 0];
}

const layouts = new WeakMap<Picture, { marks: Mark[]; wheels: MarkOf<"Teeth">[]; tints: Map<string, number> }>();

/** A picture's marks from the back to the front, and its bodies' colours. */
export function layout(picture: Picture) {
  if (!layouts.has(picture)) {
    const isBlank = (mark: Mark) => mark.mark === "Label" || (mark.mark === "Arrow" && !length(mark.direction));
    const ranked = picture.marks.filter((mark) => !isBlank(mark)).map((mark) => ({ mark, rank: depth(mark) }));
    const marks = ranked.sort((a, b) => a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1]).map(({ mark }) => mark);
    const moving = picture.marks.filter((mark) => getIn(mark, ["role"]) === "velocity").map((mark) => mark.owner);
    const fixed = new Set(picture.marks.filter((mark) => getIn(mark, ["role"]) === "fixed").map((mark) => mark.owner));
    const tints = new Map([...new Set(moving)].filter((name) => !fixed.has(name)).map((name, k) => [name, k]));
    layouts.set(picture, { marks, wheels: marks.filter(isWheel), tints });
  }
  return layouts.get(picture)!;
}

export const ropeLinks = ({ marks }: Picture) => marks.filter((mark) => mark.mark === "Trace" && mark.role === "rope");

export function tintOf({ picture, colours }: Pick<Scenery, "picture" | "colours">, body: string): number {
  return (Object.hasOwn(colours, body) ? colours[body] : undefined) ?? layout(picture).tints.get(body) ?? 0;
}

function bodyPaint(scenery: Scenery, body: string, role: string): Paint {
  const width = scenery.picture.parts.length > MAX_THICK ? 1 : WIDTHS.outline;
  if (role === "moving") return { ...tint(tintOf(scenery, body)), width };
  const [fill, stroke] = ROLES[role as keyof typeof ROLES];
  return { fill, stroke, width };
}

export function drawMarks(scenery: Scenery, wanted: (mark: Mark) => boolean = () => true) {
  const marks = layout(scenery.picture).marks.filter((mark) =>
    wanted(mark) && !scenery.snapshot?.broken.includes(mark.owner)
  );
  drawGrounds(scenery, marks.filter((mark) => mark.mark === "Ground"));
  const skipsOutlines = scenery.picture.parts.length > MAX_OUTLINED;
  for (const mark of marks) (skipsOutlines && fillIfSmall(scenery, mark)) || drawMark(scenery, mark);
}

/** An arrow of a fixed length, for a load or a starting velocity. */
export function sketchOf(poses: Poses, { at, direction, role, turns }: MarkOf<"Arrow">): Arrow {
  const way = poses.heading(turns ? at : { ...at, body: null }, direction);
  const look = role === "velocity"
    ? { colour: ROLES.velocity[1], head: "open" } as const
    : { colour: ROLES.load[1], head: "solid" } as const;
  return { ...look, at: poses.point(at), pixels: times(flipped(way), ARROW.length) };
}

/** The line of a mark on the screen, by which it is pointed at and shown to be selected. */
export function lineOf({ camera, poses, snapshot }: Omit<Scenery, "figure" | "colours">, mark: Mark): Vec[] {
  const shut = (points: Vec[]) => [...points, points[0]].map(camera.toScreen);
  switch (mark.mark) {
    case "Disc":
      return arc(camera.toScreen(poses.point(mark.centre)), mark.radius * camera.scale, 0, TAU);
    case "Outline":
      return shut(poses.points(mark.body, mark.points));
    case "Teeth":
      return poses.points(mark.body, mark.points).map(camera.toScreen);
    case "Cord": {
      const path = poses.path(getIn(snapshot?.cords, [mark.owner]) ?? mark, mark.closed);
      return mark.closed ? shut(path) : path.map(camera.toScreen);
    }
    case "Ground":
    case "Rail": {
      const at = poses.point(mark.at), way = poses.heading(mark.at, mark.direction);
      const limits = mark.mark === "Rail" ? mark.limits : null;
      return camera.across(at, way).map((end, k) =>
        camera.toScreen(limits?.[k] == null ? end : along(at, way, limits[k]))
      );
    }
    case "Arrow": {
      const { at, pixels } = sketchOf(poses, mark), tail = camera.toScreen(at);
      return length(mark.direction) ? [tail, add(tail, pixels)] : [];
    }
    case "Symbol":
    case "Turn":
      return arc(camera.toScreen(poses.point(mark.at)), mark.mark === "Turn" ? TURN.radius : 8, 0, TAU, 0.4);
  }
  return poses.extent(mark).map(camera.toScreen);
}

function drawMark(scenery: Scenery, mark: Mark) {
  const { figure, camera, poses } = scenery;
  switch (mark.mark) {
    case "Fields":
      return drawFields(figure, mark);
    case "Disc":
      return drawDisc(scenery, mark);
    case "Outline":
      return drawOutline(scenery, mark);
    case "Teeth":
      return drawTeeth(scenery, mark);
    case "Trace": {
      const stroke = bodyPaint(scenery, mark.body ?? "", mark.role).stroke;
      return figure.line(lineOf(scenery, mark), {
        stroke,
        width: mark.width ? Math.max(mark.width * camera.scale, WIDTHS.cord) : WIDTHS.trace,
      });
    }
    case "Cord":
      return drawCord(scenery, mark);
    case "Line":
      return figure.line(lineOf(scenery, mark), { stroke: ROLES.link[1], width: WIDTHS.link });
    case "Coil": {
      const [start, end] = lineOf(scenery, mark), [near, far] = new Poses(scenery.picture).extent(mark);
      return figure.line(glyphs.coil(start, end, distance(near, far) * camera.scale), {
        stroke: "ink",
        width: WIDTHS.coil,
      });
    }
    case "Symbol": {
      const heading = flipped(poses.heading(mark.at, mark.direction)), at = camera.toScreen(poses.point(mark.at));
      return glyphs.symbol(figure, mark.glyph, at, heading, bodyPaint(scenery, mark.owner, "moving"));
    }
    case "Rail": {
      const ends = lineOf(scenery, mark), side = left(flipped(poses.heading(mark.at, mark.direction)));
      figure.lines([RAIL.gap, -RAIL.gap].map((gap) => ends.map((end) => along(end, side, gap))), {
        stroke: "steel",
        alpha: OPACITIES.rail,
      });
      const stops = ends.filter((_, k) => mark.limits?.[k] != null);
      return figure.lines(stops.map((end) => [along(end, side, RAIL.stop), along(end, side, -RAIL.stop)]), {
        stroke: "steel",
        width: RAIL.stop_width,
      });
    }
    case "Arrow": {
      const { colour, head } = sketchOf(poses, mark);
      return glyphs.arrow(figure, lineOf(scenery, mark), colour, head);
    }
    case "Turn":
      return glyphs.turn(figure, camera.toScreen(poses.point(mark.at)), mark.sense, ROLES.load[1]);
  }
}

function drawFields(figure: Figure, { electric, magnetic }: MarkOf<"Fields">) {
  for (let x = FIELD_PITCH / 4; x < figure.size[0]; x += FIELD_PITCH) {
    for (let y = FIELD_PITCH / 4; y < figure.size[1]; y += FIELD_PITCH) {
      const between: Vec = [x + FIELD_PITCH / 2, y + FIELD_PITCH / 2];
      if (magnetic) glyphs.symbol(figure, magnetic > 0 ? "outwards" : "inwards", [x, y], [1, 0], {});
      if (length(electric)) glyphs.symbol(figure, "field", between, flipped(unit(electric)), {});
    }
  }
}

function fillIfSmall(scenery: Scenery, mark: Mark): boolean {
  const { figure, camera, poses } = scenery, most = SMALL / camera.scale;
  const paint = () => ({ fill: tint(tintOf(scenery, mark.owner)).stroke });
  if (mark.mark === "Disc" && mark.role === "moving" && !mark.hollow && mark.radius < most) {
    figure.circle(camera.toScreen(poses.point(mark.centre)), Math.max(mark.radius * camera.scale, 1.5), paint());
    return true;
  }
  if (mark.mark !== "Outline" || mark.role !== "moving" || mark.holes.length) return false;
  const isSmall = mark.points.every((point) => dot(point, point) < most * most);
  if (isSmall) figure.polygon(poses.points(mark.body, mark.points).map(camera.toScreen), paint());
  return isSmall;
}

function drawOutline(scenery: Scenery, { owner, body, role, points, holes }: MarkOf<"Outline">) {
  const { figure, camera, poses } = scenery;
  const [outer, ...inner] = [points, ...holes].map((loop) => poses.points(body, loop).map(camera.toScreen));
  if (role === "liquid") {
    const now = getIn(scenery.snapshot?.liquids, [owner]) as Waterlines | undefined;
    const shown = (loop: Vec[]) => loop.map(camera.toScreen);
    for (const puddle of now?.carried ?? []) drawLiquid(figure, shown(puddle), []);
    return drawLiquid(figure, outer, now?.dry.map(shown) ?? inner);
  }
  const paint = bodyPaint(scenery, owner, role), padding = paddingOf(outer);
  if (!padding) return figure.polygon(outer, paint, ...inner);
  figure.polygon(outer, { ...paint, width: padding + WIDTHS.outline });
  figure.polygon(outer, { ...paint, stroke: paint.fill, width: padding - WIDTHS.outline });
}

/** The last two points bound its surface, and those of each hole a gap in that. */
function drawLiquid(figure: Figure, outline: Vec[], holes: Vec[][]) {
  figure.polygon(outline, { fill: "water", alpha: OPACITIES.liquid }, ...holes);
  const ends = [outline, ...holes].flatMap((loop) => loop.slice(-2)).sort((a, b) => a[0] - b[0]);
  for (let k = 0; k < ends.length; k += 2) {
    figure.line(ends.slice(k, k + 2), { stroke: "water", width: WIDTHS.surface });
  }
}

/** The thickness to add to a long, thin outline. A strip's width is its area over half its perimeter. */
function paddingOf(outline: Vec[]): number {
  const long = edges(outline).reduce((sum, edge) => sum + distance(...edge), 0) / 2;
  const padding = long > 6 * THINNEST ? THINNEST - WIDTHS.outline - Math.abs(area(outline)) / long : 0;
  return padding > WIDTHS.outline ? padding : 0;
}

function drawDisc(scenery: Scenery, disc: MarkOf<"Disc">) {
  const { figure, camera, poses } = scenery;
  const paint = bodyPaint(scenery, disc.owner, disc.role), centre = camera.toScreen(poses.point(disc.centre));
  const radius = Math.max(disc.radius * camera.scale, 2), hole = disc.hollow * camera.scale;
  const wheels = layout(scenery.picture).wheels.filter((teeth) => teeth.body === disc.owner);
  const cut = (size: number) => wheels.find((teeth) => replaces(teeth, size));
  const rim = (size: number) =>
    cut(size) ? lineOf(scenery, cut(size)!) : arc(centre, size * camera.scale, 0, TAU, 0.04);
  if (hole) figure.polygon(rim(disc.radius), paint, rim(disc.hollow));
  else if (wheels.length) figure.polygon(rim(disc.radius), paint);
  else figure.circle(centre, radius, paint);
  if (radius < 7) return;
  if (disc.role === "fixed") return hole || figure.circle(centre, 2.5, { fill: "steel" });
  const way = flipped(poses.heading(disc.centre, [1, 0])), margin = wheels.length ? 0.25 * (radius - hole) : 0;
  figure.line([along(centre, way, hole && hole + margin), along(centre, way, radius - margin)], {
    stroke: paint.stroke,
  });
}

function drawTeeth(scenery: Scenery, teeth: MarkOf<"Teeth">) {
  const { figure, picture } = scenery, line = lineOf(scenery, teeth);
  const paint = bodyPaint(scenery, teeth.body ?? "", teeth.role);
  if (teeth.closed) {
    const disc = picture.marks.find((mark): mark is MarkOf<"Disc"> =>
      mark.mark === "Disc" && mark.owner === teeth.body
    );
    if (disc && (replaces(teeth, disc.radius) || replaces(teeth, disc.hollow))) return;
    return figure.polygon(line, isInternal(teeth) ? { ...paint, fill: undefined } : paint);
  }
  const roots = line.filter((_, k) => k % 4 === 0 || k % 4 === 3);
  figure.polygon([...line, ...roots.reverse()], { fill: paint.fill });
  figure.line(line, { ...paint, fill: undefined });
}

/** Draws a cable or a belt, with stripes that move with its material. */
function drawCord(scenery: Scenery, cord: MarkOf<"Cord">) {
  const { figure, camera, poses } = scenery, line = lineOf(scenery, cord);
  const { slack, stops: [[first, radius]] } = getIn(scenery.snapshot?.cords, [cord.owner]) as typeof cord ?? cord;
  const [stroke, stripe, width]: [Colour, Colour, number] = cord.closed
    ? ["ink", "fixed", WIDTHS.belt]
    : ["rope", "strand", WIDTHS.cord];
  figure.line(line, { stroke, width, alpha: slack ? OPACITIES.slack : 1 });
  const whole = edges(line, false).reduce((sum, [a, b]) => sum + distance(a, b), 0);
  if (whole > MAX_DASHED) return;
  const pitch = cord.closed ? whole / Math.max(Math.round(whole / 22), 1) : 12;
  const shift = -radius * poses.angle(first.body) * camera.scale % pitch;
  figure.line(line, { stroke: stripe, width: width / 2, dash: [pitch / 4, 0.75 * pitch], shift });
}

function drawGrounds(scenery: Scenery, grounds: MarkOf<"Ground">[]) {
  const { figure, camera, poses } = scenery;
  const faces = grounds.map((ground) => {
    const [start, end] = lineOf(scenery, ground), way = flipped(poses.heading(ground.at, ground.direction));
    return { start, end, way, down: left(way), origin: camera.toScreen(poses.point(ground.at)) };
  });
  for (const { start, end, down } of faces) { // first, so that a floor and a wall meet cleanly
    const deep = distance(start, end) + distance(start, camera.toScreen(camera.centre));
    figure.polygon([start, end, along(end, down, deep), along(start, down, deep)], { fill: "earth" });
  }
  for (const face of faces) {
    let { start, end } = face;
    for (const other of faces.filter((each) => each !== face)) { // what another ground buries is left out
      const [first, last] = [start, end].map((point) => dot(sub(point, other.origin), other.down) - 0.5);
      const crossing = along(start, sub(end, start), first / (first - last));
      [start, end] = first > 0 && last > 0 ? [start, start] : [first > 0 ? crossing : start, last > 0 ? crossing : end];
    }
    if (start !== end) glyphs.hatchedEdge(figure, start, end, dot(sub(face.origin, start), face.way));
  }
}
