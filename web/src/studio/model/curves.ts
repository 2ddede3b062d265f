/** Turns a graph's recipe and a recording into numbers, in the units that are shown. */

import { countOf, type Forecast, type Recording, seriesOf, timeAt } from "./recording.ts";
import type { Graph, Quantity } from "./sheet.ts";
import { DEGREE } from "./vectors.ts";
import { unitSign } from "./words.ts";

/** Values are read through a function, as converting a whole run for each frame would be slow. NaN is a gap. */
export interface Column {
  label: string;
  unit: string;
  factor: number;
  /** The size below which a value is only rounding. */
  noise: number;
  at(index: number): number;
  problem?: string;
  open?: boolean;
}

export interface Curves {
  count: number;
  x: Column;
  ys: Column[];
  formula?: Column;
  data?: Comparison;
}

/** Measured data against a graph's first curve. */
export interface Comparison {
  label: string;
  /** The difference is NaN where the run does not reach. */
  rows: { x: number; y: number; difference: number }[];
  /** The run that they are scored against, if that is not the one on the graph. */
  forecast?: Curves;
  isPending?: boolean;
  problem?: string;
}

export const isAngle = (recording: Recording, { of, angle }: Quantity) =>
  !!angle || seriesOf(recording, of)?.unit === "rad";

const named = (unit?: string) => unit ? `in ${unitSign(unit)}` : "a plain number";

function column(recording: Recording, quantity: Quantity, radians?: boolean, like?: Quantity): Column {
  const series = seriesOf(recording, quantity.of), model = like && seriesOf(recording, like.of);
  const angle = isAngle(recording, like ?? quantity), factor = angle && !radians ? 1 / DEGREE : 1;
  const clash = series?.dimension !== undefined && model?.dimension !== undefined &&
    series.dimension !== model.dimension;
  const problem = series?.problem ??
    (clash ? `this is ${named(series.unit)}, but the graph is ${named(model.unit)}; check its units` : undefined);
  return {
    label: quantity.label ?? quantity.of,
    unit: angle ? radians ? "rad" : "deg" : series?.unit ?? "",
    factor,
    noise: (series?.noise ?? 0) * factor,
    at: (index) => problem ? NaN : (series?.values[index] ?? NaN) * factor,
    problem,
    open: series?.open,
  };
}

export function curvesOf(graph: Graph, recording: Recording, forecast?: Forecast): Curves {
  const { x, y, formula, data, radians } = graph;
  const time = { label: "t", unit: "s", factor: 1, noise: 0, at: (index: number) => timeAt(recording, index) };
  const curves: Curves = {
    count: countOf(recording),
    x: x ? column(recording, x, radians) : time,
    ys: y.map((each, k) => column(recording, each, radians, k ? y[0] : undefined)),
    formula: formula ? column(recording, { of: formula }, radians, y[0]) : undefined,
  };
  return data ? { ...curves, data: comparison(graph, curves, recording, x ? undefined : forecast) } : curves;
}

/** The SI units of a graph's axes, once they are known. */
export function unitsOf({ x, y }: Graph, recording: Recording): [string, string] | undefined {
  const unitOf = (each: Quantity) => isAngle(recording, each) ? "rad" : seriesOf(recording, each.of)?.dimension;
  const [across, up] = [x ? unitOf(x) : "s", unitOf(y[0])];
  return across === undefined || up === undefined ? undefined : [across, up];
}

function comparison(graph: Graph, curves: Curves, recording: Recording, forecast?: Forecast): Comparison {
  const { name: label, x, y, units: own } = graph.data!, units = unitsOf(graph, recording);
  if (!units) return { label, rows: [], isPending: true };
  const axis = [1, 0].find((each) => own && own[each] !== units[each]);
  if (axis !== undefined) {
    const clash = `its ${"xy"[axis]} is ${named(own![axis])}, but the graph's is ${named(units[axis])}`;
    return { label, rows: [], problem: `${clash}; graph a measure in its unit, or remove it` };
  }
  const ahead = forecast && curvesOf({ ...graph, data: undefined }, forecast.recording);
  const simulated = interpolator(ahead ?? curves, graph.x ? undefined : forecast?.recording ?? recording);
  const rows = x.map((measured, k) => {
    const point = { x: measured * curves.x.factor, y: y[k] * curves.ys[0].factor };
    return { ...point, difference: simulated(point.x, point.y) - point.y };
  });
  return { label, rows, forecast: ahead, isPending: forecast && !forecast.done };
}

/** The curve's y at some x. Where it passes that x more than once, the pass that is nearest to `near`. */
function interpolator({ count, x, ys: [y] }: Curves, even?: Recording): (at: number, near: number) => number {
  const between = (k: number, at: number) =>
    y.at(k) +
    (Math.abs(at - x.at(k)) <= 1e-12 * Math.abs(at)
      ? 0
      : (y.at(k + 1) - y.at(k)) * (at - x.at(k)) / (x.at(k + 1) - x.at(k)));
  if (even) return (at) => between(Math.floor((at - even.start) / even.step / even.stride + 1e-9), at);
  const runs: [number, number][] = []; // over each of which x only rises or only falls
  for (let k = 1, start = 0; k < count; k++) {
    if (k < count - 1 && (x.at(k + 1) - x.at(k)) * (x.at(k) - x.at(k - 1)) > 0) continue;
    if (x.at(k) !== x.at(start)) runs.push([start, k]);
    start = k;
  }
  return (at, near) =>
    runs.reduce((best, [low, high]) => {
      if (!((x.at(low) - at) * (x.at(high) - at) <= 0)) return best;
      const sense = Math.sign(x.at(high) - x.at(low));
      while (high - low > 1) {
        const mid = (low + high) >> 1;
        [low, high] = sense * (x.at(mid) - at) <= 0 ? [mid, high] : [low, mid];
      }
      return Math.abs(best - near) <= Math.abs(between(low, at) - near) ? best : between(low, at);
    }, NaN);
}

const JUMP = 8; // times the changes on both sides of it

/**
 * The slope of a curve: by central differences, and at either end by the parabola through three samples. A jump, as at
 * an impact, ends the curve on each side of it.
 */
export function slopeAt({ count, x }: Curves, y: Column, index: number): number {
  const change = (k: number) => Math.abs(y.at(k + 1) - y.at(k)) || 0;
  const breaks = (k: number) =>
    k < 0 || k > count - 2 || change(k) > JUMP * Math.max(change(k - 1), change(k + 1), y.noise);
  const inward = breaks(index - 1) ? 1 : breaks(index) ? -1 : 0;
  const isShort = inward !== 0 && (inward > 0 ? [index, index + 1] : [index - 2]).some(breaks);
  if (isShort) return NaN;
  const [run, rise] = [x, y].map((column) => changeAt(column, index, inward));
  if (run || rise || !inward) return rise / run;
  // Both start from rest, so the curve leaves along its first chord.
  const [across, up] = [x, y].map(({ at }) => at(index + inward) - at(index));
  return Math.abs(up) <= y.noise ? 0 : up / across;
}

/** The change over two samples at the rate that holds at one, or 0 if that is within its error. */
function changeAt({ at, noise }: Column, index: number, inward: number): number {
  const [a, b, c, d] = [0, 1, 2, 3].map((k) => at(index + k * inward));
  const change = inward ? 4 * b - 3 * a - c : at(index + 1) - at(index - 1);
  // Where differences fall off, the third bounds the error of the parabola at an end.
  const second = Math.abs(c - 2 * b + a), third = Math.abs(d - 3 * c + 3 * b - a);
  return Math.abs(change) <= Math.max(noise, third < second ? third : 0) ? 0 : change;
}

/** The largest and the root mean square of the values that are numbers, and how many those are. */
export function spread(count: number, at: (index: number) => number) {
  let [largest, squares, known] = [NaN, 0, 0];
  for (let k = 0; k < count; k++) {
    const size = Math.abs(at(k));
    if (size >= 0) [largest, squares, known] = [largest >= size ? largest : size, squares + size ** 2, known + 1];
  }
  return { largest, rms: Math.sqrt(squares / known), known };
}
