import assert from "node:assert/strict";
import { test } from "node:test";
import { merged, removed, withNames } from "../src/studio/model/edits.ts";
import { angleValue, fromTyped, plus } from "../src/studio/model/expressions.ts";
import { graphOf, withInstruments, withSwings } from "../src/studio/model/instruments.ts";
import { unsplit } from "../src/studio/model/names.ts";
import { freeName, type Scene, setIn } from "../src/studio/model/scene.ts";
import { type Instrument, sheetOf, withSheet } from "../src/studio/model/sheet.ts";
import { amount, quotient } from "../src/studio/model/words.ts";
import { ball, expression, plane } from "./fixtures.ts";

const hanging = (): Scene =>
  withSheet({
    format: 1,
    parameters: { m: "2 kg", k: expression("{m} * 4 1/s2") },
    pairs: [{ a: "bob", b: "floor", friction: 0.3 }],
    bodies: { floor: plane(), wheel: ball(1, [0, 5]), bob: { ...ball(1, [0, 1]), mass: expression("{m}") } },
    elements: {
      line: { kind: "cable", path: [{ body: "bob" }, { around: "wheel" }, { at: [3, 3] }] },
      coil: { kind: "spring", a: "bob", at_b: [0, 3], stiffness: expression("{k} + 2 N/m") },
    },
  }, { graphs: [{ y: [{ of: expression("{bob}.y / 2 m * {m}") }] }], colours: { bob: 2 } });

test("an edit leaves the old scene as it was, and shares the rest", () => {
  const scene = hanging(), next = setIn(scene, ["bodies", "bob", "position", 1], 7);
  assert.deepEqual([scene.bodies!.bob.position, next.bodies!.bob.position], [[0, 1], [0, 7]]);
  assert.equal(next.elements, scene.elements);
  assert.deepEqual(["bob", "t", "constructor"].map((name) => freeName(scene, name)), ["bob2", "t2", "constructor"]);
});

test("a name changes wherever it is used, and a unit of the same spelling does not", () => {
  const next = withNames(hanging(), new Map([["m", "k"], ["k", "m"], ["bob", "load"]]));
  assert.deepEqual(next.parameters, { k: "2 kg", m: "k * 4 1/s2" });
  assert.deepEqual([next.elements!.coil.a, next.elements!.coil.stiffness], ["load", "m + 2 N/m"]);
  assert.deepEqual([next.pairs[0].a, sheetOf(next).colours], ["load", { load: 2 }]);
  assert.equal(sheetOf(next).graphs[0].y[0].of, "load.y / 2 m * k");
});

test("a new name does not become part of the unit before it", () => {
  const scene: Scene = { format: 1, parameters: { k: "2 m", rate: expression("4 N/{k} + 2*{k}*3 N/m2") } };
  assert.equal(withNames(scene, new Map([["k", "m"]])).parameters!.rate, "4 N / m + 2*m*3 N/m2");
});

test("the server is asked only about texts that it has not split", () => {
  assert.deepEqual(unsplit({ format: 1, title: "Not one", parameters: { a: expression("2 * {b}"), b: "7 ft" } }), [
    "7 ft",
  ]);
});

test("a body takes with it what depends on it, but a cable outlasts a wheel on its way", () => {
  const next = removed(hanging(), ["bob"]);
  assert.deepEqual([next.elements, next.pairs, sheetOf(next).graphs], [{}, [], []]);
  assert.deepEqual(removed(hanging(), ["wheel"]).elements!.line.path, [{ body: "bob" }, { at: [3, 3] }]);
});

test("a merged part keeps its own parameters and materials where the scene's differ", () => {
  const part = setIn({ ...hanging(), materials: { felt: { friction: 1 } } }, ["bodies", "bob", "material"], "felt");
  const [same] = merged(part, part);
  assert.deepEqual([same.parameters, same.materials], [part.parameters, part.materials]);

  const [next] = merged({ ...setIn(part, ["parameters", "m"], "5 kg"), materials: { felt: { friction: 2 } } }, part);
  assert.deepEqual([next.parameters!.m2, next.parameters!.k2], ["2 kg", "m2 * 4 1/s2"]);
  assert.deepEqual([next.bodies!.bob2.mass, next.materials[next.bodies!.bob2.material]], ["m2", { friction: 1 }]);
});

test("graphs follow the fixed points that they measure from", () => {
  const ruler = (x: number): Instrument => ({ kind: "ruler", points: [{ at: [x, 0] }, { body: "bob", at: [0, 0] }] });
  const graphs = [graphOf(ruler(1))!, { y: [{ of: "old", label: "bob swing angle" }] }];
  const scene = withSheet(hanging(), { instruments: [ruler(1)], graphs });
  const next = withSwings(withInstruments(scene, [ruler(2)]), { bob: "new" });
  assert.deepEqual(sheetOf(next).graphs, [graphOf(ruler(2)), { y: [{ of: "new", label: "bob swing angle" }] }]);
  assert.equal(withSwings(next, { bob: "new" }), next);
});

test("an expression that is moved again and again has one constant", () => {
  assert.equal(plus(plus("L", 0.1, "m"), 0.2, "m"), "L + 0.3 m");
  assert.equal(plus(plus("L", 1e-7, "m"), -1e-7, "m"), "L");
  assert.equal(plus("up ? L : 0 m + 1 m", 2, "m"), "(up ? L : 0 m + 1 m) + 2 m");
});

test("values are read and written as people do", () => {
  assert.deepEqual(["−2.5", " ", "0x10", "2 kg"].map((text) => fromTyped(text)), [-2.5, undefined, "0x10", "2 kg"]);
  assert.deepEqual([fromTyped("30", "rad"), angleValue(Math.PI / 6), angleValue(1)], ["30 deg", "30 deg", 1]);
  assert.deepEqual([amount(-3e-12, "m/s2"), amount(-3e-12, "m/s2", 5, 1e-9)], ["−3×10⁻¹² m/s²", "0 m/s²"]);
  assert.deepEqual([quotient("m/s", "s"), quotient("N", "m/s"), quotient("m", "m")], ["m/s2", "N/(m/s)", ""]);
});
