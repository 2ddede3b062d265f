/** A tight belt round wheel A, at the origin, and wheel B, on the x axis. Lengths are in metres, with y up. */

export type Point = [x: number, y: number];

export interface Drive {
  radii: [number, number];
  apart: number;
  crossed: boolean;
}

export interface Piece {
  length: number;
  /** The point that share of the way along. */
  at(share: number): Point;
}

export interface Belt {
  /** Round A, along to B, round B, and back: the way it runs when A turns counter-clockwise. */
  pieces: [Piece, Piece, Piece, Piece];
  length: number;
  /** From the x axis to A's upper tangent point. */
  phi: number;
}

/** A place on the belt. It is kept as a share of one piece, so that it moves smoothly as the wheels change. */
export interface Spot {
  piece: number;
  share: number;
}

export function onCircle(centre: number, radius: number, angle: number): Point {
  return [centre + radius * Math.cos(angle), radius * Math.sin(angle)];
}

function arc(centre: number, radius: number, from: number, turn: number): Piece {
  return { length: radius * Math.abs(turn), at: (share) => onCircle(centre, radius, from + share * turn) };
}

function span([x0, y0]: Point, [x1, y1]: Point): Piece {
  return { length: Math.hypot(x1 - x0, y1 - y0), at: (share) => [x0 + share * (x1 - x0), y0 + share * (y1 - y0)] };
}

/**
 * The line x cos φ + y sin φ = a touches A. Its distance from B's centre is a − d cos φ, which must be b for an open
 * belt, and −b for a crossed one, whose wheels lie on opposite sides of it. No case needs a slope, or a division by
 * a − b.
 */
export function beltOf({ radii: [a, b], apart, crossed }: Drive): Belt {
  const phi = Math.acos(Math.min(1, (crossed ? a + b : a - b) / apart)); // touching wheels may round to above 1
  const first = arc(0, a, phi, 2 * (Math.PI - phi));
  const second = crossed ? arc(apart, b, Math.PI - phi, -2 * (Math.PI - phi)) : arc(apart, b, -phi, 2 * phi);
  const pieces: Belt["pieces"] = [first, span(first.at(1), second.at(0)), second, span(second.at(1), first.at(0))];
  return { pieces, phi, length: pieces.reduce((total, piece) => total + piece.length, 0) };
}

/** Each wheel's rate of turning, counter-clockwise, when the belt runs at this speed. */
export function spins({ radii: [a, b], crossed }: Drive, speed: number): [number, number] {
  return [speed / a, (crossed ? -speed : speed) / b];
}

export function distanceTo({ pieces }: Belt, { piece, share }: Spot): number {
  return pieces.slice(0, piece).reduce((total, each) => total + each.length, share * pieces[piece].length);
}

export function moved(belt: Belt, spot: Spot, distance: number): Spot {
  if (distance === 0) return spot;
  let left = ((distanceTo(belt, spot) + distance) % belt.length + belt.length) % belt.length;
  for (const [piece, { length }] of belt.pieces.entries()) {
    if (left < length) return { piece, share: left / length };
    left -= length;
  }
  return { piece: 0, share: 0 };
}
