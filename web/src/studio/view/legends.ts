/** The grid, and the panels in the corners of the stage: the key of scales and the energy bars. */

import { clamp, roundStep } from "../../numbers.ts";
import type { Energy } from "../model/protocol.ts";
import type { Sheet } from "../model/sheet.ts";
import { add, type Box, type Vec } from "../model/vectors.ts";
import { amount } from "../model/words.ts";
import type { Camera } from "./camera.ts";
import type { Figure } from "./figure.ts";
import { arrow } from "./glyphs.ts";
import type { Labels } from "./labels.ts";
import type { Colour } from "./palette.ts";
import { type Scales, usualLength } from "./scales.ts";

export function drawGrid(figure: Figure, camera: Camera) {
  const minor = camera.grid, every = String(minor.toExponential()).startsWith("5") ? 10 : 5;
  const low = camera.toWorld([0, camera.size[1]]), lines: Vec[][][] = [[], []];
  for (const axis of [0, 1]) {
    const first = Math.ceil(low[axis] / minor);
    for (let k = 0; k <= camera.size[axis] / camera.scale / minor; k++) {
      const at = Math.round(camera.toScreen([(first + k) * minor, (first + k) * minor])[axis]) + 0.5;
      lines[+((first + k) % every === 0)].push(
        axis ? [[0, at], [camera.size[0], at]] : [[at, 0], [at, camera.size[1]]],
      );
    }
  }
  figure.lines(lines[0], { stroke: "grid" });
  figure.lines(lines[1], { stroke: "major" });
}

const KEYS = [["forces", "N", "solid"], ["velocity", "m/s", "open"], ["acceleration", "m/s2", "double"]] as const;
const CELL = 122, ROW = 20, GAP = 8; // pixels
const ENERGY_ROWS = 8, ENERGY_WIDTH = 282;

/** Where the key of scales is, and the energy bars if they are shown. Neither moves during a run. */
export function panelsOf([width, height]: Vec, show: Sheet["show"]): { key: Box; energy?: Box } {
  const cells = 1 + KEYS.filter(([layer]) => show[layer]).length;
  const columns = clamp(Math.floor((width - 3 * GAP) / CELL), 1, cells), pitch = height < 480 ? 13 : 17;
  const key: Box = {
    low: [GAP, height - GAP - 4 - ROW * Math.ceil(cells / columns)],
    high: [2 * GAP + CELL * columns, height - GAP],
  };
  const energy: Box = {
    low: [Math.max(width - GAP - ENERGY_WIDTH, GAP), GAP],
    high: [width - GAP, GAP + 12 + pitch * ENERGY_ROWS],
  };
  return { key, energy: show.energy ? energy : undefined };
}

/** A bar of a round length, and an arrow for each layer that has a scale. */
export function drawScales(figure: Figure, labels: Labels, camera: Camera, show: Sheet["show"], scales: Scales) {
  const { key } = panelsOf(figure.size, show), columns = Math.floor((key.high[0] - key.low[0]) / CELL);
  const metres = roundStep(26 / camera.scale), bar = metres * camera.scale, shaft = usualLength(figure.size) / 2;
  const arrows = KEYS.flatMap(([layer, unit, head], k) =>
    show[layer] && scales[k] ? [{ head, text: amount(scales[k] / 2, unit) }] : []
  );
  const cell = (k: number): Vec => [2 * GAP + CELL * (k % columns), key.high[1] - 12 - ROW * Math.floor(k / columns)];
  const caption = ([x, y]: Vec, far: number, text: string) =>
    figure.text([x + far + 6, y], text, { anchor: "start", colour: "soft" });
  const plate: Box = {
    low: [GAP, cell(arrows.length)[1] - 12],
    high: [2 * GAP + CELL * Math.min(columns, 1 + arrows.length), key.high[1]],
  };
  figure.box(plate, { fill: "card", stroke: "major" });
  labels.keepClear(plate);
  const [x, y] = cell(0);
  figure.line([[x, y - 4], [x, y + 2], [x + bar, y + 2], [x + bar, y - 4]], { stroke: "soft", width: 1.4 });
  caption(cell(0), bar, amount(metres, "m"));
  arrows.forEach(({ head, text }, k) => {
    arrow(figure, [cell(k + 1), add(cell(k + 1), [shaft, 0])], "soft", head, { width: 1.8 }, 10);
    caption(cell(k + 1), shaft, text);
  });
}

/** Bars from a common zero, on a scale that holds the largest so far. */
export function drawEnergy(figure: Figure, labels: Labels, panel: Box, now: Energy, [low, high]: Vec) {
  const peak = Math.max(-low, high),
    grain = 10 ** (Math.floor(Math.log10(peak || 1)) - 3),
    noise = grain / 2,
    stored = storedIn(now);
  const rows: [string, number, Colour][] = [
    ["Moving", now.moving, "blue"],
    ["Turning", now.turning, "sky"],
    ["Height", now.gravity, "green"],
    ["Springs, other", stored, "orange"],
    ["Total", now.total, "ink"],
    [lossOf(now, noise), now.lost, "vermilion"],
    ["Put in", now.work, "purple"],
    ["Total + lost − in", now.total + now.lost - now.work, "soft"],
  ];
  const { low: [left, top], high: [right, bottom] } = panel, pitch = (bottom - top - 12) / rows.length;
  figure.box(panel, { fill: "card", stroke: "major", alpha: 0.95 });
  labels.keepClear(panel);
  const perJoule = (right - left - 192) / (high - low || 1), zero = left + 112 - low * perJoule;
  rows.forEach(([name, value, fill], k) => {
    const y = top + 6 + pitch * (k + 0.5), end = zero + perJoule * value;
    figure.text([left + 10, y], name, { anchor: "start", bold: name === "Total" });
    figure.box({ low: [zero, y - 0.3 * pitch], high: [end, y + 0.3 * pitch] }, { fill });
    figure.text([right - 10, y], amount(grain * Math.round(value / grain), "J", 6), { anchor: "end", colour: "soft" });
  });
  figure.line([[zero, top + 6], [zero, bottom - 6]], { stroke: "soft" });
}

/** The loss is named by its cause, if nearly all of it has one. */
function lossOf({ lost, causes }: Energy, noise: number): string {
  const [cause] = Object.entries(causes).find(([, share]) => lost > noise && share > 0.9 * lost) ?? [];
  return cause ? `Lost: ${cause}` : "Lost";
}

const storedIn = ({ total, moving, turning, gravity }: Energy) => total - moving - turning - gravity;

/** The range of the energy bars, widened to hold one more frame. */
export function widened(range: Vec, energy: Energy | null): Vec {
  if (!energy) return range;
  const { causes: _, ...bars } = energy, values = [...Object.values(bars), storedIn(energy)];
  return [Math.min(...range, ...values), Math.max(...range, ...values)];
}
