import { type Curve, drawChart, extent } from "../charts/chart.ts";
import { all, one } from "../dom.ts";
import type { ChartDescription, CurveDescription, Description, Probe } from "./description.ts";
import { asKind, type Memory, read } from "./machine.ts";

/** A chart of series, a point a step, or of plots, a point an item. */
export class ChartView {
  #points: { xs: number[]; ys: number[] }[];

  constructor(private figure: HTMLElement, private chart: ChartDescription, private trace: Description["trace"]) {
    this.#points = chart.curves.map(() => ({ xs: [], ys: [] }));
  }

  /** Takes in a batch that ended with the step numbered `last`. */
  record(memory: Memory, batch: number, last: number): void {
    const { address, columns } = this.trace;
    const traced = (probe: Probe, row: number) =>
      asKind(memory.state, probe.kind)[address + row * columns + probe.column!] / probe.size;
    const listed = (probe: Probe) => Array.from(read(memory, probe), (value) => value / probe.size);

    this.chart.curves.forEach(({ quantity, against, steps }, k) => {
      if (steps === null) {
        const ys = listed(quantity);
        this.#points[k] = { xs: against ? listed(against) : ys.map((_, index) => index), ys };
        return;
      }
      const { xs, ys } = this.#points[k];
      for (let row = batch - 1; row >= 0; row--) {
        xs.push(against ? traced(against, row) : last - row);
        ys.push(traced(quantity, row));
      }
      for (const list of [xs, ys]) list.splice(0, batch ? list.length - steps : list.length);
    });
  }

  draw(): void {
    const { curves, scale, low, high } = this.chart, swatches = all(".swatch", this.figure);
    const drawn = curves.map(({ style, steps }, k): Curve => (
      { ...this.#points[k], style, live: steps !== null, colour: getComputedStyle(swatches[k]).color }
    ));
    const [bottom, top] = extent(drawn.map((curve) => curve.ys), scale !== "linear");
    const steady = scale === "loglog" ? null : steadyRange(curves[0], this.#points[0].xs);
    const [first, last] = extent([...drawn.map((curve) => curve.xs), steady ?? []], scale === "loglog");
    const loose = !steady && (curves[0].style === "points" || curves[0].steps !== null);
    drawChart(
      one<HTMLCanvasElement>("canvas", this.figure),
      drawn,
      { low: first, high: last, loose: [loose, loose], logarithmic: scale === "loglog" },
      { low: low ?? bottom, high: high ?? top, loose: [low === null, high === null], logarithmic: scale !== "linear" },
    );
  }
}

/** If x rises steadily, as a time does, the range that it will have once the series is full. The axis then holds still. */
function steadyRange({ steps }: CurveDescription, xs: number[]): number[] | null {
  if (steps === null || xs.length < 2) return null;
  const pace = (xs[xs.length - 1] - xs[0]) / (xs.length - 1);
  const steady = pace > 0 && xs.every((x, k) => Math.abs(x - xs[0] - k * pace) < pace);
  return steady ? [xs[0] - pace, xs[0] + pace * (steps - 1)] : null;
}
