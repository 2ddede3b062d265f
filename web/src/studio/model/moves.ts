/** Moves bodies together with the points of the elements on them. What is written with parameters stays so. */

import { mounts } from "./declared.ts";
import { angleValue, exact, plus } from "./expressions.ts";
import { withInstruments } from "./instruments.ts";
import { ownerOf, usesParameters } from "./names.ts";
import type { Stage } from "./protocol.ts";
import { type Data, getIn, type Pair, type Scene, setIn, type Value } from "./scene.ts";
import { instrumentIndex, sheetOf } from "./sheet.ts";
import { add, DEGREE, sub, turned, type Vec, ZERO } from "./vectors.ts";

/** A scene, and what the server has worked out for it. */
export interface Drawing {
  scene: Scene;
  stage: Stage;
}

/** Takes what is written, and its value, to what should be written. */
export interface Move {
  point(written: Pair, value: Vec): Pair;
  angle?(written: Value, value: number): Value;
  turn: number;
  /** How far all points go, if it does not turn. */
  by?: Vec;
  /** It is part of a mechanism's motion, so rails and fixed pivots do not come along. */
  alongJoints?: boolean;
}

export interface Frame {
  origin: Vec;
  angle: number;
}

export const exactly = ([x, y]: Vec): Vec => [exact(x), exact(y)];

/** As it is drawn. */
export function frameOf(stage: Stage, body: string): Frame {
  const values = getIn(stage.values.bodies, [body]);
  return { origin: values?.position ?? ZERO, angle: values?.angle ?? 0 };
}

/** As it is shown, once the scene is assembled. */
export function placeOf(stage: Stage, body: string): Frame {
  const placed = getIn(stage.assembled, [body]);
  return placed ? { origin: [placed[0], placed[1]], angle: placed[2] } : frameOf(stage, body);
}

export function shift(scene: Scene, by: Vec): Move {
  const part = (written: Value, value: number | undefined, axis: number) =>
    by[axis] ? plus(usesParameters(scene, written) ? written : value ?? written, by[axis], "m") : written;
  return { point: (written, value) => [part(written[0], value?.[0], 0), part(written[1], value?.[1], 1)], turn: 0, by };
}

export function rotation(pivot: Vec, turn: number): Move {
  const point = (written: Pair, value: Vec) =>
    value[0] === pivot[0] && value[1] === pivot[1] ? written : exactly(add(pivot, turned(sub(value, pivot), turn)));
  return { point, angle: (_, value) => angleValue(value + turn), turn };
}

/** What keeps things in place on a body, as its frame goes from that of `before` to that written in `after`. */
export function following(before: Stage, after: Drawing, body: string): Move {
  const old = frameOf(before, body), now = frameOf(after.stage, body), written = after.scene.bodies![body];
  const formOf = (text: unknown, value: number) => usesParameters(after.scene, text) ? text : value;
  const origin = now.origin.map((value, axis) => formOf(written.position?.[axis], value));
  const angle = formOf(written.angle, now.angle);
  const term = (factor: number, name: string) =>
    Math.abs(factor) < 1e-14 ? "" : ` ${factor < 0 ? "-" : "+"} ${Math.abs(exact(factor))} m * ${name}(${angle})`;
  const sum = (start: Value, terms: string): Value => {
    if (!terms) return start;
    if (start === 0) return terms.replace(/^ \+ /, "").replace(/^ - /, "-");
    return (typeof start === "number" ? `${start} m` : plus(start, 0, "m")) + terms;
  };
  return {
    point(_, value) {
      const [u, v] = turned(sub(value, old.origin), -old.angle);
      if (typeof angle === "number") {
        return turned([u, v], angle).map((part, axis) => plus(origin[axis], part, "m")) as unknown as Pair;
      }
      return [sum(origin[0], term(u, "cos") + term(-v, "sin")), sum(origin[1], term(u, "sin") + term(v, "cos"))];
    },
    angle: (_, value) =>
      typeof angle === "number"
        ? angleValue(angle + value - old.angle)
        : plus(angle, +((value - old.angle) / DEGREE).toFixed(12), "deg"),
    turn: now.angle - old.angle,
    by: now.angle === old.angle ? sub(now.origin, old.origin) : undefined,
  };
}

/** The fields by which an element fills a rectangle: the x and y of one corner, and of the opposite one. */
export const SIDES = [["left", "bottom"], ["right", "surface"]];
export const isRegion = (fields: Data) => SIDES.flat().every((side) => side in fields);

function regionMoved(scene: Scene, stage: Stage, name: string, move: Move): Scene {
  const written = scene.elements![name], known = getIn(stage.values.elements, [name]) ?? {};
  if (!isRegion(written)) return scene;
  const sides = SIDES.flatMap(([x, y]) =>
    move.point([written[x], written[y]], [known[x], known[y]]).map((value, axis) => [axis ? y : x, value])
  );
  return setIn(scene, ["elements", name], { ...written, ...Object.fromEntries(sides) });
}

export function pathMoved(scene: Scene, stage: Stage, name: string, move: Move): Scene {
  const { path } = scene.elements![name], known = getIn(stage.values.elements, [name]);
  if (!known?.path || Array.isArray(path)) return scene;
  const points = (written: Pair[], values: Vec[]) => written.map((point, k) => move.point(point, values[k]));
  const sides = path.sides?.map((side: Data, k: number) => ({
    ...side,
    to: move.point(side.to, known.path.sides[k].to),
    ...side.controls && { controls: points(side.controls, known.path.sides[k].controls) },
  }));
  const fields = sides
    ? { sides }
    : path.points
    ? { points: points(path.points, known.path.points) }
    : formulaMoved(path, move);
  return setIn(scene, ["elements", name, "path"], { ...path, ...fields });
}

function formulaMoved(path: Data, move: Move): Data {
  const [x, y] = [path.x, path.y].map((each) => typeof each === "number" ? `${each} m` : each);
  const [cos, sin] = exactly(turned([1, 0], move.turn));
  const parts = move.turn ? [`${cos} * (${x}) + ${-sin} * (${y})`, `${sin} * (${x}) + ${cos} * (${y})`] : [x, y];
  const [across, up] = move.point(ZERO, ZERO).map((by, axis) =>
    typeof by === "number" ? plus(parts[axis], by, "m") : `(${parts[axis]}) + ${by}`
  );
  return { x: across, y: up };
}

/** A `start` that holds the position or the angle of something that moves goes with it. */
function startMoved(scene: Scene, moving: ReadonlySet<string>, { by, turn }: Move): Scene {
  for (const [text, value] of Object.entries<Value>(scene.start ?? {})) {
    const owner = ownerOf(text), measure = text.slice(owner.length + 1), element = getIn(scene.elements, [owner]);
    const far = by?.[["x", "y"].indexOf(measure)];
    if (!moving.has(element?.a ?? owner)) continue;
    if (far) scene = setIn(scene, ["start", text], plus(value, far, "m"));
    if (turn && measure === "angle" && !element) {
      const turned = typeof value === "number" ? exact(value + turn) : plus(value, +(turn / DEGREE).toFixed(12), "deg");
      scene = setIn(scene, ["start", text], turned);
    }
  }
  return scene;
}

/** Moves the named things. The bodies in `placed` are where they should be, and only their elements have to follow. */
export function moved(
  { scene, stage }: Drawing,
  ids: readonly string[],
  move: Move,
  placed: readonly string[] = [],
): Scene {
  const moving = new Set([...ids, ...placed]);
  const bodies = Object.entries(scene.bodies ?? {}).map(([name, body]) => {
    if (!moving.has(name) || placed.includes(name)) return [name, body];
    const known = getIn(stage.values.bodies, [name]), { origin, angle } = frameOf(stage, name);
    const position = move.point(body.position ?? ZERO, known ? origin : body.position && undefined);
    return [name, { ...body, position, ...move.angle && { angle: move.angle(body.angle ?? 0, angle) } }];
  });
  let next: Scene = { ...scene, bodies: Object.fromEntries(bodies) };
  for (const name of Object.keys(scene.elements ?? {})) {
    if (moving.has(name) && !move.angle) next = regionMoved(next, stage, name, move);
    // A slot's path rides with its second body, unless it is written in that body's frame already.
    const { b = "world", on_b } = scene.elements![name];
    if (!on_b && moving.has(b === "world" ? name : b)) next = pathMoved(next, stage, name, move);
    for (const { body, base, is, path, value } of mounts(scene, name)) {
      const known: Vec | undefined = getIn(stage.values, path);
      if (!value || !moving.has((move.alongJoints ? base : undefined) ?? body ?? name) || (!known && move.angle)) {
        continue;
      }
      if (is === "point") next = setIn(next, path, move.point(value as Pair, known!));
      else if (move.turn) next = setIn(next, path, exactly(turned(known!, move.turn)));
    }
  }
  if (!move.alongJoints) next = startMoved(next, moving, move);
  const indices = ids.map(instrumentIndex).filter((index) => index >= 0);
  if (!indices.length) return next;
  const instruments = sheetOf(scene).instruments.map((each, index) => ({
    ...each,
    points: each.points.map((spot) =>
      spot.body || !indices.includes(index) ? spot : { at: move.point(spot.at, spot.at) as Vec }
    ),
  }));
  return withInstruments(next, instruments);
}
