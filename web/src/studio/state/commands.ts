/** Edits that buttons, keys and fields share. */

import { batch } from "@preact/signals";
import { excerpt, pasted, placedBeside, planesLeft } from "../model/copying.ts";
import { catalogue, type Leaf, leaves } from "../model/declared.ts";
import { added, removed, substituted, withNames } from "../model/edits.ts";
import { joinedTo, redrawn } from "../model/fastening.ts";
import { withFrictionKept } from "../model/friction.ts";
import { type Drawing, type Move, moved, rotation, shift } from "../model/moves.ts";
import { namesIn } from "../model/names.ts";
import type { Stage } from "../model/protocol.ts";
import { backOnSupports } from "../model/refitting.ts";
import { riders } from "../model/resting.ts";
import { getIn, groupOf, isSpellable, isTaken, type Scene, setIn } from "../model/scene.ts";
import { type Graph, type Instrument, instrumentId } from "../model/sheet.ts";
import { boxAround, holds, middle, type Vec, ZERO } from "../model/vectors.ts";
import { arrange, isArranged } from "./arranging.ts";
import { commit, editSheet, pieces, scene, select, selectedBodies, selection, sheet, undo, work } from "./document.ts";
import { afterwards, drawing, drawn, inTurn } from "./engine.ts";
import { edit } from "./fields.ts";
import { notify } from "./notices.ts";
import { atStart, rewind } from "./player.ts";
import { isBuiltIn, learnNames } from "./reading.ts";
import { readAs } from "./transfers.ts";
import { camera, fit, poses } from "./viewport.ts";

export function addParameter() {
  commit(added(scene.value, "parameters", "k", { value: 1, min: 0, max: 2 })[0]);
}

/** Whatever used it keeps its value. */
export function removeParameter(name: string) {
  edit(async () => {
    await learnNames(scene.value);
    const declared = scene.value.parameters![name],
      text = String(declared instanceof Object ? declared.value : declared);
    const value = Number.isFinite(+text) && +text >= 0 ? text : `(${text})`;
    commit(substituted(setIn(scene.value, ["parameters", name], undefined), new Map([[name, value]])));
  });
}

/** Returns why not, if it cannot be done. */
export function rename(from: string, to: string): string | undefined {
  if (to === from) return;
  if (isTaken(scene.value, to)) return `"${to}" is taken; choose another name`;
  if (!isSpellable(to)) return "formulas could not spell this; use letters, digits and _, starting with a letter";
  const isInCurve = ({ field, value }: Leaf) => field.reads === "u" && namesIn(value).includes(from);
  if (to === "u" && [...leaves(catalogue.scene, scene.value)].some(isInCurve)) {
    return "a curve that reads this has a u of its own; choose another name";
  }
  edit(async () => {
    await learnNames(scene.value);
    if (groupOf(scene.value, from) === "tables" && await isBuiltIn(to)) {
      return notify(`${to} is a built-in function; choose another name for the table.`, { bad: true });
    }
    batch(() => {
      const chosen = selection.value;
      commit(withNames(scene.value, new Map([[from, to]])));
      select(chosen.map((id) => id === from ? to : id));
    });
  });
}

/** The selection, but for pieces that only the run has. */
const editable = () => selection.value.filter((id) => !pieces.value.includes(id));
export const canCopy = () => selectedBodies.value.some((id) => !pieces.value.includes(id));

/** Commits an edit that takes things away. Variables are out of sight, so it names those that go with them. */
export function commitRemoval(next: Scene, asked: readonly string[] = []) {
  const lost = Object.keys(scene.value.variables ?? {}).filter((name) => !groupOf(next, name) && !asked.includes(name));
  commit(next);
  if (!lost.length) return;
  notify(`The variables that read it have gone too: ${lost.join(", ")}.`, { action: ["Undo", () => inTurn(undo)] });
}

export const remove = (ids: readonly string[]) => commitRemoval(removed(scene.value, ids), ids);

export function removeSelection() {
  if (!editable().length) return;
  remove(editable());
  select([]);
}

export function selectAll() {
  select([
    ...Object.keys({ ...scene.value.bodies, ...scene.value.elements }),
    ...sheet.value.instruments.map((_, k) => instrumentId(k)),
  ]);
}

export const copied = (isCut = false) =>
  setIn(excerpt(scene.value, editable(), isCut), ["extra", "work"], work.value.id);

/** An endless wall cannot be copied, as the new one would bury the original. So it says when a copy has left one. */
function setBeside(now: Drawing, ids: readonly string[]): Scene {
  afterwards(({ stage }) => {
    const [wall] = planesLeft(now.stage, stage, ids);
    if (!wall) return;
    notify(`The copy does not reach ${wall}, which is endless. A fixed box makes a wall that can be copied with it.`);
  });
  return placedBeside(now, ids, camera.value.grid);
}

/** It lands beside its original, or in its old place if that has gone. */
function insert(part: Scene) {
  inTurn(async () => {
    await learnNames(part);
    rewind();
    const [next, ids] = pasted(scene.value, part, getIn(part, ["extra", "work"]) === work.value.id);
    const isBeside = ids.some((id) => groupOf(next, id) === "bodies" && !groupOf(part, id));
    commit(next);
    select(ids);
    if (isBeside) afterwards((now) => setBeside(now, ids));
  });
  inTurn(() => {
    const { toScreen, size } = camera.value;
    if (!selectedBodies.value.every((id) => holds({ low: ZERO, high: size }, toScreen(poses.value.centre(id))))) fit();
  });
}

export function paste(text: string) {
  readAs<Scene>("open_scene", new File([text], "The clipboard")).then(
    insert,
    () => notify("The clipboard holds no part of a scene."),
  );
}

export function duplicate() {
  if (canCopy()) insert(copied());
}

/** Says why, if things cannot be moved just now. */
export function mayMove(): boolean {
  if (!atStart.value) {
    notify("Things are placed at the start of the run. While it plays, you can pull them.", {
      action: ["Go to the start", rewind],
      holds: () => !atStart.value,
    });
  }
  return atStart.value;
}

/** Once the last edit is worked out, lays the `reshaped` bodies back, and what rested on them or on the `carried`. */
export function layBack(before: Stage, reshaped: readonly string[], carried: readonly string[] = []) {
  afterwards((after) => backOnSupports(before, after, reshaped, carried));
  afterwards((after) => withFrictionKept(before, after));
}

/** Moves the selection, with what lies on it. What has turned is then laid back on its supports. */
function moveSelection(move: Move) {
  const before = drawn.value, bodies = [...new Set(selectedBodies.value.flatMap((body) => joinedTo(drawing(), body)))];
  commit(moved(drawing(), [...selection.value, ...bodies, ...riders(before, bodies)], move));
  move.turn && bodies.length === 1 ? layBack(before, bodies) : layBack(before, [], bodies);
}

export function nudge(by: Vec) {
  inTurn(() => mayMove() && moveSelection(shift(scene.value, by)));
}

export function pivotOf(bodies: readonly string[]): Vec {
  const { low, high } = boxAround(bodies.map((name) => poses.value.centre(name)));
  return middle(low, high);
}

export function turnSelection(angle: number) {
  inTurn(async () => {
    const [body, ...others] = selectedBodies.value, now = drawing();
    if (!body || !mayMove()) return;
    const found = !others.length && isArranged(body) &&
      await arrange(now, { body, angle: poses.value.angle(body) + angle });
    found ? commit(redrawn(now, found)) : moveSelection(rotation(pivotOf(selectedBodies.value), angle));
  });
}

export function addInstrument(instrument: Instrument) {
  editSheet({ instruments: [...sheet.value.instruments, instrument] });
  select([instrumentId(sheet.value.instruments.length - 1)]);
}

export function addGraph(graph: Graph) {
  editSheet({ graphs: [...sheet.value.graphs, graph] });
}

export function editGraph(index: number, graph: Graph | undefined) {
  editSheet({ graphs: setIn(sheet.value.graphs, [index], graph) });
}

export const kindOf = (name: string): string =>
  groupOf(scene.value, name) === "elements"
    ? scene.value.elements![name].kind
    : getIn(scene.value, ["bodies", name, "shape", "kind"]) ?? (pieces.value.includes(name) ? "polygon" : "particle");
