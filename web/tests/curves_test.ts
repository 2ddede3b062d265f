import assert from "node:assert/strict";
import { test } from "node:test";
import { type Column, slopeAt } from "../src/studio/model/curves.ts";
import { amount } from "../src/studio/model/words.ts";

const column = (values: number[]): Column => ({
  label: "",
  unit: "",
  factor: 1,
  noise: 0,
  at: (k) => values[k] ?? NaN,
});

function slopes(values: number[]) {
  const y = column(values), curves = { count: values.length, x: column([...values.keys()]), ys: [y] };
  return values.map((_, k) => slopeAt(curves, y, k));
}

test("a slope is exact on a parabola, and is not taken across an impact", () => {
  assert.deepEqual(slopes([0, 1, 4, 9, 16]), [0, 2, 4, 6, 8]);
  assert.deepEqual(slopes([0, -1, -2, -3, 50, 49, 48, 47]), Array(8).fill(-1));
  assert.deepEqual(slopes([0, -1, -2, 50, 49]), [-1, -1, -1, NaN, NaN]);
  assert.deepEqual(slopes([0, 0]), [NaN, NaN]);
});

test("a swing from rest starts with no slope, and a slow start or a bounce keeps its own", () => {
  const swing = (phase: number) => slopes([0, 1, 2, 3, 4].map((k) => Math.cos(k / 80 + phase)))[0];
  assert.equal(swing(0), 0);
  assert.ok(Math.abs(-80 * swing(1e-4) / Math.sin(1e-4) - 1) < 0.01);
  assert.equal(slopes([14, 7, 0, 1, 2]).at(-1), 1);
});

test("a path that starts from rest has the slope along which it leaves", () => {
  const angles = [0, 1, 2, 3].map((k) => 0.5 * Math.cos(k / 80));
  const x = column(angles.map(Math.sin)), y = column(angles.map((angle) => -Math.cos(angle)));
  assert.ok(Math.abs(slopeAt({ count: 4, x, ys: [y] }, y, 0) - Math.tan(0.5)) < 1e-4);
});

test("the sign for degrees stands clear of an exponent", () => {
  assert.deepEqual([amount(3e-5, "deg/s"), amount(30, "deg/s")], ["3×10⁻⁵ °/s", "30°/s"]);
});
