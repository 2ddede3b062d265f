/** Puts text near its point: clear of other text, of the panels and of arrows, and where it can be, of outlines. */

import { clamp } from "../../numbers.ts";
import {
  add,
  along,
  type Box,
  boxAround,
  distance,
  holds,
  sub,
  TAU,
  times,
  turned,
  type Vec,
} from "../model/vectors.ts";
import { clipped, padded } from "./clipping.ts";
import { type Figure, type Lettering, textSize } from "./figure.ts";

export interface Label extends Lettering {
  text: string;
  /** Stands for the text where there is no room for it. */
  short?: string;
  at: Vec;
  /** The way from `at` to where it would best be. Without one it would best be on the point. */
  side?: Vec;
  /** It is left out rather than put far away. */
  minor?: boolean;
  /** The points of others like it. It would be taken for one of theirs if it were nearer to that. */
  rivals?: Vec[];
}

const GAPS = [6, 16, 32, 52, 78, 110], MINOR_GAPS = [8, 16, 26, 38]; // pixels from a label to its point
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => eighths * TAU / 8);
const NEAR = 14; // pixels: a label this near to another arrow could be taken for that one's
const ASTRAY = 12; // the cost of a place that is nearer to a rival, as much as covering four points of an outline
const MAX_COVER = 0.14; // of the figure: labels that would cover more are shortened

const meets = (a: Box, b: Box) =>
  [0, 1].every((axis) => a.low[axis] < b.high[axis] + 2 && b.low[axis] < a.high[axis] + 2);

export class Labels {
  private waiting: Label[] = [];
  private taken: Box[] = [];
  private barred: [Vec, Vec][] = [];
  private inked: Vec[] = [];

  add(label: Label) {
    this.waiting.push(label);
  }

  keepClear(box: Box) {
    this.taken.push(box);
  }

  /** No label may cover this segment. */
  keepOff(start: Vec, end: Vec) {
    this.barred.push([start, end]);
  }

  /** A label may cover this segment, at a cost. */
  avoid(start: Vec, end: Vec) {
    const count = Math.min(Math.ceil(distance(start, end) / 9), 200) || 1;
    for (let k = 0; k <= count; k++) {
      const point = along(start, sub(end, start), k / count);
      if (!this.inked.length || distance(point, this.inked.at(-1)!) > 4) this.inked.push(point);
    }
  }

  write(figure: Figure) {
    const page = padded({ low: [0, 0], high: figure.size }, -3);
    const onPage = (at: Vec) => at.map((part, axis) => clamp(part, 0, figure.size[axis])) as unknown as Vec;
    // An arrow whose tip has just left the page keeps its label.
    const shown = this.waiting.filter(({ at, minor }) => distance(at, onPage(at)) <= (minor ? 0 : 60));
    const cover = shown.filter((label) => label.short).map((label) => textSize(label.text, label))
      .reduce((sum, [width, height]) => sum + width * height, 0);
    const isCrowded = cover > MAX_COVER * figure.size[0] * figure.size[1];
    for (const label of shown.sort((a, b) => +!!a.minor - +!!b.minor)) {
      const place = (text: string) => this.place({ ...label, text, at: onPage(label.at) }, page);
      const found = label.short ? !isCrowded && place(label.text) || place(label.short) : place(label.text);
      if (!found) continue;
      this.taken.push(found.box);
      if (found.gap > GAPS[0] && !label.minor) {
        figure.line([label.at, found.centre], { stroke: label.rim ?? "soft", alpha: 0.6 });
      }
      figure.text(found.centre, found.text, label);
    }
  }

  /** The cheapest free place for a label, if there is one. */
  private place(label: Label, page: Box) {
    const half = times(textSize(label.text, label), 0.5);
    const near = this.inked.filter((point) => distance(point, label.at) < 2 * half[0] + GAPS.at(-1)!);
    const inkCost = label.rim ? 0.1 : 3; // a plate may hide an outline, but bare text is hard to read over one
    let best, lowest = Infinity;
    for (const { centre, gap, cost } of candidates(label, half)) {
      if (cost >= lowest) continue;
      const box = boxAround([sub(centre, half), add(centre, half)]), margin = padded(box, 4);
      if (!holds(page, box.low) || !holds(page, box.high) || this.taken.some((other) => meets(box, other))) continue;
      if (this.barred.some((segment) => clipped(...segment, margin))) continue;
      const passing = this.barred.filter((segment) => clipped(...segment, padded(box, NEAR))).length;
      const isAstray = label.rivals?.some((rival) => distance(rival, centre) < distance(label.at, centre) - 1);
      const total = cost + (isAstray ? ASTRAY : 0) + 0.6 * Math.min(passing, 4) +
        inkCost * near.filter((point) => holds(margin, point)).length;
      if (total < lowest) [best, lowest] = [{ text: label.text, centre, gap, box }, total];
    }
    return best;
  }
}

function* candidates({ at, side, minor }: Label, half: Vec) {
  if (!side) yield { centre: at, gap: 0, cost: 0 };
  for (const gap of minor ? MINOR_GAPS : GAPS) {
    for (const [rank, angle] of TURNS.entries()) {
      const way = turned(side ?? [1, 0], angle), toRim = times(way, 1 / Math.max(...way.map(Math.abs)));
      yield {
        centre: add(along(at, way, gap), [toRim[0] * half[0], toRim[1] * half[1]]),
        gap,
        cost: gap / 8 + rank / 4,
      };
    }
  }
}
