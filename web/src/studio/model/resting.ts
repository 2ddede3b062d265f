/** Which bodies rest on which, and how to lay one exactly on another. It works on the server's collision hulls. */

import { Poses } from "./poses.ts";
import type { Hull, Stage } from "./protocol.ts";
import { getIn } from "./scene.ts";
import * as v from "./vectors.ts";

/** A body's corners in the world, each with its radius. */
export interface Corners {
  centre: v.Vec;
  corners: [v.Vec, number][];
}

/** A flat side, or the tangent to an arc at its nearest point. The normal points out of the body. */
export interface Face {
  body: string;
  point: v.Vec;
  normal: v.Vec;
  /** Half of its length. */
  half: number;
  flat: boolean;
}

const TOUCHING = 1e-9; // of a body's size: the largest gap that counts as none
const hullOf = (stage: Stage, body: string): Hull | undefined => getIn(stage.hulls, [body]);

export function cornersOf(stage: Stage, poses: Poses, body: string): Corners | undefined {
  const corners = hullOf(stage, body)?.corners.map(([point, radius]): [v.Vec, number] => [
    poses.point({ body, point }),
    radius,
  ]);
  return corners?.length ? { centre: poses.centre(body), corners } : undefined;
}

function facesOf(stage: Stage, poses: Poses, body: string, towards: v.Vec): Face[] {
  const { plane, sides = [], arcs = [] } = hullOf(stage, body) ?? {}, angle = poses.angle(body);
  if (plane) return [{ body, point: poses.centre(body), normal: v.turned([0, 1], angle), half: Infinity, flat: true }];
  const flat = sides.map((side) => poses.points(body, side)).map(([a, b]) => ({
    body,
    point: v.middle(a, b),
    normal: v.left(v.unit(v.sub(a, b))),
    half: v.distance(a, b) / 2,
    flat: true,
  }));
  const round = arcs.flatMap((arc) => {
    const [centre, start] = poses.points(body, [arc.centre, arc.start]), radius = v.distance(centre, start);
    const out = v.unit(v.sub(towards, centre)), half = Math.abs(arc.sweep) / 2;
    const fromMiddle = v.signed(v.bearing(out) - v.bearing(v.sub(start, centre)) - arc.sweep / 2);
    const face = { body, point: v.along(centre, out, radius), normal: v.times(out, Math.sign(arc.sweep)) };
    return Math.abs(fromMiddle) <= half + 1e-9 ? [{ ...face, half: half * radius, flat: false }] : [];
  });
  return [...flat, ...round];
}

/** How far the body reaches from its centre: in one direction, or in any. */
export function reachOf({ centre, corners }: Corners, way?: v.Vec): number {
  const far = (point: v.Vec) => way ? v.dot(v.sub(point, centre), way) : v.distance(point, centre);
  return corners.reduce((most, [point, radius]) => Math.max(most, far(point) + radius), -Infinity);
}

const gapTo = (shape: Corners, { point, normal }: Face) =>
  v.dot(v.sub(shape.centre, point), normal) - reachOf(shape, v.times(normal, -1));

/** Whether the body's centre, or its nearest corner, is over the face. Only a circle rests on an arc. */
function isOver({ centre, corners }: Corners, face: Face): boolean {
  const [nearest] = v.least(corners, ([point, radius]) => v.dot(point, face.normal) - radius)!;
  return (face.flat || corners.length === 1) &&
    [centre, nearest].some((point) => Math.abs(v.cross(face.normal, v.sub(point, face.point))) <= face.half);
}

function facesUnder(stage: Stage, poses: Poses, shape: Corners, bodies: readonly string[]): Face[] {
  return bodies.flatMap((body) => facesOf(stage, poses, body, shape.centre)).filter((face) => isOver(shape, face));
}

const contacts = new WeakMap<Stage, Map<string, Face[]>>();

/** For each free body, the faces of other bodies that it touches. They are found once for each stage. */
function contactsOf(stage: Stage): Map<string, Face[]> {
  if (contacts.has(stage)) return contacts.get(stage)!;
  const poses = new Poses(stage), free = new Set(stage.free), found = new Map<string, Face[]>();
  const bodies = Object.keys(stage.hulls).map((name) => {
    const shape = cornersOf(stage, poses, name);
    return { name, shape, centre: poses.centre(name), reach: shape ? reachOf(shape) : Infinity };
  });
  for (const { name, shape, centre, reach } of bodies.filter(({ name }) => free.has(name))) {
    const near = bodies.filter((other) =>
      other.name !== name && v.distance(centre, other.centre) <= (reach + other.reach) * (1 + TOUCHING)
    );
    const faces = facesUnder(stage, poses, shape!, near.map((other) => other.name));
    found.set(name, faces.filter((face) => Math.abs(gapTo(shape!, face)) < TOUCHING * reach));
  }
  contacts.set(stage, found);
  return found;
}

export const touching = (stage: Stage, body: string) => contactsOf(stage).get(body) ?? [];
export const isUpward = ({ normal }: Face) => normal[1] > 1e-9;

/** The nearest fixed body that a free one is above. */
export function groundUnder(stage: Stage, body: string): string | undefined {
  const poses = new Poses(stage), shape = cornersOf(stage, poses, body), free = new Set(stage.free);
  if (!shape || !free.has(body)) return;
  const faces = facesUnder(stage, poses, shape, Object.keys(stage.hulls).filter((name) => !free.has(name)));
  const below = faces.filter((face) => isUpward(face) && v.dot(v.sub(shape.centre, face.point), face.normal) > 0);
  return v.least(below, (face) => gapTo(shape, face) / face.normal[1])?.body;
}

/** The free bodies that touch one of these at such a face, those that touch them, and so on, in that order. */
function chainFrom(stage: Stage, bodies: readonly string[], counts: (face: Face) => boolean): string[] {
  const found = new Set(bodies), given = found.size;
  for (const support of found) {
    contactsOf(stage).forEach((faces, name) =>
      faces.some((face) => face.body === support && counts(face)) && found.add(name)
    );
  }
  return [...found].slice(given);
}

/** The free bodies that lie on these, and those that lie on them. */
export const riders = (stage: Stage, supports: readonly string[]) => chainFrom(stage, supports, isUpward);

/** The shift that closes the gaps to one face, or to two. */
function closing(shape: Corners, [first, ...others]: Face[]): v.Vec {
  const second = others.find((face) => face.flat && first.flat && Math.abs(v.cross(first.normal, face.normal)) > 0.1);
  const lift = v.times(first.normal, -gapTo(shape, first)), slide = v.left(first.normal);
  return second
    ? v.along(lift, slide, -(gapTo(shape, second) + v.dot(lift, second.normal)) / v.dot(slide, second.normal))
    : lift;
}

/**
 * The shifts that lay bodies back on the faces that they rested on before an edit: first the `reshaped` bodies, and
 * then whatever lay or leant on them or on the `moved` ones.
 */
export function shiftsToSupports(
  before: Stage,
  after: Stage,
  reshaped: readonly string[],
  moved: readonly string[] = [],
) {
  const old = new Poses(before), poses = new Poses(after), shifts = new Map<string, v.Vec>();
  const supports = (face: Face) => isUpward(face) || !before.free.includes(face.body);
  for (const body of [...reshaped, ...chainFrom(before, [...reshaped, ...moved], supports)]) {
    const shape = cornersOf(after, poses, body);
    if (!shape || !after.free.includes(body)) continue;
    const faces = touching(before, body).filter(supports).flatMap(({ body: support, normal }) => {
      const expected = v.turned(normal, poses.angle(support) - old.angle(support)), by = shifts.get(support) ?? v.ZERO;
      const alike = facesOf(after, poses, support, v.sub(shape.centre, by))
        .map((face) => ({ ...face, point: v.add(face.point, by) }))
        .filter((face) => v.dot(face.normal, expected) > 0.9 && isOver(shape, face));
      return v.least(alike, (face) => Math.abs(gapTo(shape, face))) ?? [];
    });
    if (!faces.length) continue;
    // Of two supports under it, the higher one carries it.
    const floor = v.least(faces, ({ normal }) => -normal[1])!;
    const first = v.least(faces.filter((face) => v.dot(face.normal, floor.normal) > 0.99), (f) => gapTo(shape, f))!;
    const by = closing(shape, [first, ...faces]);
    if (v.length(by) > 1e-3 * TOUCHING * reachOf(shape)) shifts.set(body, by);
  }
  return shifts;
}

function isBlock({ corners }: Corners): boolean {
  const sides = v.edges(corners.map(([point]) => point)).map((edge) => v.distance(...edge));
  return corners.length === 4 && Math.max(...sides) < 2.6 * Math.min(...sides);
}

/**
 * Lays a body that has been carried by `carried` on what it is then within reach of. One that stood upright or lay
 * flat turns, about its centre, to lie flat again; one that leans goes on leaning.
 */
export function supportSnap(
  stage: Stage,
  body: string,
  carried: v.Vec,
  reach: number,
  ignored: readonly string[] = [body],
) {
  const poses = new Poses(stage), start = cornersOf(stage, poses, body);
  if (!start || !stage.free.includes(body)) return;
  const centre = v.add(start.centre, carried), angle = poses.angle(body), size = reachOf(start);
  const posed = (turn: number): Corners => ({
    centre,
    corners: start.corners.map((
      [point, radius],
    ) => [v.add(centre, v.turned(v.sub(point, start.centre), turn)), radius]),
  });
  const squaring = (normal: v.Vec) => v.signed(4 * (v.bearing(normal) - angle)) / 4;
  const isSquare = [[0, 1] as v.Vec, ...touching(stage, body).map((face) => face.normal)].some((normal) =>
    Math.abs(squaring(normal)) < 1e-9
  );
  const turnFor = (face: Face) =>
    isSquare && start.corners.length === 4 && face.half > 0.2 * size ? squaring(face.normal) : 0;
  const isNear = (shape: Corners, face: Face) => {
    const height = v.dot(v.sub(centre, face.point), face.normal), gap = gapTo(shape, face);
    // A wheel or a link may be meant to overlap another body, but nothing is meant to sink into the ground.
    const isMeant = start.corners.length === 2 || (stage.free.includes(face.body) && !isBlock(start));
    const mayRise = face.half === Infinity || (height > (isBlock(start) ? -TOUCHING : TOUCHING) * size && !isMeant);
    return gap < reach && (gap > -reach || (mayRise && height > -size));
  };
  const upright = posed(0), others = Object.keys(stage.hulls).filter((name) => !ignored.includes(name));
  const near = facesUnder(stage, poses, upright, others).filter((face) => isNear(upright, face));
  const first = v.least(near, (face) => Math.abs(gapTo(posed(turnFor(face)), face)) - reach * face.normal[1]);
  if (!first) return;
  const turn = Math.abs(turnFor(first)) < 1e-12 ? 0 : turnFor(first);
  return {
    by: v.add(carried, closing(posed(turn), [first, ...near.filter((face) => face.body !== first.body)])),
    turn,
    support: first.body,
  };
}
