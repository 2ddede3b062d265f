/**
 * Two bodies take the geometric mean of their frictions. But a friction that is typed for a body is meant for the
 * surface that it is on, so the studio also writes it into the scene's `pairs`, which overrule that mean.
 */

import type { Drawing } from "./moves.ts";
import type { Stage } from "./protocol.ts";
import { groundUnder, isUpward, touching } from "./resting.ts";
import { type Data, getIn, type Scene, setIn } from "./scene.ts";

const under = (stage: Stage, body: string) => touching(stage, body).filter(isUpward).map((face) => face.body);

/** For a body that touches nothing: the fixed surface that it is above, or else the scene's only one. */
function landing(stage: Stage, body: string): string | undefined {
  if (!stage.hulls[body] || touching(stage, body).length) return;
  const fixed = Object.keys(stage.hulls).filter((name) => !stage.free.includes(name));
  return fixed.length === 1 ? fixed[0] : groundUnder(stage, body);
}

/**
 * The bodies that a typed friction is meant for: those that this one lies on, or else all that it touches, or else the
 * one that it will land on. A fixed body's is also for what will land on it. `felt` are those that the engine has found
 * it to touch.
 */
export function surfacesFor(stage: Stage, body: string, felt: readonly string[] = []): string[] {
  if (under(stage, body).length) return [...new Set(under(stage, body))];
  const isFree = stage.free.includes(body);
  const resting = stage.free.filter((other) =>
    touching(stage, other).some((face) => face.body === body) || (!isFree && landing(stage, other) === body)
  );
  const touched = [...new Set([...touching(stage, body).map((face) => face.body), ...resting, ...felt])];
  return touched.length || !isFree ? touched : [landing(stage, body) ?? []].flat();
}

export const otherEnd = ({ a, b }: Data, body: string): string | undefined =>
  a === body ? b : b === body ? a : undefined;

/**
 * Makes the pairs agree with a body whose friction has been edited: its pairs with these surfaces, and any that had
 * its old values. `stated` is the static friction for a pair that needs one when only the kinetic is given.
 */
export function withPairs(before: Scene, after: Scene, body: string, surfaces: string[], stated: number): Scene {
  const old = before.bodies![body], { friction, kinetic_friction } = after.bodies![body];
  const existing: Data[] = after.pairs ?? [], isGiven = (friction ?? kinetic_friction) !== undefined;
  const missing = surfaces.filter((other) => isGiven && !existing.some((pair) => otherEnd(pair, body) === other));
  const pairs = [...existing, ...missing.map((b): Data => ({ a: body, b }))].flatMap((pair) => {
    const other = otherEnd(pair, body);
    const isTied = (old.friction ?? old.kinetic_friction) !== undefined &&
      pair.friction === (old.friction ?? pair.friction) && pair.kinetic_friction === old.kinetic_friction;
    if (other === undefined || !(isTied || isGiven && surfaces.includes(other))) return [pair];
    const own = friction === old.friction ? pair.friction ?? friction : friction;
    const next = setIn(
      setIn(pair, ["friction"], isGiven ? own ?? stated : undefined),
      ["kinetic_friction"],
      kinetic_friction,
    );
    return Object.keys(next).length > 2 ? [next] : [];
  });
  return pairs.length || getIn(after, ["pairs"]) ? setIn(after, ["pairs"], pairs.length ? pairs : undefined) : after;
}

export const FRICTIONS = ["friction", "kinetic_friction"];
const agree = (one: Data, other: Data) => FRICTIONS.every((field) => one[field] === other[field]);

/** Makes a body's own friction hold with another body, unless it does already or a pair says otherwise. */
function heldWith(scene: Scene, owner: string, other: string): Scene {
  const own = scene.bodies![owner], pairs: Data[] = scene.pairs ?? [], { friction, kinetic_friction } = own;
  if (!friction || agree(own, scene.bodies![other]) || pairs.some((pair) => otherEnd(pair, owner) === other)) {
    return scene;
  }
  const pair = { a: owner, b: other, friction, ...kinetic_friction !== undefined && { kinetic_friction } };
  return { ...scene, pairs: [...pairs, pair] };
}

/** A new body takes the friction of those that it meets. If they differ, each keeps its own with it. */
export function withFrictionMet({ scene, stage }: Drawing, body: string): Scene {
  const met = surfacesFor(stage, body), [first, ...others] = met.map((name) => scene.bodies![name]);
  if (others.some((other) => !agree(other, first))) {
    return met.reduce((next, name) => heldWith(next, name, body), scene);
  }
  const differing = first?.friction ? FRICTIONS.filter((field) => scene.bodies![body][field] !== first[field]) : [];
  return differing.reduce((next, field) => setIn(next, ["bodies", body, field], first[field]), scene);
}

/** A typed friction goes with a body that is put on another surface. If it has none, that surface's holds. */
export function withFrictionKept(before: Stage, { scene, stage }: Drawing): Scene {
  const isTyped = (name: string) =>
    scene.pairs?.some((pair: Data) => pair.a === name && agree(pair, scene.bodies![name]));
  return stage.free.reduce((next, body) => {
    const arrivals = under(stage, body).filter((surface) => !under(before, body).includes(surface));
    return arrivals.reduce(
      (so, surface) =>
        isTyped(body) ? heldWith(so, body, surface) : isTyped(surface) ? heldWith(so, surface, body) : so,
      next,
    );
  }, scene);
}
