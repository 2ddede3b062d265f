/** What is read off a graph's first curve, from its start to the cursor. */

import type { Curves } from "./curves.ts";
import { type Recording, seriesOf, summariesOf } from "./recording.ts";
import type { Graph } from "./sheet.ts";
import type { Vec } from "./vectors.ts";

export interface Features {
  highest: number;
  lowest: number;
  /** NaN until there have been two maxima, and on a graph that is not against time. */
  period: number;
  area: number;
  maxima: Vec[];
  zeros: Vec[];
}

/** A maximum is the top of the parabola through three samples, and a zero lies on the line through two. */
export function featuresOf(graph: Graph, recording: Recording, { x, ys: [y] }: Curves, cursor: number): Features {
  const found: Features = { highest: NaN, lowest: NaN, period: NaN, area: 0, maxima: [], zeros: [] };
  const across = (k: number, share: number) =>
    x.at(k) + share * (x.at(k + Math.sign(share)) - x.at(k)) * Math.sign(share);
  let side = 0, top = -1; // the sign that it last had, and the sample to which it last rose
  for (let k = 0; k <= cursor; k++) {
    const now = y.at(k), before = y.at(k - 1);
    if (!Number.isFinite(now)) continue;
    found.highest = found.highest > now ? found.highest : now;
    found.lowest = found.lowest < now ? found.lowest : now;
    found.area += (x.at(k) - x.at(k - 1)) * (now + before) / 2 || 0;
    if (Math.abs(now) > y.noise) {
      if (side * now < 0) found.zeros.push([across(k - 1, before / (before - now)), 0]);
      side = Math.sign(now);
    }
    if (now > before + y.noise) top = k;
    else if (top > 0 && now < y.at(top) - y.noise) {
      const [rise, fall] = [y.at(top) - y.at(top - 1), Math.max(y.at(top) - y.at(top + 1), 0)];
      const isJump = Math.abs(y.at(top - 1) - y.at(top - 2)) < rise / 4 ||
        Math.abs(y.at(top + 2) - y.at(top + 1)) < fall / 4;
      const share = isJump ? 0 : (rise - fall) / (rise + fall) / 2;
      found.maxima.push([across(top, share), y.at(top) + share * (rise - fall) / 4]);
      top = -1;
    }
  }
  const exact = summariesOf(graph).map((text) => seriesOf(recording, text));
  if (!exact.length || exact.some((series) => !series || series.problem)) return found;
  const [highest, lowest, period, area] = exact.map((series) => series!.values[cursor] ?? NaN);
  return { ...found, highest: highest * y.factor, lowest: lowest * y.factor, period, area: area * y.factor };
}
