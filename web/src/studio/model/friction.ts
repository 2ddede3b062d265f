/**
 * Two bodies take the geometric mean of their frictions. But a friction that is typed for a body is meant for the
 * surface that it is on, so the studio also writes it into the scene's `pairs`, which overrule that mean.
 */

import type { Drawing } from "./moves.ts";
import type { Stage } from "./protocol.ts";
import { isUpward, touching } from "./resting.ts";
import { type Data, getIn, type Scene, setIn } from "./scene.ts";

/**
 * The bodies that a typed friction is meant for: those that this one lies on, or else all that it touches, or else
 * the scene's only fixed surface. `felt` are those that the engine has found it to touch.
 */
export function surfacesFor(stage: Stage, body: string, felt: readonly string[] = []): string[] {
  const faces = touching(stage, body), under = faces.filter(isUpward).map((face) => face.body);
  if (under.length) return [...new Set(under)];
  const resting = stage.free.filter((other) => touching(stage, other).some((face) => face.body === body));
  const fixed = Object.keys(stage.hulls).filter((name) => !stage.free.includes(name));
  const lone = fixed.length === 1 && stage.free.includes(body) ? fixed : [];
  const touched = [...new Set([...faces.map((face) => face.body), ...resting, ...felt])];
  return touched.length ? touched : lone;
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

/** A new body takes the friction of the surfaces that it meets, if they agree. The mean of the two is then theirs. */
export function withFrictionMet({ scene, stage }: Drawing, body: string): Scene {
  const met = stage.free.includes(body)
    ? surfacesFor(stage, body)
    : stage.free.filter((other) => surfacesFor(stage, other).includes(body));
  const [first, ...others] = met.map((name) => scene.bodies![name]), fields = ["friction", "kinetic_friction"];
  if (!first?.friction || others.some((other) => fields.some((field) => other[field] !== first[field]))) return scene;
  const differing = fields.filter((field) => scene.bodies![body][field] !== first[field]);
  return differing.reduce((next, field) => setIn(next, ["bodies", body, field], first[field]), scene);
}
