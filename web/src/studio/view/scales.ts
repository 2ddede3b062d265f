/** How long the arrows of forces, velocities and accelerations are drawn. */

import { clamp, tidy } from "../../numbers.ts";
import type { Snapshot } from "../model/protocol.ts";
import { length, type Vec } from "../model/vectors.ts";

/** The force, speed and acceleration that an arrow of the usual length stands for. */
export type Scales = readonly [number, number, number];
export const NO_SCALES: Scales = [0, 0, 0];

/** The usual length of an arrow, in pixels. It is shorter on a small stage. */
export const usualLength = (size: Vec) => clamp(0.19 * Math.min(...size), 30, 100);

function roundAbove(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return tidy(decade * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((each) => each * decade >= value) ?? 10));
}

/**
 * The scales after one more frame. They grow at once and seldom shrink, so a shorter arrow means a smaller force.
 * The force's does shrink after a peak that has left even the weights too short to see.
 */
export function grown(scales: Scales, { diagrams, motions }: Snapshot): Scales {
  const vectors = [
    diagrams.flatMap(({ forces }) => forces.map((each) => each.force)),
    ...[0, 1].map((k) => Object.values(motions).map((both) => both[k])),
  ];
  const next = vectors.map((list, k) => {
    const largest = Math.max(0, ...list.map(length));
    const lost = k === 0 && largest < scales[k] / 8 && diagrams.some(({ forces }) => forces[0]?.role === "weight");
    return lost || largest > Math.max(1.6 * scales[k], 1e-9) ? roundAbove(largest / 1.25) : scales[k];
  });
  return next.every((each, k) => each === scales[k]) ? scales : next as unknown as Scales;
}
