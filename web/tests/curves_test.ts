import assert from "node:assert/strict";
import { test } from "node:test";
import { type Column, slopeAt } from "../src/studio/model/curves.ts";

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
