/** Copying part of a scene with all that makes it move as it does, and pasting it. */

import { catalogue, leaves, mounts, references } from "./declared.ts";
import { definitionsOf, isAlike, isExpression, merged, removed, tagsOf } from "./edits.ts";
import { plus } from "./expressions.ts";
import { type Drawing, frameOf, moved, pathMoved, shift } from "./moves.ts";
import { ownerOf, readBy, withMeasures, withNeeds, withReaders } from "./names.ts";
import { Poses } from "./poses.ts";
import type { Stage } from "./protocol.ts";
import { isUpward, touching } from "./resting.ts";
import { type Data, DEFINED, getIn, groupOf, type Pair, type Scene, setIn } from "./scene.ts";
import { instrumentId, sheetOf, withSheet } from "./sheet.ts";
import * as v from "./vectors.ts";

const isPlane = (body?: Data) => body?.shape?.kind === "plane";
const isHeld = (body?: Data) => !!body && (!!body.fixed || !!body.motion || isPlane(body));
const pick = (items: Data = {}, names: Iterable<string>) => {
  const wanted = new Set(names);
  return Object.fromEntries(Object.entries(items).filter(([name]) => wanted.has(name)));
};

/**
 * Some things as a scene of their own, with their elements, their pairs, their start, and all that those name.
 *
 * A copy takes the elements that tie it to fixed bodies, and a cut takes every element that goes with it. The bodies at
 * their other ends are listed in `extra.surroundings`: they are pasted only into a scene that lacks them.
 */
export function excerpt(scene: Scene, ids: readonly string[], isCut = false): Scene {
  const inside = new Set(ids.filter((id) => groupOf(scene, id) === "bodies")), ends = new Set<string>();
  const all = Object.keys(scene.elements ?? {}).map((name) => ({
    name,
    bodies: references(scene, name).map(({ value }) => value).filter((body) => body !== "world"),
  }));
  for (let count = -1; count < inside.size;) { // again for what is tied to a rope
    count = inside.size;
    for (const { name, bodies } of all) {
      const outside = bodies.filter((body) => !inside.has(body));
      const isWanted = ids.includes(name) || outside.length < bodies.length;
      if (!isWanted || !(isCut || outside.every((body) => isHeld(scene.bodies?.[body])))) continue;
      inside.add(name);
      outside.forEach((body) => ends.add(body));
    }
  }
  const bodies = pick(scene.bodies, [...inside, ...ends]), elements = pick(scene.elements, inside);
  // A copy needs its own pulleys, as they have no point that could be moved along with it.
  const points = new Set(Object.keys(elements).flatMap((name) => mounts(scene, name).map(({ body }) => body)));
  const surroundings = Object.keys(bodies).filter((name) =>
    !inside.has(name) && (isCut || isPlane(bodies[name]) || points.has(name))
  );
  const own = tagsOf({ format: 1, bodies: setAside(bodies, surroundings), elements });
  const pairs = (scene.pairs ?? []).filter(({ a, b }: Data) => own.has(a) || own.has(b));
  const materials = pick(scene.materials, tagsOf({ format: 1, bodies }));
  const { instruments, graphs, colours, pause } = sheetOf(scene), definitions = definitionsOf(scene);
  const readers = withReaders(inside, scene.variables);
  const isLeft = (name: string) =>
    !!(getIn(scene.bodies, [name]) ?? getIn(scene.elements, [name])) && !inside.has(name);
  /** Whether what reads these names is about the things that are taken: for a copy, about those alone. */
  const isAbout = (names: string[]) =>
    names.some((name) => readers.has(name)) &&
    (isCut || ![...withNeeds(names, definitions)].some((name) => isLeft(name) && !ends.has(name)));
  const goesAlong = (text: string) => isAbout(readBy(text));
  const start = pick(scene.start, Object.keys(scene.start ?? {}).filter(goesAlong));
  const sheet = {
    ...pause && goesAlong(pause) && { pause },
    colours: pick(colours, inside),
    instruments: instruments.filter(({ points }, index) => {
      const carriers = points.flatMap(({ body }) => body ?? []), isOn = carriers.some((body) => inside.has(body));
      return (isOn || ids.includes(instrumentId(index))) && carriers.every((body) => body in bodies);
    }),
    graphs: graphs.filter(({ x, y }) => isCut && [...y, x ?? y[0]].some(({ of }) => goesAlong(of))),
  };
  const part = { world: scene.world ?? {}, materials, pairs, bodies, elements, start };
  const variables = Object.keys(scene.variables ?? {}).filter((name) => isAbout([name]));
  const used = withNeeds([...variables, ...readBy([part, Object.keys(start), sheet])], definitions);
  const named = Object.fromEntries(DEFINED.map((group) => [group, pick(scene[group], used)]));
  return withSheet({ format: 1, ...named, ...part, extra: { surroundings } }, sheet);
}

const setAside = (items: Data, names: string[]) =>
  pick(items, Object.keys(items).filter((key) => !names.includes(key)));

/**
 * An excerpt put into a scene, where it was. Returns the scene and the new things. In the scene that it came from, it
 * shares the parameters, tables and materials, even if those have been changed meanwhile.
 */
export function pasted(scene: Scene, part: Scene, isFromHere: boolean): [Scene, string[]] {
  for (const group of isFromHere ? ["parameters", "tables", "materials"] : []) {
    part = { ...part, [group]: { ...part[group], ...pick(scene[group], Object.keys(part[group] ?? {})) } };
  }
  const bodies = part.bodies ?? {}, listed = [getIn(part, ["extra", "surroundings"])].flat();
  const outside = Object.keys(bodies).filter((name) => listed.includes(name));
  const isHere = (name: string) => groupOf(scene, name) === "bodies";
  // Two endless planes cannot stand side by side, so one that is copied with other bodies is shared too.
  const hasOthers = !Object.values(bodies).every(isPlane);
  const shared = Object.keys(bodies).filter(isHere).filter((name) =>
    outside.includes(name)
      ? isHeld(scene.bodies![name]) === isHeld(bodies[name])
      : hasOthers && isPlane(bodies[name]) && isAlike(bodies[name], scene.bodies![name])
  );
  const absent = outside.filter((name) => !shared.includes(name) && !isHeld(bodies[name]));
  part = removed(part, absent);
  // An element that was tied to a rope outside the excerpt needs that rope.
  const loose = Object.keys(part.elements ?? {}).filter((name) =>
    references(part, name).some(({ value }) => value !== "world" && !groupOf(part, value) && !groupOf(scene, value))
  );
  part = removed(part, loose);
  // A cable outlasts a wheel that is cut from its way. It gets the wheel back, and is not doubled.
  const cutOut = Object.keys(part.bodies ?? {}).filter((name) => !isHere(name));
  for (const [name, left] of Object.entries(removed(part, cutOut).elements ?? {})) {
    const isShortened = left !== part.elements![name] && isAlike(left, getIn(scene.elements, [name]));
    if (isShortened) scene = setIn(scene, ["elements", name], undefined);
  }
  return merged(scene, part, shared);
}

/** The box round each body or element, in axes whose x is along `way`. A plane has none. */
function boxesOf(stage: Stage, way: v.Vec): Map<string, v.Box> {
  const poses = new Poses(stage), points = new Map<string, v.Vec[]>();
  for (const mark of stage.marks) {
    const extent = mark.mark === "Disc"
      ? v.arc(poses.point(mark.centre), mark.radius, v.bearing(way), v.TAU, v.TAU / 4)
      : poses.extent(mark);
    const turned = extent.map((point): v.Vec => [v.dot(way, point), v.cross(way, point)]);
    if (turned.length) points.set(mark.owner, [...points.get(mark.owner) ?? [], ...turned]);
  }
  return new Map([...points].map(([owner, own]) => [owner, v.boxAround(own)]));
}

/** How far along `way` the things must go to be clear of where they are, and of the other bodies. */
function clearance(stage: Stage, ids: readonly string[], way: v.Vec, grid: number) {
  const boxes = boxesOf(stage, way);
  const { low, high } = v.boxAround(ids.flatMap((id) => boxes.has(id) ? Object.values(boxes.get(id)!) : []));
  const [width, height] = v.sub(high, low), isMechanism = new Set(ids.filter((id) => stage.free.includes(id))).size > 1;
  const gap = Math.max(2 * grid, isMechanism ? Math.max(width, height) / 2 : width / 5); // which needs room to swing
  const inLine = [...boxes].filter(([name, box]) => {
    const overlap = Math.min(high[1], box.high[1]) - Math.max(low[1], box.low[1]);
    return name in stage.values.bodies && !ids.includes(name) && overlap >= 1e-6 * height;
  });
  let far = width + gap;
  for (const [, box] of inLine.sort(([, one], [, other]) => one.low[0] - other.low[0])) {
    if (box.low[0] < high[0] + far && low[0] + far < box.high[0]) far = box.high[0] + gap - low[0];
  }
  const by = v.times(way, Math.ceil(far / grid - 1e-6) * grid);
  const corners = [low, high].map((corner) => v.add(by, v.product([corner[0], (low[1] + high[1]) / 2], way)));
  return { by, corners };
}

/** Moves what has been pasted to beside its original: along the surface that it lies on, and not into a wall. */
export function placedBeside({ scene, stage }: Drawing, ids: readonly string[], grid: number): Scene {
  const poses = new Poses(stage), planes = Object.keys(stage.hulls).filter((name) => stage.hulls[name].plane);
  const ground = ids.flatMap((id) => touching(stage, id)).find((face) =>
    face.flat && isUpward(face) && !stage.free.includes(face.body)
  );
  const right = v.times(v.left(ground?.normal ?? [0, 1]), -1);
  // A pool cannot be drawn while it lies on its original, which then stands for it.
  const drawnAs = (id: string) =>
    Object.keys(stage.values.elements).find((name) => isAlike(scene.elements![name], getIn(scene.elements, [id]))) ??
      id;
  const drawn = [...ids, ...ids.filter((id) => groupOf(scene, id) === "elements").map(drawnAs)];
  const choices = [right, v.times(right, -1)].map((way) => clearance(stage, drawn, way, grid));
  const isInPlane = (point: v.Vec) => planes.some((name) => !ids.includes(name) && poses.local(name, point)[1] < 0);
  const by: v.Vec = ids.every((id) => planes.includes(id))
    ? [3 * grid, 2 * grid]
    : (choices.find(({ corners }) => !corners.some(isInPlane)) ?? choices[0]).by;
  const move = shift(scene, by);
  let next = moved({ scene, stage }, ids, move);
  // An end that is tied to a fixed body goes along too, so that the copy is held as the original is.
  for (const name of ids.filter((id) => groupOf(scene, id) === "elements")) {
    for (const { body, is, path, value } of mounts(scene, name)) {
      if (is !== "point" || body === undefined || ids.includes(body)) continue;
      const point = getIn(stage.values, path) ?? poses.centre(body);
      next = setIn(next, path, move.point(value as Pair ?? point, point));
    }
    const element = scene.elements![name];
    for (const end of ["a", "b"].filter((end) => groupOf(scene, element[end]) && !ids.includes(element[end]))) {
      const path = ["elements", name, `on_${end}`], within = v.turned(by, -frameOf(stage, element[end]).angle);
      if (getIn(scene, path)) {
        next = setIn(next, path, shift(scene, within).point(getIn(scene, path), getIn(stage.values, path)));
      } else if (end === "b") next = pathMoved(next, stage, name, move);
    }
  }
  return measuredFrom(next, ids, by);
}

/** The planes that some of these bodies touched before they were moved, and that none of them touches after. */
export function planesLeft(before: Stage, after: Stage, ids: readonly string[]): string[] {
  const [was, is] = [before, after].map((stage) => ids.flatMap((id) => touching(stage, id).map(({ body }) => body)));
  return was.filter((body) => before.hulls[body].plane && !is.includes(body));
}

/** A copy's formulas count its position from its new place. Then "ball.x > 1 m" comes to hold when the original's does. */
function measuredFrom(scene: Scene, ids: readonly string[], by: v.Vec): Scene {
  const counted = (text: string) =>
    withMeasures(text, (owner, measure) => {
      const far = by[["x", "y"].indexOf(measure)];
      return far && ids.includes(owner) ? `(${plus(`${owner}.${measure}`, -far, "m")})` : undefined;
    });
  for (const leaf of [...leaves(catalogue.scene, scene)].filter(isExpression)) {
    const { path, value } = leaf;
    if (typeof value === "string" && counted(value) !== value) scene = setIn(scene, path, counted(value));
  }
  if (!scene.start) return scene;
  // The start of a lone measure has been moved along already.
  const start = Object.entries(scene.start).map(([of, value]) => [ids.includes(ownerOf(of)) ? of : counted(of), value]);
  return { ...scene, start: Object.fromEntries(start) };
}
