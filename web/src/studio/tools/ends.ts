/** What the tools for elements share: finding the body at a point, and adding the element. */

import { batch } from "@preact/signals";
import { added } from "../model/edits.ts";
import { forDrawing } from "../model/fastening.ts";
import { exactly, following } from "../model/moves.ts";
import { cornersOf, reachOf } from "../model/resting.ts";
import { type Data, getIn, type Pair, type Scene } from "../model/scene.ts";
import { add, bearing, distance, polar, sub, type Vec } from "../model/vectors.ts";
import { commit, scene, select } from "../state/document.ts";
import { drawing, stage } from "../state/engine.ts";
import { camera, poses } from "../state/viewport.ts";
import { bodiesAt, isBody, onRope } from "./hits.ts";
import { type Snap, snap, snapAngle } from "./snap.ts";
import type { Pointer } from "./tool.ts";

export const isFree = (body?: string) => stage.value.free.includes(body!);
export const radiusOf = (body?: string): number | undefined => {
  const shape = getIn(stage.value.values.bodies, [body ?? "", "shape"]);
  return shape?.length ? undefined : shape?.radius;
};

/** Anywhere near the middle of a body is taken for its centre. */
export function aimAtBody(pointer: Pointer, from?: Vec): Snap {
  const found = snap(pointer, { from }), [body] = bodiesAt(pointer.world);
  const tie = !body && !found.name && onRope(pointer.world, pointer.reach * 0.7);
  if (tie) return { at: exactly(tie.at), name: "rope" };
  const shape = body && cornersOf(stage.value, poses.value, body);
  if (!shape || pointer.free || ["centre", "joint", "end"].includes(found.name!)) return found;
  const thinnest = Math.min(...[0, 1, 2, 3].map((k) => reachOf(shape, polar(1, k * Math.PI / 2))));
  const isCentral = distance(pointer.world, shape.centre) < Math.min(0.5 * thinnest, 30 / camera.value.scale);
  return isCentral ? { at: exactly(shape.centre), name: "centre" } : found;
}

/** First a point of a body, and then a round angle from there. */
export function aimFromBody(pointer: Pointer, [start]: Vec[]): Snap {
  if (!start) return aimAtBody(pointer);
  return {
    at: add(start, polar(distance(start, pointer.world), snapAngle(bearing(sub(pointer.world, start)), pointer))),
  };
}

/** A point as it should be written: if its body follows a slider, so does the point. */
export function writtenOn(body: string | undefined, point: Vec): Pair {
  const follows = body && isBody(body) && !(body in stage.value.assembled);
  return follows ? following(stage.value, drawing(), body).point(point, point) : point;
}

/** The same, but left out if it is the centre, which is the default. */
export function unlessCentre(body: string | undefined, point: Vec): Pair | undefined {
  return body && isBody(body) && distance(point, poses.value.centre(body)) * camera.value.scale < 1e-6
    ? undefined
    : writtenOn(body, point);
}

export function addElement(name: string, element: Data, base: Scene = scene.value) {
  const [next, given] = added(base, "elements", name, JSON.parse(JSON.stringify(element)));
  batch(() => {
    commit(forDrawing({ scene: next, stage: drawing().stage }, given));
    select([given]);
  });
}
