/** Draws a graph: its curves, what is laid over them, their difference below, and a cursor with its tangents. */

import { type Axis, makeAxis } from "../../charts/axis.ts";
import { type Column, type Curves, slopeAt } from "../model/curves.ts";
import { along, type Box, distance, holds, least, sub, unit, type Vec } from "../model/vectors.ts";
import { unitSign } from "../model/words.ts";
import { padded, within } from "./clipping.ts";
import { Figure, type Paint, textSize } from "./figure.ts";
import { DATA, FORMULA, thinned } from "./pens.ts";

type Reader = (index: number) => number;
type Placer = (x: number, y: number) => Vec;
const MOST_MARKED = 200;
const BUTTON = 30; // pixels at the top right, where the button that zooms is
const TICK = { size: 11, colour: "soft" } as const, TITLE = { size: 11, anchor: "start" } as const;

/** The ends of the x axis and of the y axis. One that is left out is fitted to the curves. */
export type Zoom = readonly [Vec?, Vec?];

export interface Plot {
  figure: Figure;
  /** The sample that is nearest to a point of the figure. */
  indexAt(point: Vec): number;
  /** Zoomed by a factor, with what was at one point now at another. Over an axis, only that axis changes. */
  moved(from: Vec, to: Vec, factor: number, now: Zoom): Zoom;
  middle: Vec;
}

interface Options {
  pens: Paint[];
  againstTime: boolean;
  cursor?: number;
  zoom?: Zoom;
  /** Points of the first curve that have been read off. */
  marked?: Vec[];
}

/** The least and the greatest of some columns and of some other values. If all are only rounding, both are 0. */
function extent(columns: [count: number, at: Reader][], more: number[], noise: number): Vec {
  let [low, high] = [Infinity, -Infinity];
  const take = (value: number) =>
    Number.isFinite(value) && ([low, high] = [Math.min(low, value), Math.max(high, value)]);
  more.forEach(take);
  for (const [count, at] of columns) for (let k = 0; k < count; k++) take(at(k));
  return Math.max(high, -low) <= noise ? [0, 0] : [low, high];
}

const axisOver = ([low, high]: Vec, ticks: number, loose: [boolean, boolean]) =>
  makeAxis({ low, high, loose, logarithmic: false }, ticks);

const placer = ({ low, high }: Box, x: Axis, y: Axis): Placer => (at, value) => [
  low[0] + x.share(at) * (high[0] - low[0]),
  high[1] - y.share(value) * (high[1] - low[1]),
];

/** A curve's unbroken stretches in a box, without the points that would fall within a pixel of the last. */
function runsOf(count: number, place: (index: number) => Vec, box: Box): Vec[][] {
  const runs: Vec[][] = [[]];
  for (let k = 0; k < count; k++) {
    const point = place(k), run = runs.at(-1)!;
    if (!Number.isFinite(point[0] + point[1])) run.length && runs.push([]);
    else if (!run.length || k === count - 1 || distance(point, run.at(-1)!) > 1) run.push(point);
  }
  return runs.flatMap((run) => within(run, padded(box, 1)));
}

function drawDots(figure: Figure, points: Vec[], box: Box) {
  const shown = points.filter((point) => holds(padded(box, 1), point));
  const paint = { stroke: DATA.fill, alpha: DATA.alpha, width: shown.length > 300 ? 2.5 : 5 };
  figure.lines(shown.map((at) => [at, along(at, [1, 0], 0.01)]), paint);
}

const named = (text: string, sign: string) => sign ? `${text} [${unitSign(sign)}]` : text;

/** The curves' names, cut short if need be, so that their unit is always seen. */
function titleOf(ys: Column[], width: number): string {
  const names = ys.map((each) => each.label).join(", "), whole = named(names, ys[0].unit);
  const share = width / textSize(whole, TITLE)[0],
    kept = Math.floor(share * whole.length) - whole.length + names.length;
  return share >= 1 ? whole : named(`${names.slice(0, Math.max(kept - 2, 1))}…`, ys[0].unit);
}

export function drawPlot(
  curves: Curves,
  size: Vec,
  { pens, againstTime, cursor = NaN, zoom = [], marked = [] }: Options,
): Plot {
  const { count, x, ys, data } = curves, figure = new Figure(size, "card");
  const formula = curves.formula?.problem ? undefined : curves.formula, rows = data?.rows ?? [], ahead = data?.forecast;
  const gap: Reader | undefined = formula && ((k) => ys[0].at(k) - formula.at(k));
  const hasStrip = !!gap || rows.length > 0, bottom = size[1] - 22;
  const split = hasStrip ? bottom - Math.max(0.22 * bottom, 36) : bottom;

  const columns = [...ys, ...formula ? [formula] : []].map(({ at }): [number, Reader] => [count, at]);
  if (ahead) columns.push([ahead.count, ahead.ys[0].at]);
  const firstSecond = againstTime && count < 3 && !rows.length ? [x.at(0), x.at(0) + 1] : [];
  const xEnds = zoom[0] ?? extent([[count, x.at]], [...rows.map((row) => row.x), ...firstSecond], x.noise);
  const xAxis = axisOver(xEnds, size[0] / 80, [!zoom[0] && !againstTime, !zoom[0]]);
  const yAxis = axisOver(zoom[1] ?? extent(columns, rows.map((row) => row.y), ys[0].noise), split / 32, [
    !zoom[1],
    !zoom[1],
  ]);
  const gapAxis = axisOver(
    extent(gap ? [[count, gap]] : [], [0, ...rows.map((row) => row.difference)], ys[0].noise),
    2,
    [
      true,
      true,
    ],
  );
  const ticks = [...yAxis.ticks, ...hasStrip ? gapAxis.ticks : []];
  const left = Math.max(40, ...ticks.map(({ label }) => textSize(label, TICK)[0] + 12)), right = size[0] - 16;
  const main: Box = { low: [left, 22], high: [right, split - (hasStrip ? 12 : 0)] }, place = placer(main, xAxis, yAxis);

  drawAxes(figure, main, xAxis, yAxis);
  figure.text([left, 10], titleOf(ys, right - left - BUTTON), TITLE);
  const caption = named(x.label, x.unit), room = right + 10 - textSize(caption, TICK)[0];
  figure.text([right + 12, bottom + 12], caption, { ...TITLE, anchor: "end" });
  for (const { value, label } of xAxis.ticks) {
    const [at] = place(value, 0);
    if (at + textSize(label, TICK)[0] / 2 < room - 4) figure.text([at, bottom + 12], label, TICK);
  }

  // The data go first, so that they cannot hide the curves.
  drawDots(figure, rows.map((row) => place(row.x, row.y)), main);
  const draw = (of: Curves, y: Column, paint: Paint) =>
    figure.lines(runsOf(of.count, (k) => place(of.x.at(k), y.at(k)), main), paint);
  if (ahead) draw(ahead, ahead.ys[0], thinned(pens[0]));
  ys.forEach((y, k) => draw(curves, y, pens[k]));
  if (formula) draw(curves, formula, FORMULA);

  for (const point of marked.slice(-MOST_MARKED).map((each) => place(...each))) {
    if (holds(padded(main, 1), point)) figure.circle(point, 3, { fill: "ink" });
  }
  if (hasStrip) {
    const strip: Box = { low: [left, split + 6], high: [right, bottom] }, below = placer(strip, xAxis, gapAxis);
    drawAxes(figure, strip, xAxis, gapAxis);
    drawDots(figure, rows.map((row) => below(row.x, row.difference)), strip);
    if (gap) figure.lines(runsOf(count, (k) => below(x.at(k), gap(k)), strip), { ...FORMULA, dash: undefined });
    figure.text([left + 4, split - 2], "difference", { ...TICK, anchor: "start" });
  }

  const [across] = place(x.at(cursor), 0);
  if (left - 1 <= across && across <= right + 1) {
    figure.line([[across, main.low[1]], [across, bottom]], { stroke: "soft", alpha: 0.5 });
  }
  ys.forEach((y, k) => {
    const point = place(x.at(cursor), y.at(cursor)), slope = slopeAt(curves, y, cursor);
    if (!holds(padded(main, 1), point)) return;
    const way = unit(sub(place(x.at(cursor) + 1, y.at(cursor) + slope), point));
    if (Number.isFinite(slope)) {
      figure.lines(within([along(point, way, -22), along(point, way, 22)], padded(main, 4)), {
        stroke: "ink",
        width: 1.2,
      });
    }
    figure.circle(point, 4, { fill: "card", stroke: pens[k].stroke, width: 2 });
  });

  const indexAt = (target: Vec) =>
    least(Array(count).keys(), (k) => {
      const at = place(x.at(k), ys[0].at(k));
      return againstTime ? Math.abs(at[0] - target[0]) : distance(at, target);
    }) ?? 0;
  const moved = (from: Vec, to: Vec, factor: number, now: Zoom): Zoom => [
    from[0] < left ? now[0] : zoomed(now[0] ?? xAxis.ends, [left, right], from[0], to[0], factor),
    from[1] > main.high[1] ? now[1] : zoomed(now[1] ?? yAxis.ends, [main.high[1], main.low[1]], from[1], to[1], factor),
  ];
  return { figure, indexAt, moved, middle: [(left + right) / 2, (main.low[1] + main.high[1]) / 2] };
}

/** New ends for an axis that runs between two pixels. It stops zooming where its ticks could not be told apart. */
function zoomed([low, high]: Vec, [first, last]: Vec, from: number, to: number, factor: number): Vec {
  const fraction = (pixel: number) => (pixel - first) / (last - first), span = (high - low) / factor;
  const start = low + fraction(from) * (high - low) - fraction(to) * span;
  return span > 1e-6 * Math.abs(start) && span > 1e-100 && span < 1e100 ? [start, start + span] : [low, high];
}

function drawAxes(figure: Figure, box: Box, x: Axis, y: Axis) {
  const place = placer(box, x, y), { low, high } = box, crowded = (high[1] - low[1]) / y.ticks.length < 11;
  figure.lines(x.ticks.map(({ value }) => [low[1], high[1]].map((end): Vec => [place(value, 0)[0], end])), {
    stroke: "major",
    alpha: 0.5,
  });
  y.ticks.forEach(({ value, label }, k) => {
    const level = place(0, value)[1];
    figure.line([[low[0], level], [high[0], level]], value ? { stroke: "major" } : { stroke: "steel", alpha: 0.7 });
    if (!crowded || k === 0 || k === y.ticks.length - 1) {
      figure.text([low[0] - 6, level], label, { ...TICK, anchor: "end" });
    }
  });
}
