/** Turns a mouse, fingers and the arrow keys into the gestures of the tool in hand, and into panning and zooming. */

import { add, distance, middle, times, type Vec } from "../model/vectors.ts";
import { inTurn } from "../state/engine.ts";
import { camera, joining, snapping } from "../state/viewport.ts";
import type { Gesture, Pointer } from "../tools/tool.ts";
import { inHand, interrupt, strokes, watchScene } from "../tools/toolbox.ts";

const REACH = { mouse: 11, touch: 20 }, SLOP = { mouse: 4, touch: 9 };

function pointerAt(
  screen: Vec,
  { shiftKey, altKey, ctrlKey, metaKey }: PointerEvent | KeyboardEvent,
  reach = REACH.mouse,
): Pointer {
  const free = altKey === snapping.value, alone = (ctrlKey || metaKey) === joining.value;
  return { screen, world: camera.value.toWorld(screen), reach, shift: shiftKey, free, alone };
}

function send(deed: (gesture: Gesture) => unknown, needsStage: boolean) {
  inTurn(() => (deed(inHand.value.gesture), strokes.value++), needsStage);
}

export function listen(stage: HTMLElement) {
  watchScene();
  const fingers = new Map<number, Vec>();
  /** The gesture that took the press. One that has begun since must not get the rest of it. */
  let pressed: Gesture | undefined;
  let press: { at: Vec; isDragging: boolean } | undefined;
  const placeOf = ({ clientX, clientY }: MouseEvent): Vec => {
    const { left, top } = stage.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const kindOf = (event: PointerEvent) => event.pointerType === "touch" ? "touch" : "mouse";
  const pointerOf = (event: PointerEvent) => pointerAt(placeOf(event), event, REACH[kindOf(event)]);

  stage.onpointerdown = (event) => {
    stage.focus({ focusVisible: false } as FocusOptions);
    stage.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, placeOf(event));
    cursor = undefined;
    if (press) send(() => interrupt(), false); // a second finger turns it into a pinch
    press = fingers.size === 1 && event.button === 0 ? { at: placeOf(event), isDragging: false } : undefined;
    const pointer = pointerOf(event);
    if (press) send((gesture) => (pressed = gesture).down?.(pointer), true);
  };
  stage.onpointermove = (event) => {
    const before = fingers.get(event.pointerId), now = placeOf(event), pointer = pointerOf(event);
    if (before) fingers.set(event.pointerId, now);
    if (before && !press) {
      const other = [...fingers.values()].find((each) => each !== now);
      const factor = other ? distance(now, other) / (distance(before, other) || 1) : 1;
      camera.value = camera.value.moved(
        other ? middle(before, other) : before,
        other ? middle(now, other) : now,
        factor || 1,
      );
      return;
    }
    const isDragging = !!press && (press.isDragging ||= distance(now, press.at) > SLOP[kindOf(event)]);
    send((gesture) => gesture.move?.(pointer, isDragging && gesture === pressed), false);
  };
  stage.onpointerup = stage.onpointercancel = (event) => {
    const ended = press, pointer = pointerOf(event);
    fingers.delete(event.pointerId);
    press = undefined;
    if (ended) {
      const lift = (gesture: Gesture) => gesture === pressed && gesture.up?.(pointer, ended.isDragging);
      send(event.type === "pointerup" ? lift : () => interrupt(), false);
    }
  };
  stage.oncontextmenu = (event) => event.preventDefault();
  stage.addEventListener("wheel", (event) => {
    event.preventDefault();
    const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0015; // a touchpad's pinch sets Ctrl
    camera.value = camera.value.moved(
      placeOf(event),
      placeOf(event),
      Math.exp(-Math.max(-0.5, Math.min(0.5, rate * event.deltaY))),
    );
  }, { passive: false });
}

/** Where the arrow keys have taken the tool, in the world. */
let cursor: Vec | undefined;
const keyed = (event: KeyboardEvent) => pointerAt(camera.value.toScreen(cursor!), event, 4);

export function steer(by: Vec, event: KeyboardEvent) {
  const { centre, grid } = camera.value;
  cursor = add(cursor ?? [Math.round(centre[0] / grid) * grid, Math.round(centre[1] / grid) * grid], times(by, grid));
  const pointer = { ...keyed(event), shift: false };
  send((gesture) => gesture.move?.(pointer, false), false);
}

export function enter(event: KeyboardEvent) {
  if (!cursor) return send((gesture) => gesture.finisher?.()?.(), true);
  const pointer = keyed(event);
  send((gesture) => (gesture.down?.(pointer), gesture.up?.(pointer, false)), true);
}
