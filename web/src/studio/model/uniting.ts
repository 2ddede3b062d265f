/** Makes one compound body of two, in which each keeps its mass, and which has their momentum. */

import { elementsOn, mounts, references } from "./declared.ts";
import { removed } from "./edits.ts";
import { angleValue, exact } from "./expressions.ts";
import { toWorld } from "./fastening.ts";
import { otherEnd } from "./friction.ts";
import { type Drawing, exactly, frameOf, pathMoved, rotation } from "./moves.ts";
import { usesParameters } from "./names.ts";
import { Poses } from "./poses.ts";
import { type Data, getIn, type Scene, setIn } from "./scene.ts";
import { sheetOf, withSheet } from "./sheet.ts";
import { add, cross, distance, sub, times, turned, type Vec, ZERO } from "./vectors.ts";

const MASS_FIELDS = ["mass", "density", "inertia", "centre_of_mass", "velocity", "spin"];

export const hasOwnMasses = (shape?: Data) => shape?.pieces?.[0]?.mass !== undefined;

/** The united body's centre of mass, its inertia and the fields that say how it moves. A fixed part has no mass. */
function together({ stage }: Drawing, names: string[]): { centre: Vec; inertia: number; motion: Data } {
  const poses = new Poses(stage);
  const [a, b] = names.map((name) => {
    const { velocity = ZERO, spin = 0 } = stage.values.bodies[name], inertia = stage.defaults.bodies[name].inertia ?? 0;
    return { mass: stage.masses[name], inertia, centre: poses.centre(name), velocity, spin };
  });
  const mass = a.mass + b.mass;
  const mean = (one: Vec, other: Vec) => times(add(times(one, a.mass), times(other, b.mass)), 1 / mass);
  if (!mass) return { centre: a.centre, inertia: 0, motion: {} };
  // The parallel-axis theorem: about their common centre, two masses d apart add m₁·m₂·d² / (m₁ + m₂).
  const reduced = a.mass * b.mass / mass, inertia = a.inertia + b.inertia + reduced * distance(a.centre, b.centre) ** 2;
  const momentum = a.inertia * a.spin + b.inertia * b.spin +
    reduced * cross(sub(b.centre, a.centre), sub(b.velocity, a.velocity));
  const velocity = exactly(mean(a.velocity, b.velocity));
  const motion = { ...velocity.some(Boolean) && { velocity }, ...momentum && { spin: exact(momentum / inertia) } };
  return { centre: mean(a.centre, b.centre), inertia, motion: stage.free.includes(names[0]) ? motion : {} };
}

const within = ({ origin, angle }: { origin: Vec; angle: number }, point: Vec) =>
  exactly(turned(sub(point, origin), -angle));

/** A body as pieces in the frame of `kept`. If they are `weighed`, they carry its mass. */
function piecesOf({ scene, stage }: Drawing, name: string, kept: string, weighed: boolean): Data[] {
  const body = scene.bodies![name],
    mass = stage.masses[name],
    frame = frameOf(stage, name),
    home = frameOf(stage, kept);
  const values: Data[] = stage.values.bodies[name].shape.pieces ?? [{}];
  return values.map((value, index) => {
    const piece: Data = body.shape.pieces?.[index] ?? { shape: setIn(body.shape, ["sphere"], undefined) };
    const origin = add(frame.origin, turned(value.position ?? ZERO, frame.angle)),
      angle = frame.angle + (value.angle ?? 0);
    const placed: Data = { ...piece, position: within(home, origin), angle: angleValue(angle - home.angle) };
    if (hasOwnMasses(body.shape)) { // the body's own mass, if it has one, is shared in their proportions
      if (!value.mass || body.mass === undefined && body.density === undefined) return placed;
      const share = value.mass / values.reduce((sum, each) => sum + (each.mass ?? 0), 0);
      placed.mass = usesParameters(scene, body.mass) ? `(${body.mass}) * ${share}` : exact(mass * share);
    } else if (weighed && !index) {
      placed.mass = body.mass ?? exact(mass);
      if (body.centre_of_mass) placed.centre_of_mass = within({ origin, angle }, new Poses(stage).centre(name));
      if (mass && (body.inertia || body.shape.sphere)) {
        placed.radius_of_gyration = exact(Math.sqrt(stage.defaults.bodies[name].inertia / mass));
      }
    }
    return placed;
  });
}

/** The kept body keeps its frame and its surface, and takes over what was on the other. */
export function united(drawing: Drawing, kept: string, lost: string): Scene {
  const { scene, stage } = drawing, home = frameOf(stage, kept), poses = new Poses(stage), both = [kept, lost];
  const { centre, inertia, motion } = together(drawing, both);
  const pieces = both.flatMap((name) => piecesOf(drawing, name, kept, inertia > 0));
  const body = Object.fromEntries(Object.entries(scene.bodies![kept]).filter(([key]) => !MASS_FIELDS.includes(key)));
  // A centre or an inertia that overrules several pieces belongs to none of them, and so passes to the whole.
  const isOverruled = both.map((name) => scene.bodies![name])
    .some((each) => hasOwnMasses(each.shape) && (each.inertia || each.centre_of_mass));
  const between = elementsOn(scene, lost).filter((name) =>
    references(scene, name).every(({ value }) => both.includes(value)) && elementsOn(scene, kept).includes(name)
  );
  let next = setIn(removed(scene, between), ["bodies", kept], {
    ...body,
    ...motion,
    ...scene.bodies![lost].charge &&
      { charge: exact(both.reduce((sum, name) => sum + (stage.values.bodies[name].charge ?? 0), 0)) },
    ...(isOverruled || !inertia) && { centre_of_mass: within(home, centre) },
    ...isOverruled && { inertia: exact(inertia) },
    shape: { kind: "compound", pieces },
  });
  for (const name of Object.keys(next.elements ?? {})) {
    // An end that was at a centre of mass must stay where it is, as the centre moves.
    for (const { path, value, body, is } of mounts(next, name)) {
      if (is === "point" && !value && both.includes(body!)) next = setIn(next, path, exactly(poses.centre(body)));
    }
    for (const { path } of references(next, name).filter(({ value }) => value === lost)) {
      const end = path.at(-1),
        values = stage.values.elements[name] ?? {},
        turn = frameOf(stage, lost).angle - home.angle;
      const changes = {
        ...values[`on_${end}`] && { [`on_${end}`]: within(home, toWorld(frameOf(stage, lost), values[`on_${end}`])) },
        ...values.on_b && values.axis && end === "b" && { axis: exactly(turned(values.axis, turn)) },
        ...values.angle !== undefined && { angle: angleValue(values.angle + (end === "a" ? -turn : turn)) },
      };
      next = setIn(setIn(next, ["elements", name], { ...next.elements![name], ...changes }), path, kept);
      if (values.on_b && end === "b" && turn) next = pathMoved(next, stage, name, rotation(ZERO, turn));
    }
  }
  const pairs: Data[] = next.pairs ?? [];
  pairs.forEach((pair, index) => {
    const other = otherEnd(pair, lost);
    if (other === undefined || both.includes(other) || pairs.some((each) => otherEnd(each, kept) === other)) return;
    next = setIn(next, ["pairs", index], { ...pair, a: kept, b: other });
  });
  if (getIn(next, ["extra", "studio", "instruments"])) {
    const instruments = sheetOf(next).instruments.map((each) => ({
      ...each,
      points: each.points.map((spot) =>
        both.includes(spot.body!)
          ? { body: kept, at: exactly(turned(sub(poses.spot(spot), centre), -home.angle)) }
          : spot
      ),
    }));
    next = withSheet(next, { instruments });
  }
  return removed(next, [lost]);
}
