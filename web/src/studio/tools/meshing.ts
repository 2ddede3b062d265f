/** Readies two wheels to be geared or belted: they get axles if they have none, and gears are brought to touch. */

import { elementKinds, elementsOn } from "../model/declared.ts";
import { added } from "../model/edits.ts";
import { isJoint } from "../model/fastening.ts";
import { exactly, moved, shift } from "../model/moves.ts";
import { type Data, getIn, type Scene } from "../model/scene.ts";
import { add, distance, sub, times, unit, type Vec, ZERO } from "../model/vectors.ts";
import { drawing, stage } from "../state/engine.ts";
import { poses } from "../state/viewport.ts";
import { isFree, radiusOf, writtenOn } from "./ends.ts";

const FEWEST_TEETH = 16;

/** Counts that are exactly in the ratio of the radii, if there are any of a likely size. */
function teethFor(first: number, second: number): Data {
  for (let count = FEWEST_TEETH; count < 2 * FEWEST_TEETH; count++) {
    const [teeth_a, teeth_b] = [first, second].map((radius) => count * radius / Math.min(first, second));
    if ([teeth_a, teeth_b].every((each) => Math.abs(each - Math.round(each)) < 1e-9)) {
      return { teeth_a: Math.round(teeth_a), teeth_b: Math.round(teeth_b) };
    }
  }
  return {};
}

export function meshed(kind: string, a: string, b: string): [Scene, Data] {
  const now = drawing(),
    [near, far] = [a, b].map((body) => poses.value.centre(body)),
    [first, second] = [a, b].map(radiusOf);
  const isRing = (body: string) => !!getIn(stage.value.values.bodies, [body, "shape", "inner_radius"]);
  let scene = now.scene, fields: Data = {}, closing: Vec = ZERO;
  if ("teeth_b" in elementKinds()[kind].fields && first && second && !isRing(a) && !isRing(b)) {
    closing = times(unit(sub(near, far)), distance(near, far) - first - second);
    scene = moved(now, [b], shift(scene, closing));
    fields = teethFor(first, second);
  }
  for (const body of [a, b].filter((each) => isFree(each) && radiusOf(each))) {
    const isHeld = elementsOn(scene, body).some((name) =>
      isJoint(scene.elements![name]) && !scene.elements![name].axis
    );
    const at = body === a || closing === ZERO ? writtenOn(body, poses.value.centre(body)) : exactly(add(far, closing));
    if (!isHeld) [scene] = added(scene, "elements", "axle", { kind: "pin", a: body, at });
  }
  return [scene, fields];
}
