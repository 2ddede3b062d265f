/** Keeps in step with the document what the editor derives from it. */

import { effect, untracked } from "@preact/signals";
import { withSwings } from "../model/instruments.ts";
import { amend, past, pieces, scene, work } from "./document.ts";
import { drawn, stage, stagedWork } from "./engine.ts";
import { online } from "./link.ts";
import { notice } from "./notices.ts";
import { playing } from "./player.ts";
import { learnNames } from "./reading.ts";

export function startEditing() {
  // This request goes out before the scene is loaded, so the names are known by the time that the stage is.
  effect(() => void (online.value && learnNames(scene.value).catch(() => {})));
  effect(() => {
    const { swings } = drawn.value;
    untracked(() => stagedWork.value === work.value.id && amend(withSwings(scene.value, swings)));
  });
  effect(() => {
    const written = drawn.value.values.bodies;
    pieces.value = Object.keys(stage.value.values.bodies).filter((name) => !Object.hasOwn(written, name));
  });
  // A notice is about the moment before the next edit, the next run or the next connection.
  const opening = notice.peek();
  effect(() => void (past.value, online.value, notice.value = null));
  notice.value = opening;
  effect(() => void (playing.value && notice.peek()?.bad && (notice.value = null)));
  effect(() => void (notice.value?.holds?.() === false && (notice.value = null)));
}
