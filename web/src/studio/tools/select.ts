/** The arrow: it selects, moves, works the handles, and pulls bodies during a run. */

import { references } from "../model/declared.ts";
import { getIn, groupOf } from "../model/scene.ts";
import { instrumentIndex } from "../model/sheet.ts";
import * as v from "../model/vectors.ts";
import { mayMove } from "../state/commands.ts";
import { scene, select, selectedBodies, selection, sheet } from "../state/document.ts";
import { stage } from "../state/engine.ts";
import { playing } from "../state/player.ts";
import { camera, poses } from "../state/viewport.ts";
import { arrow } from "../view/glyphs.ts";
import { noteBox } from "../view/instruments.ts";
import type { Scenery } from "../view/marks.ts";
import { arranging, boxing, type Drag, editing, moving, panning, pulling } from "./drags.ts";
import { isFree } from "./ends.ts";
import { type Handle, handles } from "./handles.ts";
import { bodiesAt, instrumentPoints, screenLine, thingsAt } from "./hits.ts";
import type { Gesture, Pointer, Tool } from "./tool.ts";

const DOUBLE_CLICK = 350; // ms

/** Everything that elements join to a body. */
function mechanismOf(body: string): string[] {
  const found = new Set([body]);
  for (const name of found) {
    for (const element of Object.keys(scene.value.elements ?? {})) {
      const ends = references(scene.value, element).map(({ value }) => value);
      if (ends.includes(name)) [element, ...ends].forEach((each) => found.add(each));
    }
  }
  return [...found];
}

/** A handle leaves the inner two thirds of its body for moving that, however small the body is beside a finger. */
function handleAt({ screen, reach }: Pointer): Handle | undefined {
  const { toScreen } = camera.value, [body, ...others] = selectedBodies.value;
  const handle = v.least(handles(), ({ at }) => v.distance(toScreen(at), screen), reach * 0.9);
  if (!handle || !body || others.length) return handle;
  const centre = toScreen(poses.value.centre(body)), spoke = v.sub(toScreen(handle.at), centre);
  const outwards = v.dot(v.sub(screen, centre), v.unit(spoke));
  return outwards > Math.max(v.length(spoke) * 2 / 3, reach / 2) ? handle : undefined;
}

const isMovable = (id: string) =>
  isGround(id) ||
  groupOf(scene.value, id) === "bodies" ||
  (instrumentIndex(id) >= 0 && sheet.value.instruments[instrumentIndex(id)].points.some(({ body }) => !body));
/** Ground and pools fill so much of the view that a drag on one is a box, unless it is selected. */
const isGround = (id: string) =>
  stage.value.marks.some((mark) =>
    mark.owner === id && (mark.mark === "Ground" || mark.mark === "Outline" && !mark.body)
  );

/** What a press would do if it moved. It is settled at the press, as a running body will have gone by then. */
function dragFrom(press: Pointer): () => Drag | undefined {
  const handle = handleAt(press),
    things = [...thingsAt(press), ...bodiesAt(press.world, press.reach / 2)].filter(isMovable),
    body = bodiesAt(press.world, press.reach).find(isFree);
  if (handle) {
    const edit = () => editing(handle.drag, selectedBodies.value.length === 1 ? selectedBodies.value : []);
    return handle.hand && !press.alone ? () => arranging(handle.hand!, edit) : edit;
  }
  const held = things.find((id) => selection.value.includes(id) && !isGround(id)) ??
    things.find((id) => !isGround(id) || selection.value.includes(id));
  if (playing.value && !(held && instrumentIndex(held) >= 0)) {
    const at = poses.value.local(body, press.world);
    return () => body ? pulling(press, body, at) : panning(press);
  }
  if (!held) return () => boxing(press);
  return () => {
    if (!selection.value.includes(held)) select(press.shift ? [...selection.value, held] : [held]);
    return selection.value.every((id) => instrumentIndex(id) >= 0) || mayMove() ? moving(press, held) : undefined;
  };
}

function arrowGesture(): Gesture {
  let pending: (() => Drag | undefined) | undefined, drag: Drag | undefined, things: string[] = [];
  let lastClick = { time: -Infinity, at: v.ZERO }, cursor = "default";
  return {
    hint: () => "",
    down: (pointer) => [pending, things] = [dragFrom(pointer), thingsAt(pointer)],
    move(pointer, dragging) {
      if (dragging && pending) [drag, pending] = [pending(), undefined];
      if (drag) return drag.move(pointer);
      cursor = handleAt(pointer)
        ? "crosshair"
        : thingsAt(pointer).some((id) => !isGround(id))
        ? playing.value ? "grab" : "pointer"
        : "default";
    },
    up({ shift, screen, reach }, dragged) {
      drag?.end?.();
      drag = pending = undefined;
      if (dragged) return;
      const [top] = things, chosen = selection.value, isAgain = v.distance(screen, lastClick.at) < reach;
      const body = things.find((id) => groupOf(scene.value, id) === "bodies");
      if (shift) select(chosen.includes(top) ? chosen.filter((id) => id !== top) : top ? [...chosen, top] : chosen);
      else if (isAgain && body && performance.now() - lastClick.time < DOUBLE_CLICK) select(mechanismOf(body));
      else {select(
          top ? [things[isAgain && chosen.length === 1 ? (things.indexOf(chosen[0]) + 1) % things.length : 0]] : [],
        );}
      lastClick = { time: performance.now(), at: screen };
    },
    cancel: () => drag?.cancel?.(),
    cursor: () => cursor,
    draw(scenery) {
      if (!drag) handles().forEach((handle) => drawHandle(scenery, handle));
      drag?.draw?.(scenery);
    },
  };
}

function drawHandle({ figure, camera }: Scenery, { at, turns }: Handle) {
  const point = camera.toScreen(at), paint = { fill: "card", stroke: "accent", width: 1.6 } as const;
  if (!turns) return figure.box({ low: v.add(point, [-4, -4]), high: v.add(point, [4, 4]) }, paint);
  figure.circle(point, 9, paint);
  arrow(figure, v.arc(point, 4.5, 0.3, 4.2, 0.4), "accent", "solid", { width: 1.4 }, 4);
}

export function drawSelection({ figure }: Scenery) {
  if (!selection.value.length) return;
  const chosen = new Set(selection.value), glow = { stroke: "accent", width: 7, alpha: 0.28 } as const;
  figure.lines(
    stage.value.marks.filter((mark) => chosen.has(mark.owner) && getIn(mark, ["role"]) !== "velocity").map(screenLine),
    glow,
  );
  for (const index of selection.value.map(instrumentIndex).filter((each) => each >= 0)) {
    const instrument = sheet.value.instruments[index], points = instrumentPoints(index);
    instrument.kind === "note" ? figure.box(noteBox(instrument, points[0]), glow) : figure.line(points, glow);
  }
}

export const selectTool: Tool = {
  name: "Select",
  group: "",
  about: "Select, move, turn and resize. During a run, pull a body.",
  key: "v",
  anyTime: true,
  begin: arrowGesture,
};

export const panTool: Tool = {
  name: "Pan",
  group: "",
  about: "Move the view. Two fingers or the right button do so with any tool.",
  key: "h",
  anyTime: true,
  begin() {
    let drag: Drag | undefined;
    return {
      hint: () => "Drag to move the view. Scroll or pinch to zoom.",
      down: (pointer) => drag = panning(pointer),
      move: (pointer, dragging) => dragging && drag?.move(pointer),
      cursor: () => "grab",
    };
  },
};
