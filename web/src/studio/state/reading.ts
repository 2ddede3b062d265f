/** Has the server read expressions: the names in them, and the unit of what is typed. */

import { fromTyped, toTyped } from "../model/expressions.ts";
import { learn, unsplit } from "../model/names.ts";
import type { Scene, Value } from "../model/scene.ts";
import { ask } from "./link.ts";

const PATIENCE = 2000; // ms
const ANGLES = ["rad", "deg", "°", "rev"];

/** After this, the names in all of the scene's expressions are known. */
export async function learnNames(scene: Scene) {
  const texts = unsplit(scene);
  if (texts.length) learn(await ask<string[][]>("split_names", { texts }));
}

export async function isBuiltIn(name: string): Promise<boolean> {
  const [pieces] = await ask<string[][]>("split_names", { texts: [`${name}(1)`] });
  return pieces.length === 1;
}

/**
 * What was typed over a value in a field of this SI unit, or in one that takes any. A bare number takes the unit that
 * the field showed.
 */
export async function typedValue(text: string, old: Value | undefined, unit?: string): Promise<Value | undefined> {
  const plain = fromTyped(text);
  if (plain === undefined || (typeof plain === "number" && typeof old !== "string")) return fromTyped(text, unit);
  const typed = String(plain), reply = ask<string>("with_unit", { text: typed, shown: toTyped(old, unit), unit });
  // Without the server's answer, a missing unit is reported in the field. In an angle, or where any unit will do, it
  // would pass unseen.
  const late = new Promise<string>((resolve) => setTimeout(resolve, PATIENCE, typed));
  const read =
    await (unit === undefined || ANGLES.includes(unit) ? reply : Promise.race([reply.catch(() => typed), late]));
  return unit ? read : fromTyped(read);
}
