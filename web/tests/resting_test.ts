import assert from "node:assert/strict";
import { test } from "node:test";
import { surfacesFor, withFrictionKept, withFrictionMet, withPairs } from "../src/studio/model/friction.ts";
import { moved, rotation } from "../src/studio/model/moves.ts";
import { backOnSupports, snappedToSupport } from "../src/studio/model/refitting.ts";
import { riders, touching } from "../src/studio/model/resting.ts";
import { type Data, type Scene, setIn } from "../src/studio/model/scene.ts";
import { united } from "../src/studio/model/uniting.ts";
import { assertNear, ball, box, drawingOf, plane, seeded } from "./fixtures.ts";

const stack = { floor: plane(), low: box(2, 1, [0, 0.5]), high: ball(0.5, [0.3, 1.5]), apart: box(1, 1, [5, 0.5]) };

test("what lies on a body rides with it", () => {
  const { stage } = drawingOf({ bodies: stack });
  assert.deepEqual(["floor", "low", "high"].map((name) => riders(stage, [name])), [
    ["low", "apart", "high"],
    ["high"],
    [],
  ]);
});

test("a stack stays whole when a body in it changes its size", () => {
  const after = drawingOf({ bodies: { ...stack, low: box(2, 3, [0, 0.5]) } });
  const { bodies } = backOnSupports(drawingOf({ bodies: stack }).stage, after, ["low"], []);
  assertNear([bodies!.low.position, bodies!.high.position, bodies!.apart.position].flat(), [0, 1.5, 0.3, 3.5, 5, 0.5]);
});

test("a ladder of any size and angle is laid back on the floor and the wall", () => {
  const random = seeded(21), room = { floor: plane(), wall: plane([0, 0], -Math.PI / 2) };
  const before = drawingOf({ bodies: { ...room, ladder: box(2, 1, [1, 0.5]) } }).stage;
  for (let trial = 0; trial < 50; trial++) {
    const [width, height, angle] = [5 * random(), random(), 6 * random()];
    const after = drawingOf({ bodies: { ...room, ladder: box(width, height, [1, 0.5], { angle }) } });
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)].map(Math.abs);
    const expected = [(width * cos + height * sin) / 2, (width * sin + height * cos) / 2];
    assertNear(backOnSupports(before, after, ["ladder"], []).bodies!.ladder.position, expected);
  }
});

test("a block that is put near a slope lies flat on it, and a ball on a ball touches it", () => {
  const slope = drawingOf({ bodies: { ramp: plane([0, 0], Math.PI / 6), block: box(1, 1, [0, 3]) } });
  const { position: [x, y], angle } = snappedToSupport(slope, "block", [0, -2.3], 0.2)!.bodies!.block;
  assert.equal(angle, "30 deg");
  assertNear(y * Math.cos(Math.PI / 6) - x / 2, 0.5);
  assert.equal(snappedToSupport(slope, "block", [0, -1], 0.2), undefined);

  const balls = drawingOf({ bodies: { big: ball(4, [0, 0]), small: ball(1, [3.06, 4.08]) } });
  const laid = drawingOf(snappedToSupport(balls, "small", [0, 0], 0.2)!);
  assertNear(laid.scene.bodies!.small.position, [3, 4]);
  assert.deepEqual(touching(laid.stage, "small").map(({ body }) => body), ["big"]);
});

test("an element's points go with their bodies, and those on the world with the element", () => {
  const elements = { coil: { kind: "spring", a: "low", b: "world", at_a: [1, 1], at_b: [0, 4] } };
  const turned = (ids: string[]) => moved(drawingOf({ bodies: stack, elements }), ids, rotation([0, 0], Math.PI / 2));
  assert.deepEqual(turned(["low"]).elements!.coil, { ...elements.coil, at_a: [-1, 1] });
  assert.deepEqual(turned(["low", "coil"]).elements!.coil.at_b, [-4, 0]);
});

test("a typed friction is for the surface that a body is on", () => {
  const { stage } = drawingOf({ bodies: { ...stack, above: ball(1, [9, 9]) } });
  const surfaces = ["low", "high", "floor", "above"].map((name) => surfacesFor(stage, name));
  assert.deepEqual(surfaces, [["floor"], ["low"], ["low", "apart", "above"], ["floor"]]);

  const typed = (before: Scene, field: string, value: unknown, on: string[]) =>
    withPairs(before, setIn(before, ["bodies", "low", field], value), "low", on, 0.5);
  const own = { a: "high", b: "low", friction: 0.9 }, start: Scene = { format: 1, bodies: stack, pairs: [own] };
  const first = typed(start, "friction", 0.3, ["floor"]), lifted = typed(first, "friction", 0.4, []);
  assert.deepEqual(first.pairs, [own, { a: "low", b: "floor", friction: 0.3 }]);
  assert.deepEqual(lifted.pairs, [own, { a: "low", b: "floor", friction: 0.4 }]);
  assert.deepEqual(typed(lifted, "friction", undefined, ["floor"]).pairs, [own]);
  assert.deepEqual(typed(start, "kinetic_friction", 0.1, ["high"]).pairs, [{ ...own, kinetic_friction: 0.1 }]);
});

test("a floor's typed friction is for all that lies on it, however many", () => {
  const row = Object.fromEntries([0, 1, 2, 3, 4, 5].map((x) => [`block${x}`, box(0.5, 0.2, [x, 0.1])]));
  assert.deepEqual(surfacesFor(drawingOf({ bodies: { ...row, floor: plane() } }).stage, "floor"), Object.keys(row));
});

test("a body in the air has its typed friction with the surface under it", () => {
  const room = { floor: plane(), wall: plane([-5, 0], -Math.PI / 2), shelf: box(2, 0.2, [3, 1], { fixed: true }) };
  const { stage } = drawingOf({ bodies: { ...room, left: ball(0.1, [0, 3]), right: ball(0.1, [3, 3]) } });
  const surfaces = ["left", "right", "floor", "shelf", "wall"].map((name) => surfacesFor(stage, name));
  assert.deepEqual(surfaces, [["floor"], ["shelf"], ["left"], ["right"], []]);
});

test("bodies keep their different frictions on a floor that is drawn after them", () => {
  const blocks = Object.fromEntries([0.2, 0.5, 0.7].map((friction, x) => [x, box(0.5, 1, [x, 0.5], { friction })]));
  const { pairs } = withFrictionMet(
    drawingOf({ bodies: { ...blocks, floor: { ...plane(), friction: 0.5 } } }),
    "floor",
  );
  assert.deepEqual(pairs, [{ a: "0", b: "floor", friction: 0.2 }, { a: "2", b: "floor", friction: 0.7 }]);
});

test("a typed friction goes with a body to another surface, and a surface's holds for what is put on it", () => {
  const fixed = { floor: { ...plane(), friction: 0.5 }, shelf: box(2, 1, [5, 0.5], { fixed: true, friction: 0.9 }) };
  const at = (position: [number, number], pairs: Data[]) =>
    drawingOf({ bodies: { ...fixed, block: box(1, 1, position, { friction: 0.3 }) }, pairs });
  const added = (pairs: Data[]) =>
    withFrictionKept(at([0, 0.5], pairs).stage, at([5, 1.5], pairs)).pairs.slice(pairs.length);
  assert.deepEqual(added([{ a: "block", b: "floor", friction: 0.3 }]), [{ a: "block", b: "shelf", friction: 0.3 }]);
  assert.deepEqual(added([{ a: "shelf", b: "other", friction: 0.9 }]), [{ a: "shelf", b: "block", friction: 0.9 }]);
  assert.deepEqual(added([]), []);
});

test("two united halves of a bar are that bar, with their momentum", () => {
  const bodies = { left: box(1, 0.2, [-0.5, 0], { velocity: [0, -1] }), right: box(1, 0.2, [0.5, 0]) };
  const pairs: Data[] = [{ a: "floor", b: "right", friction: 0.2 }];
  const next = united(drawingOf({ bodies: { ...bodies, floor: plane() }, pairs }), "left", "right");
  const { shape, velocity, spin } = next.bodies!.left, whole = 2 * (2 ** 2 + 0.2 ** 2) / 12;
  assertNear(shape.pieces.flatMap(({ mass, position }: Data) => [mass, ...position]), [1, 0, 0, 1, 1, 0]);
  assertNear([...velocity, spin], [0, -0.5, 0.5 / whole]);
  assert.deepEqual(next.pairs, [{ a: "left", b: "floor", friction: 0.2 }]);
});
