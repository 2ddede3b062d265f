/** Edits that move a mechanism through its motion. The server finds the poses. */

import { mechanismWith, redrawn } from "../model/fastening.ts";
import type { Drawing } from "../model/moves.ts";
import type { Arrangement } from "../model/protocol.ts";
import type { Vec } from "../model/vectors.ts";
import { amend } from "./document.ts";
import { drawing, drawn, problems, settled } from "./engine.ts";
import { ask } from "./link.ts";

/** It turns a body to an angle, or draws a point of it, in its axes and from its centre, towards another. */
export type Hand = { body: string; angle: number } | { body: string; at: Vec; to: Vec };

/** Null if the hand can move nothing. `last` is the answer before, in a drag. */
export function arrange({ scene: { extra: _, ...scene } }: Drawing, hand?: Hand, last?: Arrangement | null) {
  return ask<Arrangement | null>("arrange", { scene, hand, near: last?.poses });
}

/** Whether an edit of this body's pose should take others along. */
export const isArranged = (body: string) => !problems.value.length && !!mechanismWith(drawn.value, body);

/** Once the last edit is worked out, draws each body where its joints have brought it. */
export async function reassemble() {
  await settled();
  const now = drawing();
  if (problems.value.length || !Object.keys(now.stage.assembled).length) return;
  const found = await arrange(now);
  if (found && drawing().scene === now.scene) amend(redrawn(now, found));
}
