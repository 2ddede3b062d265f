import type { Point } from "./belt.ts";
import { APART, eased, type Model } from "./model.ts";

/** Where the metres of the model fall among the pixels of the stage. */
export class View {
  width = 0;
  height = 0;
  scale = 1;
  #origin: Point = [0, 0];
  #reach: number[] = [];

  /** It has room for the wheels to grow a little, and holds still under the reader's finger. */
  fit(stage: Element, { radii: [a, b] }: Model, seconds: number, held: boolean): void {
    const goals = [Math.max(a, 5), Math.max(b, 3), Math.max(a, b, 5)];
    if (!held) this.#reach = goals.map((goal, k) => eased(this.#reach[k] ?? goal, goal, seconds, 0.12));
    const [left, right, up] = this.#reach;
    [this.width, this.height] = [stage.clientWidth, stage.clientHeight];
    this.scale = Math.min((this.width - 56) / (left + APART + right + 1), (this.height - 108) / (2 * up + 1));
    this.#origin = [this.width / 2 - this.scale * (APART + right - left) / 2, this.height / 2 - 18];
  }

  pixel([x, y]: Point): Point {
    return [this.#origin[0] + this.scale * x, this.#origin[1] - this.scale * y];
  }

  metres([x, y]: Point): Point {
    return [(x - this.#origin[0]) / this.scale, (this.#origin[1] - y) / this.scale];
  }

  /** Of the arrow for the speed. */
  get pixelsPerSpeed(): number {
    return 0.5 * this.scale;
  }
}
