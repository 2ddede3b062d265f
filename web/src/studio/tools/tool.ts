import type { Vec } from "../model/vectors.ts";
import type { Scenery } from "../view/marks.ts";

export interface Pointer {
  screen: Vec;
  world: Vec;
  /** How near counts as on something, in pixels: a finger is less exact than a mouse. */
  reach: number;
  shift: boolean;
  /** Snapping is off. */
  free: boolean;
  /** A body is to move without its mechanism. */
  alone: boolean;
}

/** One use of a tool, from its first press until it calls `done`. */
export interface Gesture {
  hint(): string;
  down?(pointer: Pointer): void;
  /** `dragging`: it is pressed, and has gone further than a click would. */
  move?(pointer: Pointer, dragging: boolean): void;
  up?(pointer: Pointer, dragged: boolean): void;
  /** Present while there is something that Enter would finish. */
  finisher?(): (() => void) | undefined;
  cancel?(): void;
  draw?(scenery: Scenery): void;
  cursor?(): string;
}

export interface Tool {
  name: string;
  group: string;
  about: string;
  key?: string;
  /** It works during a run too, and so does not go back to the start. */
  anyTime?: boolean;
  begin(done: () => void): Gesture;
}

export const SKETCH = { stroke: "accent", width: 2 } as const;
