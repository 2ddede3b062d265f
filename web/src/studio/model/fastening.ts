/** Keeps the points of elements where they are on their bodies, while those are resized, moved or assembled. */

import { tidy } from "../../numbers.ts";
import { elementKinds, elementsOn, mounts, references } from "./declared.ts";
import { angleValue, exact, plus } from "./expressions.ts";
import { type Drawing, exactly, type Frame, frameOf, type Move, moved, placeOf, shift } from "./moves.ts";
import { usesParameters } from "./names.ts";
import { Poses } from "./poses.ts";
import type { Arrangement, Stage } from "./protocol.ts";
import { type Data, getIn, type Pair, type Scene, setIn } from "./scene.ts";
import { add, boxAround, distance, length, sub, times, turned, type Vec, ZERO } from "./vectors.ts";

const ENDS = ["a", "b"];
const SAME = 1e-12, DUST = 3e-14; // of a length

export const toLocal = ({ origin, angle }: Frame, point: Vec) => turned(sub(point, origin), -angle);
export const toWorld = ({ origin, angle }: Frame, point: Vec) => add(origin, turned(point, angle));
/** From where a body is shown, once it is assembled, to where it is drawn; and back. */
export const asDrawn = (stage: Stage, body: string, point: Vec) =>
  body in stage.assembled ? exactly(toWorld(frameOf(stage, body), toLocal(placeOf(stage, body), point))) : point;
export const asPlaced = (stage: Stage, body: string, point: Vec) =>
  body in stage.assembled ? toWorld(placeOf(stage, body), toLocal(frameOf(stage, body), point)) : point;

const fieldsOf = (element: Data) => elementKinds()[element.kind].fields;
/** Its two bodies share a point, as in a pin. */
export const isJoint = (element: Data) => "on_a" in fieldsOf(element) && "at" in fieldsOf(element);
export const mechanismWith = (stage: Stage, body: string) =>
  stage.mechanisms.find((each) => each.bodies.includes(body));

/** A body, and the free ones that cannot be left behind when it is moved. */
export function joinedTo({ scene, stage }: Drawing, body: string): string[] {
  const found = new Set([body]);
  for (const name of stage.free.includes(body) ? found : []) {
    for (const joint of elementsOn(scene, name).filter((each) => isJoint(scene.elements![each]))) {
      references(scene, joint).forEach(({ value }) => stage.free.includes(value) && found.add(value));
    }
  }
  return [...found];
}

/** A point that was worked out from others, without their dust. */
const cleaned = (point: Vec) =>
  point.map((each) =>
    [0, tidy(each)].find((round) => Math.abs(round - each) < DUST * length(point)) ?? each
  ) as unknown as Vec;

/**
 * An element with its points in its bodies' own frames, so that the scene is assembled to fit them. `values` are its
 * fields as numbers, and `frame` gives the poses that they refer to.
 */
function inFrames(stage: Stage, written: Data, values: Data, frame: typeof frameOf): Data {
  const isRope = (end: string) => written[end] in stage.values.elements;
  if (!("on_a" in fieldsOf(written)) || ENDS.some(isRope)) return written;
  const frames = ENDS.map((end) => frame(stage, written[end] ?? "world")), poses = new Poses(stage);
  const given = (k: number) => values[`on_${ENDS[k]}`] && toWorld(frames[k], values[`on_${ENDS[k]}`]);
  const centre = (k: number) =>
    toWorld(frames[k], toLocal(placeOf(stage, written[ENDS[k]]), poses.centre(written[ENDS[k]])));
  const points = [0, 1].map((k): Vec =>
    isJoint(written)
      ? values.at ?? given(0) ?? (values.axis || values.path ? centre(0) : given(1))
      : given(k) ?? values[`at_${ENDS[k]}`] ?? centre(k)
  );
  const { at: _, at_a: _a, at_b: _b, ...next } = written;
  ENDS.forEach((end, k) => {
    if (next[`on_${end}`] || (k && written.path)) return; // a path stays on the drawing
    const asWritten = written[end] ? undefined : written.at ?? written[`at_${end}`];
    next[`on_${end}`] = asWritten ?? cleaned(toLocal(frames[k], points[k]));
    if (k && values.axis) next.axis = cleaned(turned(values.axis, -frames[1].angle));
  });
  if ("length" in fieldsOf(written)) next.length ??= cleaned([distance(points[0], points[1]), 0])[0];
  return next;
}

/** What the server has worked out for an element. It leaves out one that has a problem. */
function valuesOf({ scene, stage }: Drawing, name: string): Data {
  const written = scene.elements![name], isPlain = (value: unknown) => [value].flat().every(Number.isFinite);
  return {
    ...stage.values.elements[name],
    ...Object.fromEntries(Object.entries(written).filter(([, each]) => isPlain(each))),
  };
}

export function fastened(drawing: Drawing, name: string): Scene {
  const written = drawing.scene.elements![name];
  return setIn(drawing.scene, ["elements", name], inFrames(drawing.stage, written, valuesOf(drawing, name), frameOf));
}

/** Fastens the joints of a body, so that the mechanism follows it wherever it is put. */
export function withJointsFastened({ scene, stage }: Drawing, body: string): Scene {
  const joints = elementsOn(scene, body).filter((name) =>
    isJoint(scene.elements![name]) && name in stage.values.elements
  );
  return joints.reduce((next, name) => fastened({ scene: next, stage }, name), scene);
}

/** A new element, whose points were picked on bodies that are assembled away from where they are drawn. */
export function forDrawing({ scene, stage }: Drawing, name: string): Scene {
  if (!references(scene, name).some(({ value }) => value in stage.assembled)) return scene;
  const element = scene.elements![name], fields = fieldsOf(element), [a, b] = ENDS.map((end) => element[end]);
  const isPlain = (value: unknown): value is Vec => Array.isArray(value) && value.every(Number.isFinite);
  if ("on_a" in fields && mounts(scene, name).every(({ value }) => !value || isPlain(value))) {
    const next = inFrames(stage, element, element, placeOf);
    const apart = () => distance(toWorld(placeOf(stage, a), next.on_a), toWorld(placeOf(stage, b), next.on_b));
    if (next !== element) {
      return setIn(scene, ["elements", name], {
        ...next,
        ..."angle" in fields && { angle: angleValue(placeOf(stage, a).angle - placeOf(stage, b).angle) },
        ..."rest_length" in fields && { rest_length: tidy(apart()) },
      });
    }
  }
  return mounts(scene, name).reduce(
    (next, { is, path, body, value }) =>
      is === "point" && body && isPlain(value) ? setIn(next, path, asDrawn(stage, body, value)) : next,
    scene,
  );
}

/** A point of a shape, as a constant plus so much for each metre of some of the shape's fields. */
interface Place {
  base: Vec;
  terms: [field: string, share: Vec][];
}

/** A point on the shape keeps its share of each size. One that lies off the shape keeps its distance from it. */
function placeOn(before: Data, after: Data, point: Vec): Place {
  if (before?.kind !== after?.kind || !before) return { base: point, terms: [] };
  if (before.vertices) return { base: onPolygon(before.vertices, after.vertices, point), terms: [] };
  const share = (part: number, size: number, most: number) => tidy(Math.max(-most, Math.min(most, part / size || 0)));
  const [x, y] = point,
    terms: Place["terms"] = before.width
      ? [["width", [share(x, before.width, 0.5), 0]], ["height", [0, share(y, before.height, 0.5)]]]
      : before.length
      ? [["length", [share(x, before.length, 0.5), 0]], ["radius", [0, share(y, before.radius, 1)]]]
      : before.radius
      ? [["radius", cleaned(times(point, 1 / Math.max(length(point), before.radius)))]]
      : [];
  const rest = terms.reduce((left, [field, each]) => sub(left, times(each, before[field])), point);
  const size = Math.max(...terms.map(([field]) => before[field]));
  return { base: length(rest) < 1e3 * SAME * size ? ZERO : rest, terms: terms.filter(([, each]) => length(each)) };
}

/** It goes with the vertex that it is on, or with all of them if they are scaled together. */
function onPolygon(before: Vec[], after: Vec[], point: Vec): Vec {
  const [size, now] = [before, after].map(boxAround).map(({ low, high }) => distance(low, high));
  const isAt = (one: Vec, other: Vec) => distance(one, other) < 1e3 * SAME * size;
  if (before.length !== after.length) return point;
  const scale = before.every((vertex, k) => isAt(times(vertex, now / size), after[k])) ? now / size : 1;
  return after[before.findIndex((vertex) => isAt(vertex, point))] ?? times(point, scale);
}

/** A place in a frame, as a field holds it. It follows the sizes that are written with parameters. */
function writtenAs(scene: Scene, body: string, shape: Data, { base, terms }: Place, frame: Frame): Pair {
  const texts = scene.bodies![body].shape, slides = ([field]: Place["terms"][0]) => usesParameters(scene, texts[field]);
  const fixed = terms.filter((term) => !slides(term)).reduce(
    (sum, [field, each]) => add(sum, times(each, shape[field])),
    base,
  );
  return exactly(toWorld(frame, fixed)).map((constant, axis) => {
    const parts = terms.filter(slides).map(([field, share]) => [exact(turned(share, frame.angle)[axis]), texts[field]]);
    const sum = parts.filter(([factor]) => factor).map(([factor, text]) => `${factor} * (${text})`).join(" + ");
    return sum ? plus(sum, constant, "m") : constant;
  }) as unknown as Pair;
}

/** After a body's shape has been edited in `scene`, and has these `values` now. */
export function restretched(before: Drawing, scene: Scene, body: string, values: Data): Scene {
  const { stage } = before, old = frameOf(stage, body), { shape } = stage.values.bodies[body];
  const now: Frame = { origin: values.position ?? ZERO, angle: values.angle ?? 0 },
    own: Frame = { origin: ZERO, angle: 0 };
  const [was, is] = [before.scene, scene].map((each) => each.bodies![body].shape ?? {});
  const stays = (point: Vec) => {
    const { base, terms } = placeOn(shape, values.shape, point);
    const isSame = terms.length
      ? terms.every(([field]) => was[field] === is[field])
      : distance(base, point) <= SAME * length(point);
    return isSame && old.angle === now.angle && !distance(old.origin, now.origin);
  };
  const written = (point: Vec, frame: Frame) =>
    writtenAs(scene, body, values.shape, placeOn(shape, values.shape, point), frame);
  for (const name of elementsOn(scene, body)) {
    const known = valuesOf(before, name), element = scene.elements![name];
    if (!known.kind && !element.on_a) continue;
    const locals = inFrames(stage, { ...element, ...known }, known, frameOf);
    const ends = ENDS.filter((end) => element[end] === body && locals[`on_${end}`]);
    const isFastened = (end: string) => isJoint(element) || element[`on_${end}`] || element[`at_${end}`];
    for (const end of ends.filter((end) => isFastened(end) && !stays(locals[`on_${end}`]))) {
      scene = setIn(
        fastened({ scene, stage }, name),
        ["elements", name, `on_${end}`],
        written(locals[`on_${end}`], own),
      );
    }
    for (
      const { path } of ends.length
        ? []
        : mounts(scene, name).filter((each) => each.is === "point" && each.body === body)
    ) {
      const point = getIn(known, path.slice(2)) && toLocal(old, getIn(known, path.slice(2)));
      if (point && !stays(point)) scene = setIn(scene, path, written(point, now));
    }
  }
  return scene;
}

/** Draws the bodies in the frames that the server has found. Limits stay where they were, and so read differently. */
export function redrawn({ scene, stage }: Drawing, { frames, travels, start }: Arrangement): Scene {
  for (const [body, [x, y, angle]] of Object.entries(frames)) {
    const old = frameOf(stage, body), now: Frame = { origin: [x, y], angle }, by = sub(now.origin, old.origin);
    const move: Move = Math.abs(angle - old.angle) > SAME
      ? {
        point: (_, value) => exactly(toWorld(now, toLocal(old, value))),
        angle: () => angleValue(angle),
        turn: angle - old.angle,
      }
      : shift(scene, by);
    if (move.turn || length(by) > SAME * length(old.origin)) {
      scene = moved({ scene, stage }, [body], { ...move, alongJoints: true });
    }
  }
  for (const [name, travel] of Object.entries(travels).filter(([, each]) => Math.abs(each) > SAME)) {
    const unit = fieldsOf(scene.elements![name]).limits.unit!;
    const limits = stage.values.elements[name].limits.map((value: number, k: number) => {
      const written = scene.elements![name].limits[k];
      return plus(usesParameters(scene, written) ? written : value, -travel, unit);
    });
    scene = setIn(scene, ["elements", name, "limits"], limits);
  }
  return Object.entries(start).reduce((next, [text, value]) => setIn(next, ["start", text], exact(value)), scene);
}
