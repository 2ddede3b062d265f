import { clamp, tidy } from "../numbers.ts";
import { beltOf, type Drive, moved, spins, type Spot } from "./belt.ts";

export const APART = 15, LEAST_RADIUS = 0.5, MOST_RADIUS = 10, MOST_SPEED = 10;
const SETTLING = 0.05; // s, for a wheel to go most of the way to a new size

/** Moves a value towards its goal for `seconds`, and lands on it. */
export function eased(value: number, goal: number, seconds: number, settling = SETTLING): number {
  return Math.abs(goal - value) < 1e-3 ? goal : goal + (value - goal) * Math.exp(-seconds / settling);
}

export class Model {
  /** What the reader has asked for. The drive follows them, so that nothing jumps. */
  radii: [number, number] = [5, 2];
  speed = 5;
  drive: Drive = { radii: [5, 2], apart: APART, crossed: false };
  angles = [0, 0];
  dot: Spot = { piece: 1, share: 0.5 };

  get touching(): boolean {
    return tidy(this.radii[0] + this.radii[1]) >= APART;
  }

  /** A wheel grows until it touches the other. */
  setRadius(wheel: number, radius: number): void {
    const most = Math.min(MOST_RADIUS, APART - this.radii[1 - wheel]);
    this.radii[wheel] = tidy(clamp(Math.round(10 * radius) / 10, LEAST_RADIUS, most));
  }

  setSpeed(speed: number): void {
    this.speed = clamp(Math.round(10 * speed) / 10, -MOST_SPEED, MOST_SPEED);
  }

  advance(seconds: number, running: boolean): void {
    const { drive } = this;
    drive.radii = [eased(drive.radii[0], this.radii[0], seconds), eased(drive.radii[1], this.radii[1], seconds)];
    if (!running) return;
    this.angles = spins(drive, this.speed).map((spin, wheel) => (this.angles[wheel] + spin * seconds) % (2 * Math.PI));
    this.dot = moved(beltOf(drive), this.dot, this.speed * seconds);
  }
}
