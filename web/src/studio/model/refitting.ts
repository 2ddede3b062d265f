/** What else must change after an edit, so that the drawing still fits together. */

import { elementKinds, elementsOn } from "./declared.ts";
import { joinedTo, mechanismWith, restretched, withJointsFastened } from "./fastening.ts";
import { exact } from "./expressions.ts";
import { type Drawing, following, frameOf, moved, rotation, shift } from "./moves.ts";
import { usesParameters } from "./names.ts";
import { Poses } from "./poses.ts";
import type { Stage } from "./protocol.ts";
import { riders, shiftsToSupports, supportSnap } from "./resting.ts";
import { getIn, groupOf, type Path, type Scene, setIn } from "./scene.ts";
import { add, distance, sub, turned, type Vec } from "./vectors.ts";

/** After a field is typed: joints and riders go with a body, wheels fit their teeth, and an inertia fits its mass. */
export function refitted(earlier: Drawing, after: Drawing, [group, key, field]: Path): Scene {
  const name = String(key), before = earlier.stage;
  if (group === "elements") return String(field).startsWith("teeth_") ? fitWheels(after, name) : after.scene;
  if (group !== "bodies" || !getIn(before.values.bodies, [name])) return after.scene;
  if (field === "mass" || field === "density" || field === "material") return fitInertia(before, after, name);
  if (field === "shape") return restretched(earlier, after.scene, name, after.stage.values.bodies[name]);
  if (field !== "position" && field !== "angle") return after.scene;
  const now = { ...after, stage: before }, carried = joinedTo(now, name);
  const scene = before.free.includes(name) ? after.scene : withJointsFastened(now, name);
  return moved({ ...now, scene }, [...carried, ...riders(before, carried)], following(before, after, name), [name]);
}

/** Lays the `reshaped` bodies back on their supports, and whatever rested on them or on the `carried` ones. */
export function backOnSupports(before: Stage, after: Drawing, reshaped: readonly string[], carried: readonly string[]) {
  const laid = new Set<string>();
  return [...shiftsToSupports(before, after.stage, reshaped, carried)].reduce((scene, [body, by]) => {
    const bodies = joinedTo(after, body);
    if (laid.has(body) || (bodies.length > 1 && mechanismWith(after.stage, body)?.anchored)) return scene;
    bodies.forEach((each) => laid.add(each));
    return moved({ scene, stage: after.stage }, bodies, shift(scene, by));
  }, after.scene);
}

/** The knife may write out a body's centre of mass and inertia. With another mass, it keeps that distribution. */
function fitInertia(before: Stage, { scene, stage }: Drawing, name: string): Scene {
  const { mass, inertia, centre_of_mass, shape } = scene.bodies![name], old = before.defaults.bodies[name];
  const isWrittenOut = inertia && centre_of_mass && ["compound", "polygon", "curve"].includes(shape?.kind);
  if (!isWrittenOut || groupOf(scene, inertia) || !old.mass || !stage.masses[name]) return scene;
  const gyration = old.inertia / old.mass;
  return setIn(
    scene,
    ["bodies", name, "inertia"],
    usesParameters(scene, mass) ? `(${mass}) * ${gyration} m2` : exact(stage.masses[name] * gyration),
  );
}

/** Carries a body, and lays it on whatever it is then within reach of. If that follows a slider, so does it. */
export function snappedToSupport(drawing: Drawing, body: string, carried: Vec, reach: number): Scene | undefined {
  const { scene, stage } = drawing, snap = supportSnap(stage, body, carried, reach);
  if (!snap) return;
  const centre = new Poses(stage).centre(body),
    turn = rotation(centre, snap.turn),
    support = scene.bodies![snap.support];
  const place = (value: Vec) => add(add(centre, snap.by), turned(sub(value, centre), snap.turn));
  if ([support.angle, ...support.position ?? []].some((each) => usesParameters(scene, each))) {
    const onSupport = following(stage, drawing, snap.support);
    return moved(drawing, [body], {
      point: (written, value) => onSupport.point(written, place(value)),
      angle: (written, value) => onSupport.angle!(written, value + snap.turn),
      turn: snap.turn,
    });
  }
  if (!snap.turn) return moved(drawing, [body], shift(scene, snap.by));
  return moved(drawing, [body], { ...turn, point: (_, value) => place(value).map(exact) as unknown as Vec });
}

/** The same for bodies that are carried together, such as a cart, which keep their angles. */
export function shiftToSupport(stage: Stage, bodies: readonly string[], carried: Vec, reach: number): Vec | undefined {
  const snaps = bodies.map((body) => supportSnap(stage, body, carried, reach, bodies));
  return snaps.filter((snap) => snap && !snap.turn).map((snap) => snap!.by).sort((a, b) => b[1] - a[1])[0];
}

/** Gives two plain wheels the pitch circles that their counts of teeth make. */
function fitWheels({ scene, stage }: Drawing, name: string): Scene {
  const mesh = getIn(stage.values.elements, [name]), ends = ["a", "b"];
  if (!mesh?.teeth_a || !mesh.teeth_b || mesh.module || mesh.internal) return scene;
  const isMesh = (other: string) => "teeth_a" in elementKinds()[scene.elements![other].kind].fields;
  const isPlain = (body: string) => {
    const { shape } = scene.bodies![body];
    return shape?.kind === "circle" && !usesParameters(scene, shape.radius) &&
      elementsOn(scene, body).filter(isMesh).length === 1;
  };
  if (!ends.every((end) => isPlain(mesh[end]))) return scene;
  const apart = distance(frameOf(stage, mesh.a).origin, frameOf(stage, mesh.b).origin);
  const radius = (end: string) => exact(apart * mesh[`teeth_${end}`] / (mesh.teeth_a + mesh.teeth_b));
  return ends.reduce((next, end) => setIn(next, ["bodies", mesh[end], "shape", "radius"], radius(end)), scene);
}
