/** Forces, velocities and accelerations as arrows: first as data, which the framing reads too, and then drawn. */

import type { Diagram, Impact } from "../model/protocol.ts";
import {
  add,
  along,
  cross,
  distance,
  dot,
  edges,
  left,
  length,
  polar,
  sub,
  times,
  unit,
  type Vec,
} from "../model/vectors.ts";
import { amount } from "../model/words.ts";
import { type Camera, flipped } from "./camera.ts";
import type { Figure } from "./figure.ts";
import { arrow, type Head, turn } from "./glyphs.ts";
import type { Labels } from "./labels.ts";
import type { Colour } from "./palette.ts";
import { TURN } from "./style.ts";

const FORCES: Record<string, [symbol: string, colour: Colour]> = {
  weight: ["W", "ink"],
  gravitation: ["G", "ink"],
  electric: ["Fe", "orange"],
  magnetic: ["Fm", "sky"],
  normal: ["N", "blue"],
  friction: ["f", "vermilion"],
  "rolling resistance": ["fr", "vermilion"],
  tension: ["T", "green"],
  compression: ["C", "green"],
  spring: ["S", "green"],
  applied: ["F", "orange"],
  motor: ["M", "orange"],
  drag: ["D", "sky"],
  lift: ["L", "sky"],
  "wave damping": ["Dw", "sky"],
  "added mass": ["A", "sky"],
  contents: ["C", "sky"],
  buoyancy: ["B", "blue"],
};
const APART = 8; // pixels between arrows that would lie on one another

export const colourOf = (role: string): Colour => FORCES[role]?.[1] ?? "purple";

/** What lies this far below a diagram's largest force is the solver's rounding. */
export function noiseOf({ forces }: Diagram): number {
  return 1e-9 * Math.max(1e-9, ...forces.map((each) => length(each.force)));
}

/** A symbol for each force. Those that would share one, and are not zero, are numbered. */
export function symbolsOf(diagram: Diagram): string[] {
  const noise = noiseOf(diagram), plain = diagram.forces.map(({ role }) => FORCES[role]?.[0] ?? "R");
  const acting = diagram.forces.map(({ force, torque }, k) => length(force) + Math.abs(torque) > noise && plain[k]);
  return plain.map((symbol, k) => {
    const count = (end?: number) => acting.slice(0, end).filter((other) => other === symbol).length;
    return acting[k] && count() > 1 ? symbol + String(count(k + 1)).replace(/\d/g, (d) => "₀₁₂₃₄₅₆₇₈₉"[+d]) : symbol;
  });
}

export interface Arrow {
  /** Its point in the world. */
  at: Vec;
  /** From its tail to its tip on the screen. A couple has none. */
  pixels: Vec;
  /** A sketch has no label. */
  symbol?: string;
  value?: string;
  colour: Colour;
  head: Head;
  /** A couple is an arc about its point. The lever is how far, in metres, it would shift its own force. */
  couple?: { sense: number; radius: number; lever: number };
  components?: { pixels: Vec; value: string }[];
}

/** With the angle of some axes, each force also has its components along them. */
export function forceArrows(diagram: Diagram, pixelsPerNewton: number, axes?: number): Arrow[] {
  const noise = noiseOf(diagram), symbols = symbolsOf(diagram), arrows: Arrow[] = [];
  const onScreen = (force: Vec) => times(flipped(force), pixelsPerNewton);
  let couples = 0;
  diagram.forces.forEach(({ role, point, force, torque, unique }, k) => {
    const common = { at: point, colour: colourOf(role), head: "solid" } as const, star = unique ? "" : " *";
    const isVisible = length(force) > noise && length(onScreen(force)) > 0.01;
    if (isVisible) {
      const parts = (axes === undefined ? [] : [polar(1, axes), left(polar(1, axes))])
        .map((axis) => times(axis, dot(axis, force)))
        .map((part) => ({ pixels: onScreen(part), value: amount(length(part), "N") }));
      const components = parts.every(({ pixels }) => length(pixels) >= 3) ? parts : [];
      const value = amount(length(force), "N") + star;
      arrows.push({ ...common, pixels: onScreen(force), symbol: symbols[k], value, components });
    }
    if (Math.abs(torque) > noise) {
      const lever = isVisible ? Math.abs(torque) / length(force) : Infinity;
      arrows.push({
        ...{ ...common, pixels: [0, 0], symbol: isVisible ? `τ(${symbols[k]})` : symbols[k] },
        value: amount(Math.abs(torque), "N*m") + star,
        couple: { sense: torque, radius: TURN.radius + 9 * couples++, lever },
      });
    }
  });
  return arrows;
}

/** The impulses of an impact, of which the largest is so many pixels long. */
export function impulseArrows(impacts: Impact[], longest: number): Arrow[] {
  const scale = longest / Math.max(...impacts.map(({ impulse }) => length(impulse)));
  return impacts.filter(({ impulse }) => scale * length(impulse) > 1).map(({ point, impulse }) => ({
    ...{ at: point, pixels: times(flipped(impulse), scale), colour: "purple", head: "double" },
    ...{ symbol: "J", value: amount(length(impulse), "N*s", 4) },
  }));
}

/** The offsets on the screen, from its point, that an arrow spans. */
export function reachOf({ pixels, couple, components = [] }: Arrow): Vec[] {
  if (couple) return [1, -1].map((side) => [side * couple.radius, side * couple.radius]);
  return [[0, 0], pixels, ...components.map((each) => each.pixels)];
}

type Segment = [Vec, Vec];

/** Whether more than a few pixels of one segment lie along another. */
function covers([start, end]: Segment, other: Segment): boolean {
  const way = unit(sub(end, start)), [from, to] = other.map((point) => dot(sub(point, start), way));
  const near = Math.max(Math.min(from, to), 0), far = Math.min(Math.max(from, to), distance(start, end));
  const offset = (at: number) =>
    cross(way, sub(along(other[0], sub(other[1], other[0]), (at - from) / (to - from)), start));
  return far - near > APART && Math.max(Math.abs(offset(near)), Math.abs(offset(far))) < 0.7 * APART;
}

/** An arrow that would lie on an earlier one is drawn beside it, and a dot and a tick mark its true point. */
export function drawArrows(figure: Figure, labels: Labels, camera: Camera, arrows: Arrow[]) {
  const drawn: Segment[] = [];
  for (const each of arrows) {
    const { pixels, symbol, colour, head, couple } = each, at = camera.toScreen(each.at);
    const label = { text: `${symbol} = ${each.value}`, short: symbol, rim: colour, bold: head === "solid" };
    if (couple) {
      if (couple.lever * camera.scale < APART) continue; // too small to see: the table has it
      edges(turn(figure, at, couple.sense, colour, couple.radius), false).forEach((edge) => labels.keepOff(...edge));
      labels.add({ ...label, at: along(at, [0, -1], couple.radius), side: [0, -1] });
      continue;
    }
    const places = [0, 1, -1, 2, -2, 3, -3].map((count) => along(at, left(unit(pixels)), count * APART))
      .map((tail): Segment => [tail, add(tail, pixels)]);
    const [tail, tip] = places.find((place) => !drawn.some((other) => covers(other, place))) ?? places[0];
    drawn.push([tail, tip]);
    if (length(pixels) > 1) arrow(figure, [tail, tip], colour, head);
    if (distance(at, tail)) figure.line([at, tail], { stroke: colour });
    if (head === "solid") figure.circle(at, 2.6, { fill: colour });
    labels.keepOff(tail, tip);
    if (symbol) labels.add({ ...label, at: tip, side: unit(pixels) });
    drawComponents(figure, labels, each, tail);
  }
}

function drawComponents(figure: Figure, labels: Labels, { pixels, colour, components = [] }: Arrow, tail: Vec) {
  for (const part of components.filter((each) => length(each.pixels) >= 6)) {
    const end = add(tail, part.pixels);
    figure.line([end, add(tail, pixels)], { stroke: colour, dash: [1, 4], alpha: 0.6 });
    arrow(figure, [tail, end], colour, "solid", { width: 1.4, dash: [4, 4], alpha: 0.65 }, 9);
    labels.keepOff(tail, end);
    labels.add({ text: part.value, at: end, side: unit(part.pixels), size: 11, colour: "soft", minor: true });
  }
}
