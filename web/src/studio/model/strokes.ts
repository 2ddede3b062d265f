/** What a hand's stroke was meant to be. `pixel` is the length of one, in the stroke's own units. */

import {
  add,
  along,
  bearing,
  distance,
  distanceTo,
  least,
  length,
  signed,
  sub,
  times,
  unit,
  type Vec,
  ZERO,
} from "./vectors.ts";

const SPACING = 4; // pixels between the samples of a stroke
const STEADYING = 6; // times that each is averaged with its neighbours, to take out the hand's tremor
const ARM = 3; // samples to each side, between which a corner is measured
const CORNER = 1; // rad
const [NEAREST, FARTHEST, TURN] = [5, 25, 0.6]; // between a spline's points: in samples, and at most in radians

/** Douglas and Peucker's method: keep the point that is furthest from the chord, for as long as it is far. */
export function simplified(line: Vec[], tolerance: number): Vec[] {
  const chord = [line[0], line.at(-1)!], furthest = least(line.keys(), (k) => -distanceTo(chord, line[k]), -tolerance);
  if (furthest === undefined) return chord;
  return [
    ...simplified(line.slice(0, furthest + 1), tolerance).slice(0, -1),
    ...simplified(line.slice(furthest), tolerance),
  ];
}

/** Points at equal steps along a line, from end to end. */
function resampled(line: Vec[], spacing: number): Vec[] {
  const lengths = line.slice(1).map((point, k) => distance(line[k], point));
  const total = lengths.reduce((sum, each) => sum + each, 0), count = Math.max(Math.round(total / spacing), 1);
  const found = [line[0]];
  let gone = 0;
  lengths.forEach((length, k) => {
    while (found.length < count && found.length * total / count < gone + length) {
      found.push(along(line[k], unit(sub(line[k + 1], line[k])), found.length * total / count - gone));
    }
    gone += length;
  });
  return [...found, line.at(-1)!];
}

const turnAt = (before: Vec, at: Vec, after: Vec) =>
  Math.abs(signed(bearing(sub(after, at)) - bearing(sub(at, before))));

/** Whether a loop turns sharply anywhere but where the hand joined it up. */
export function hasCorner(path: Vec[], pixel: number): boolean {
  const line = resampled(path, SPACING * pixel).slice(ARM, -ARM);
  return line.slice(ARM, -ARM).some((at, k) => turnAt(line[k], at, line[k + 2 * ARM]) > CORNER);
}

/** A few points, closer together where it bends. A closed curve's last is its first. None, if it is too small. */
export function splinePoints(path: Vec[], pixel: number, closed: boolean): Vec[] {
  let line = resampled(closed ? [...path, path[0]] : path, SPACING * pixel);
  const last = line.length - 1;
  for (let round = 0; round < STEADYING; round++) {
    line = line.map((at, k, all) =>
      closed || k % last
        ? times(add(add(all[k ? k - 1 : last - 1], all[k < last ? k + 1 : 1]), times(at, 2)), 0.25)
        : at
    );
  }
  const kept = [0];
  let turn = 0;
  for (let k = 1; k <= last - NEAREST; k++) {
    turn += turnAt(line[k - 1], line[k], line[k + 1]);
    const gone = k - kept.at(-1)!;
    if (gone >= FARTHEST || (gone >= NEAREST && turn >= TURN)) [kept[kept.length], turn] = [k, 0];
  }
  return last < NEAREST || (closed && kept.length < 3) ? [] : [...kept, last].map((k) => line[k]);
}

/**
 * The slopes at its points of the open spline that the engine makes: its parameter runs along the chords, and at each
 * end one cubic serves for two stretches. Each row of the equations has three terms, so one sweep each way solves them.
 */
function slopesAt(points: Vec[]): Vec[] {
  const last = points.length - 1, chords = points.slice(1).map((end, k) => sub(end, points[k]));
  const steps = chords.map(length), ways = chords.map(unit);
  if (last === 1) return [ways[0], ways[0]];
  const mixed = (one: number, a: number, other: number, b: number) => along(times(ways[one], a), ways[other], b);
  /** The weights of an end's slope and of its neighbour's, and what they add up to. */
  function atEnd(outer: number, inner: number): [number, number, Vec] {
    const [near, far] = [steps[outer], steps[inner]], both = near + far;
    if (last === 2) return [1, 1, times(ways[outer], 2)]; // a parabola
    return [far, both, mixed(outer, (near + 2 * both) * far / both, inner, near ** 2 / both)];
  }
  const [first, final] = [atEnd(0, 1), atEnd(last - 1, last - 2)];
  const rows = [{ above: first[1] / first[0], sum: times(first[2], 1 / first[0]) }];
  for (let k = 1; k <= last; k++) {
    const [before, after] = [steps[k - 1], steps[k]];
    const [below, own, above, sum] = k < last
      ? [after, 2 * (before + after), before, mixed(k - 1, 3 * after, k, 3 * before)]
      : [final[1], final[0], 0, final[2]];
    const pivot = own - below * rows[k - 1].above;
    rows.push({ above: above / pivot, sum: times(along(sum, rows[k - 1].sum, -below), 1 / pivot) });
  }
  return rows.reduceRight<Vec[]>((slopes, { above, sum }) => [along(sum, slopes[0] ?? ZERO, -above), ...slopes], []);
}

/** The open spline through some points, as a line to sketch. A point that repeats the one before it is passed over. */
export function smoothed(through: Vec[]): Vec[] {
  const points = through.filter((point, k) => !k || distance(point, through[k - 1]));
  if (points.length < 2) return points;
  const slopes = slopesAt(points);
  const stretches = points.slice(1).flatMap((end, k) =>
    Array.from({ length: 24 }, (_, step) => {
      const t = step / 24, s = 1 - t, span = distance(points[k], end);
      const chord = add(times(points[k], s * s * (1 + 2 * t)), times(end, t * t * (1 + 2 * s)));
      return along(along(chord, slopes[k], span * t * s * s), slopes[k + 1], -span * t * t * s);
    })
  );
  return [...stretches, points.at(-1)!];
}
