/** Keyboard shortcuts, the clipboard, and files that are dropped on the page. */

import { getIn } from "../model/scene.ts";
import { DEGREE, times, type Vec } from "../model/vectors.ts";
import * as commands from "../state/commands.ts";
import { redo, select, selection, undo } from "../state/document.ts";
import { inTurn } from "../state/engine.ts";
import { isEditing } from "../state/fields.ts";
import { openFile } from "../state/importing.ts";
import { save } from "../state/keeping.ts";
import { reset, stepBy, toggle } from "../state/player.ts";
import { camera, fit, zoom } from "../state/viewport.ts";
import { selectTool } from "../tools/select.ts";
import { inHand, interrupt, tools } from "../tools/toolbox.ts";
import { dialog } from "./dialogs.tsx";
import { enter, steer } from "./pointers.ts";

const ARROWS: Record<string, Vec> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const WITH_CONTROL = { z: undo, Z: redo, y: redo, a: commands.selectAll, d: commands.duplicate };
const PLAIN = {
  ".": () => stepBy(1),
  ",": () => stepBy(-1),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
  "[": () => commands.turnSelection(15 * DEGREE),
  "]": () => commands.turnSelection(-15 * DEGREE),
  "{": () => commands.turnSelection(DEGREE),
  "}": () => commands.turnSelection(-DEGREE),
  "?": () => dialog.value = "Help",
  f: fit,
  Home: reset,
  Delete: commands.removeSelection,
  Backspace: commands.removeSelection,
};

const isIn = (selector: string) => !!document.activeElement?.closest(selector);
const isTyping = () => isIn(".entry, select, dialog");

function escape() {
  if (inHand.value.tool === selectTool) select([]);
  interrupt(selectTool);
}

function arrow(way: Vec, event: KeyboardEvent) {
  const by = times(way, event.shiftKey ? 5 : 1);
  if (inHand.value.tool !== selectTool) steer(by, event);
  else if (selection.value.length) commands.nudge(times(by, camera.value.grid));
  else camera.value = camera.value.moved([0, 0], [-40 * by[0], 40 * by[1]]);
}

function deedFor(event: KeyboardEvent): (() => unknown) | undefined {
  const { key } = event,
    isControl = event.ctrlKey || event.metaKey,
    isOnStage = isIn(".surface") || document.activeElement === document.body;
  if (isControl && key === "s") {
    return () => ((document.activeElement as HTMLElement).blur(), inTurn(() => void save()));
  }
  if (isControl && key === "o") return openFile;
  const isUndo = isControl && /^[zy]$/i.test(key) && !isIn("[data-dirty], dialog");
  if (isTyping() && !isUndo) return;
  if (isControl) {
    return key in WITH_CONTROL
      ? () => inTurn(getIn(WITH_CONTROL, [event.shiftKey ? key.toUpperCase() : key]) ?? (() => {}))
      : undefined;
  }
  if (key in ARROWS) return isOnStage ? () => arrow(ARROWS[key], event) : undefined;
  if (key === "Enter") return isOnStage ? () => enter(event) : undefined;
  if (key === " ") return isIn("button, summary, [type=checkbox]") ? undefined : () => inTurn(toggle);
  if (key === "Escape") return document.querySelector(":popover-open") ? undefined : escape;
  if (key === "Home" && isIn("[type=range]")) return;
  const tool = tools.value.find((each) => each.key === key), deed = tool ? () => interrupt(tool) : getIn(PLAIN, [key]);
  return deed && (() => (tool && document.querySelector<HTMLElement>(".surface")!.focus(), inTurn(deed, false)));
}

const finishTyping = () => document.querySelector<HTMLElement>("[data-dirty]")?.blur();

/** A finger need not take the focus from a field. What was typed there goes into the scene before the button acts. */
function finishTypingFirst(event: MouseEvent) {
  const button = (event.target as Element).closest<HTMLElement>("button, [type=checkbox]");
  if (!button || !event.isTrusted) return;
  finishTyping();
  if (!isEditing()) return;
  event.preventDefault();
  event.stopPropagation();
  inTurn(() => (button.blur(), button.click()));
}

export function listenToKeys() {
  addEventListener("click", finishTypingFirst, { capture: true });
  addEventListener("beforeunload", (event) => {
    if (isEditing()) event.preventDefault(); // it waits for the engine, and would be lost
    finishTyping();
  });
  addEventListener("keydown", (event) => {
    const deed = deedFor(event);
    if (deed) event.preventDefault(), deed();
  });
  // A button that has been clicked gives up the focus, so that Space still plays.
  addEventListener(
    "click",
    ({ detail }) =>
      detail && isIn("button, [type=checkbox]") && !isIn("dialog") && (document.activeElement as HTMLElement).blur(),
  );
  for (const type of ["copy", "cut"] as const) {
    document.addEventListener(type, (event) => {
      if (isTyping() || !commands.canCopy() || getSelection()?.toString()) return;
      event.preventDefault();
      event.clipboardData!.setData("text/plain", JSON.stringify(commands.copied(type === "cut")));
      if (type === "cut") commands.removeSelection();
    });
  }
  document.addEventListener(
    "paste",
    (event) => isTyping() || commands.paste(event.clipboardData!.getData("text/plain")),
  );
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer!.files;
    if (file) event.preventDefault(), openFile(file);
  });
}
