/** The diagrams of axial force, shear force and bending moment along a bar, one above the other. */

import type { InternalForces } from "../model/protocol.ts";
import type { Vec } from "../model/vectors.ts";
import { amount } from "../model/words.ts";
import { Figure } from "./figure.ts";

const DIAGRAMS = [
  ["axial_force", "Axial force", "N", "green"],
  ["shear_force", "Shear force", "N", "blue"],
  ["bending_moment", "Bending moment", "N*m", "vermilion"],
] as const;
const MARGIN = 14, HEADING = 26, FOOT = 20; // pixels

/** `noise` is the force below which a value is only rounding error. */
export function drawBeam(forces: InternalForces, size: Vec, noise: number): Figure {
  const figure = new Figure(size), { position } = forces, [first, last] = [position[0], position.at(-1)!];
  const pitch = (size[1] - FOOT) / DIAGRAMS.length, right = size[0] - MARGIN;
  const across = (at: number) => MARGIN + (right - MARGIN) * (at - first) / (last - first);
  DIAGRAMS.forEach(([name, title, unit, colour], row) => {
    const least = noise * (unit === "N" ? 1 : last - first);
    const values = forces[name].map((value) => Math.abs(value) > least ? value : 0);
    const low = Math.min(0, ...values), high = Math.max(0, ...values), top = row * pitch + HEADING;
    const up = (value: number) => top + (pitch - HEADING - 4) * (high > low ? (high - value) / (high - low) : 0.5);
    const points = values.map((value, k): Vec => [across(position[k]), up(value)]);
    const zero: Vec[] = [[right, up(0)], [MARGIN, up(0)]], peak = values.indexOf(high >= -low ? high : low);
    figure.polygon([...points, ...zero], { fill: colour, alpha: 0.18 });
    figure.line(zero, { stroke: "soft" });
    figure.line(points, { stroke: colour, width: 2 });
    figure.text([MARGIN, top - 12], title, { anchor: "start", bold: true });
    if (high > low) figure.circle(points[peak], 3.5, { fill: colour });
    const where = high > low ? ` at ${amount(position[peak], "m", 3, 1e-5 * (last - first))}` : "";
    figure.text([right, top - 12], amount(values[peak], unit, 4) + where, { anchor: "end", colour: "soft" });
  });
  for (const [at, anchor] of [[first, "start"], [last, "end"]] as const) {
    figure.text([across(at), size[1] - FOOT / 2], amount(at, "m", 3, 1e-5 * (last - first)), {
      anchor,
      colour: "soft",
    });
  }
  return figure;
}
