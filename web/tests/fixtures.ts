/** Small stand-ins for what the server sends, so that the model can be tested without one. */

import assert from "node:assert/strict";
import { declare } from "../src/studio/model/declared.ts";
import type { Drawing } from "../src/studio/model/moves.ts";
import { learn } from "../src/studio/model/names.ts";
import type { Catalogue, Hull, Stage } from "../src/studio/model/protocol.ts";
import type { Data, Scene } from "../src/studio/model/scene.ts";
import { edges, type Vec } from "../src/studio/model/vectors.ts";

const number = { type: "number" }, text = { type: "text" }, body = { type: "text", pick: "body" };
const point = { type: "pair", item: number, pick: "point", unit: "m" };
const group = (fields: Data) => ({ type: "group", fields });
const named = (item: Data) => ({ type: "named", item });
const list = (item: Data) => ({ type: "list", item });

declare({
  materials: ["wood"],
  examples: {},
  scene: group({
    parameters: named(group({ value: number })),
    materials: named(group({ friction: number })),
    pairs: list(group({ a: text, b: text, friction: number })),
    bodies: named(group({ mass: number, friction: number, material: { type: "text", pick: "material" } })),
    elements: named({
      type: "kinds",
      kinds: {
        spring: group({ a: body, b: body, at_a: point, at_b: point, stiffness: number }),
        cable: group({ path: list(group({ body, at: point, around: body })) }),
      },
    }),
  }),
} as Catalogue);

/** An expression whose names are marked, as in "2 m * {m}". They become known, as if the server had split it. */
export function expression(marked: string): string {
  const pieces = marked.split(/[{}]/);
  learn([pieces]);
  return pieces.join("");
}

export const plane = (position: Vec = [0, 0], angle = 0) => ({ shape: { kind: "plane" }, position, angle });
export const ball = (radius: number, position: Vec) => ({ shape: { kind: "circle", radius }, position, mass: 1 });
export const box = (width: number, height: number, position: Vec, more: Data = {}) => ({
  ...{ shape: { kind: "box", width, height }, position, mass: 1 },
  ...more,
});

function hullOf({ kind, width, height, radius }: Data): Hull {
  const points = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, y]): Vec => [x * width / 2, y * height / 2]);
  if (kind === "box") return { corners: points.map((at) => [at, 0]), sides: edges(points), arcs: [], plane: false };
  if (kind === "plane") return { corners: [], sides: [], arcs: [], plane: true };
  const arcs = [radius, -radius].map((x) => ({ centre: [0, 0] as Vec, start: [x, 0] as Vec, sweep: Math.PI }));
  return { corners: [[[0, 0], radius]], sides: [], arcs, plane: false };
}

/** For a scene of planes, balls and boxes whose fields are plain numbers. */
export function drawingOf(written: Omit<Scene, "format">): Drawing {
  const scene: Scene = { format: 1, ...written }, bodies = Object.entries(scene.bodies!);
  const each = <T>(of: (body: Data) => T) => Object.fromEntries(bodies.map(([name, body]) => [name, of(body)]));
  const hulls = each(({ shape }) => hullOf(shape));
  const inertia = ({ mass, shape: { width, height } }: Data) => mass * (width ** 2 + height ** 2) / 12;
  const outline = (owner: string) => ({ mark: "Outline", owner, body: owner, points: hulls[owner].sides.flat() });
  const stage = {
    hulls,
    parts: bodies.map(([name]) => name),
    poses: bodies.flatMap(([, { position, angle = 0 }]) => [...position, angle]),
    assembled: {},
    mechanisms: [],
    free: bodies.filter(([, { mass, fixed }]) => mass && !fixed).map(([name]) => name),
    marks: bodies.map(([name]) => outline(name)),
    masses: each(({ mass = 0 }) => mass),
    defaults: { bodies: each((body) => ({ mass: body.mass, inertia: inertia(body) })) },
    values: { bodies: scene.bodies, elements: scene.elements ?? {} },
  };
  return { scene, stage: stage as unknown as Stage };
}

export function assertNear(actual: unknown, expected: number | readonly number[]) {
  const found = [actual].flat() as number[], wanted = [expected].flat();
  assert.equal(found.length, wanted.length);
  assert.ok(found.every((value, k) => Math.abs(value - wanted[k]) < 1e-12), `${found} is not ${wanted}`);
}

/** Seeded numbers from 0 up to 1, by Park and Miller's generator. */
export function seeded(seed: number) {
  return () => (seed = seed * 48271 % 2147483647) / 2147483647;
}
