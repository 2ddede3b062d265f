/** Edits of the inspector's fields, and the sliders that are made for them. */

import { roundStep, tidy } from "../../numbers.ts";
import { catalogue } from "../model/declared.ts";
import { thickened } from "../model/edits.ts";
import { redrawn, withJointsFastened } from "../model/fastening.ts";
import type { Drawing } from "../model/moves.ts";
import { FRICTIONS, surfacesFor, withFrictionKept, withPairs } from "../model/friction.ts";
import { usesParameters } from "../model/names.ts";
import type { Field } from "../model/protocol.ts";
import { backOnSupports, refitted } from "../model/refitting.ts";
import { getIn, type Path, type Scene, setIn, type Value } from "../model/scene.ts";
import { hasOwnMasses } from "../model/uniting.ts";
import { arrange, isArranged, reassemble } from "./arranging.ts";
import { abandon, amend, commit, past, scene } from "./document.ts";
import { afterwards, drawing, drawn, frame, inTurn, look, problems, settled } from "./engine.ts";
import { ask } from "./link.ts";
import { notify } from "./notices.ts";

/** Giving one of these takes away those that it cannot stand with, or that would overrule it. */
const RIVALS: Record<string, string[]> = {
  mass: ["density"],
  density: ["mass"],
  material: ["mass", "density", "friction", "kinetic_friction"],
  fixed: ["motion", "velocity", "spin"],
  motion: ["fixed", "velocity", "spin"],
  grip: ["friction"],
  speed: ["angle", "offset"],
  angle: ["speed"],
  offset: ["speed"],
  teeth_a: ["radius_a"],
  teeth_b: ["radius_b"],
  teeth: ["radius"],
};
const DIMENSIONS = ["shape", "position", "angle", "length", "on_a", "on_b"];

let unfinished = 0;
/** Whether something that was typed has yet to reach the scene. */
export const isEditing = () => unfinished > 0;

/** An edit that may have to ask the server. Input that comes after it waits for it. */
export function edit(action: () => unknown) {
  unfinished++;
  inTurn(async () => {
    try {
      await action();
    } finally {
      unfinished--;
    }
  });
}

/** The engine's contacts of the body that the inspector shows. */
const contactsOf = (body: string) => look.value.surfaces === body ? frame.value.surfaces ?? [] : [];
const surfacesOf = (body: string) => surfacesFor(drawn.value, body, contactsOf(body).map(({ other }) => other));

/** The friction between a body and the surface that a typed one would be for, or else the body's own. */
function frictionOn(body: string): Record<string, number> {
  const surfaces = surfacesOf(body), contact = contactsOf(body).find(({ other }) => surfaces.includes(other));
  const own = getIn(drawn.value.defaults, ["bodies", body]) ?? {};
  return { friction: contact?.static ?? own.friction, kinetic_friction: contact?.kinetic ?? own.kinetic_friction };
}

function withField(before: Scene, path: Path, value: unknown): Scene {
  const holder = path.slice(0, -1), key = String(path.at(-1)), name = String(path[1]);
  const all: string[] = value === undefined || value === false ? [] : getIn(RIVALS, [key]) ?? [];
  // A thin bar has next to no volume, so a material gives it only its surface.
  const { radius, length } = getIn(drawn.value.values, [...holder, "shape"]) ?? {};
  const rivals = all.filter((rival) => !(key === "material" && rival === "mass" && radius < 1e-4 * length));
  const next = rivals.reduce((so, rival) => setIn(so, [...holder, rival], undefined), setIn(before, path, value));
  if (path[0] !== "bodies" || path.length !== 3) return next;
  if (FRICTIONS.includes(key)) return withPairs(before, next, name, surfacesOf(name), tidy(frictionOn(name).friction));
  return withMass(key === "material" ? withPairs(before, next, name, [], 0) : next, name, key);
}

/** A moving body keeps a mass when its density or its material is taken away, or when it is set free. */
function withMass(next: Scene, name: string, edited: string): Scene {
  const { shape, mass, density, material, fixed, motion } = next.bodies![name];
  const hasDensity = density !== undefined || catalogue.materials.includes(material) ||
    getIn(next.materials, [material, "density"]);
  if (hasDensity && shape) return thickened(next, [name]);
  if (mass !== undefined || hasOwnMasses(shape) || fixed || motion || shape?.kind === "plane" || edited === "mass") {
    return next;
  }
  return setIn(next, ["bodies", name, "mass"], tidy(getIn(drawn.value.masses, [name]) || 1));
}

/** A typed angle moves a body's mechanism. False: its joints do not let it turn, so all must turn with it. */
async function turnMechanism(before: Drawing, body: string, key: unknown): Promise<boolean> {
  await settled();
  const { angle: written } = scene.value.bodies![body],
    start = ["start", `${body}.angle`],
    path = ["bodies", body, "angle"];
  if (problems.value.some((each) => each.path[1] === body)) return true;
  const loose = { ...before, scene: { ...before.scene, parameters: scene.value.parameters } };
  if (usesParameters(scene.value, getIn(loose.scene, start))) {
    loose.scene = setIn(loose.scene, start, before.stage.values.bodies[body].angle ?? 0);
  }
  const found = await arrange(loose, { body, angle: drawn.value.values.bodies[body].angle ?? 0 }).catch((error) => {
    abandon(key);
    throw error;
  });
  if (!found) return false;
  const next = redrawn(loose, found);
  if (!usesParameters(scene.value, written)) {
    amend(getIn(next, start) === undefined ? setIn(next, path, written) : setIn(next, start, written ?? 0));
  } else { // the mechanism then follows the slider
    amend(setIn(next, start, written));
    afterwards((now) => setIn(withJointsFastened(now, body), path, written));
  }
  return true;
}

async function change(paths: Path[], values: unknown[], base = scene.value) {
  const earlier = drawing(), before = earlier.stage, key = {}, [group, owner, field] = paths[0];
  const turns = paths.length === 1 && group === "bodies" && field === "angle" && isArranged(String(owner));
  const isSound = (path: Path) => !problems.value.some((each) => each.path[1] === path[1]);
  commit(paths.reduce((next, path, k) => withField(next, path, values[k]), base), key);
  if (turns && await turnMechanism(earlier, String(owner), key)) return;
  for (const path of paths) afterwards((after) => isSound(path) ? refitted(earlier, after, path) : undefined);
  const bodies = (...fields: string[]) =>
    paths.filter((path) => path[0] === "bodies" && fields.includes(String(path[2])) && isSound(path))
      .map((path) => String(path[1]));
  afterwards((after) => backOnSupports(before, after, bodies("shape", "angle"), bodies("position")));
  if (!DIMENSIONS.includes(String(field))) return;
  afterwards((after) => withFrictionKept(before, after));
  await reassemble();
}

/** `value` may be a function of what is there by the time that the edit has its turn, and may wait for the server. */
export function editField(paths: Path[], value: unknown) {
  const valueAt = (path: Path) => value instanceof Function ? value(getIn(scene.value, path)) : value;
  edit(async () => change(paths, await Promise.all(paths.map(valueAt))));
}

/** What a field comes to while it is left out. A limit that is never reached has no such value. */
export function defaultOf<T = Value>(field: Field, path: Path): T | undefined {
  return getIn(drawn.value.defaults, path) ?? field.default ?? undefined;
}

/** A parameter with a range round a value. Both are in this unit. */
function parameterFor(field: Field, value: number, unit: string) {
  const isAngle = unit === "deg", shown = tidy(value), least = field.minimum ?? field.exclusiveMinimum;
  const size = isAngle
    ? Math.abs(shown) <= 60 ? 60 : 180 * Math.ceil(Math.abs(shown) / 180)
    : roundStep(2 * Math.abs(shown) || 1);
  const min = least === undefined
    ? isAngle && shown >= 0 ? 0 : -size
    : Number.isInteger(field.minimum)
    ? least
    : Math.min(size / 20, shown);
  const written = (number: number): Value => unit ? `${tidy(number)} ${unit}` : tidy(number);
  return { value: written(shown), min: written(min), max: written(Math.min(size, field.maximum ?? size)) };
}

/** The value that a field has in the run. If a new name has been typed into it, that is the one from before. */
function inEffect(field: Field, path: Path, typed?: string): Value | undefined {
  if (path[0] === "bodies" && FRICTIONS.includes(String(path[2]))) return frictionOn(String(path[1]))[path[2]];
  const versions = [...past.value.map((each) => each.scene), scene.value].map((each) => getIn(each, path));
  const written = versions.findLast((each) => !typed || each !== typed);
  const worked = getIn(drawn.value.values, path);
  return (usesParameters(scene.value, written) ? worked : written) ?? defaultOf(field, path);
}

/** Puts a new parameter in a field. It starts at the value in effect, so that the run does not change. */
export function makeSlider(field: Field, paths: Path[], name: string) {
  edit(async () => {
    const isTyped = getIn(scene.value, paths[0]) === name, [group, owner, key] = paths[0];
    const written = inEffect(field, paths[0], isTyped ? name : undefined);
    const [value, unit] = await ask<[number, string]>("value_of", { written: written ?? 1, unit: field.unit ?? "" });
    const parameter = parameterFor(field, value, unit);
    let base = setIn(scene.value, ["parameters", name], parameter);
    if (group === "bodies" && key === "friction") { // the kinetic friction keeps its ratio to the static
      const { friction, kinetic_friction } = frictionOn(String(owner)), path = [group, owner, "kinetic_friction"];
      if (kinetic_friction < friction) base = setIn(base, path, `${tidy(kinetic_friction / friction)} * ${name}`);
    }
    await change(paths, paths.map(() => name), base);
    if (written === undefined) notify(`This field had no value, so ${name} starts at ${parameter.value}.`);
  });
}
