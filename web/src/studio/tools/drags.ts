/** What a drag with the arrow can do. */

import { elementsOn, references } from "../model/declared.ts";
import { isJoint, mechanismWith, redrawn, withJointsFastened } from "../model/fastening.ts";
import type { Arrangement } from "../model/protocol.ts";
import { shiftToSupport, snappedToSupport } from "../model/refitting.ts";
import { moved, shift } from "../model/moves.ts";
import { riders } from "../model/resting.ts";
import { getIn, groupOf } from "../model/scene.ts";
import { instrumentIndex } from "../model/sheet.ts";
import * as v from "../model/vectors.ts";
import { arrange, type Hand, isArranged, reassemble } from "../state/arranging.ts";
import { layBack } from "../state/commands.ts";
import { abandon, commit, select, selection, sheet } from "../state/document.ts";
import { drawing, inTurn } from "../state/engine.ts";
import { notify } from "../state/notices.ts";
import { perform } from "../state/player.ts";
import { camera, poses } from "../state/viewport.ts";
import type { Scenery } from "../view/marks.ts";
import { isFree, radiusOf } from "./ends.ts";
import { type Handle } from "./handles.ts";
import { thingsIn } from "./hits.ts";
import { caption } from "./points.ts";
import { drawSnap, type Snap, snap } from "./snap.ts";
import type { Pointer } from "./tool.ts";

/** What a press has become, once it has moved. */
export interface Drag {
  move(pointer: Pointer): void;
  end?(): void;
  cancel?(): void;
  draw?(scenery: Scenery): void;
}

/** At its end, unless snapping is off, the `reshaped` bodies and what rested on them or on the `carried` are laid back. */
export function editing(edit: Handle["drag"], reshaped: readonly string[] = [], carried: readonly string[] = []): Drag {
  const key = {}, before = drawing().stage;
  let last: ReturnType<Handle["drag"]> & { at: v.Vec; free: boolean } | undefined;
  return {
    move: (pointer) => commit((last = { ...edit(pointer), at: pointer.world, free: pointer.free }).scene, key),
    end() {
      if (last && !last.free) layBack(before, reshaped, carried);
      if (last) inTurn(reassemble);
    },
    cancel: () => abandon(key),
    draw(scenery) {
      if (last?.snap) drawSnap(scenery, last.snap);
      if (last?.caption) caption(scenery, last.at, last.caption);
    },
  };
}

/** Moves a mechanism through its motion. If its joints let nothing move, it is the drag `otherwise` instead. */
export function arranging(hand: (pointer: Pointer) => Hand, otherwise: () => Drag | undefined): Drag {
  const key = {}, before = drawing();
  let wanted: Pointer | undefined, last: Arrangement | null | undefined, other: Drag | undefined, isCancelled = false;
  // Only the latest pointer is asked about. A pose that is out of reach leaves the mechanism where it is.
  async function catchUp() {
    const pointer = wanted;
    wanted = undefined;
    if (!pointer) return;
    if (last !== null) {
      last = await arrange(before, hand(pointer), last).then((found) => found ?? last ?? null, () => last);
      if (isCancelled) return;
      if (last) commit(redrawn(before, last), key);
      if (last === null) other = otherwise();
    }
    other?.move(pointer);
  }
  return {
    move(pointer) {
      wanted = pointer;
      inTurn(catchUp, false);
    },
    end: () => inTurn(() => other?.end?.(), false),
    cancel() {
      [wanted, isCancelled] = [undefined, true];
      other ? other.cancel?.() : abandon(key);
    },
    draw: (scenery) => other?.draw?.(scenery),
  };
}

export function moving(press: Pointer, held: string): Drag {
  const mechanism = selection.value.length === 1 && !press.alone ? mechanismWith(drawing().stage, held) : undefined;
  if (!mechanism?.anchored) return carrying(press, held, mechanism?.bodies);
  const isLone = mechanism.bodies.length === 1, at = poses.value.local(held, press.world);
  // To turn a wheel on its axle would show nothing.
  const isOnAxle = isLone && !!radiusOf(held) && elementsOn(drawing().scene, held).some((name) => {
    const { at, axis } = getIn(drawing().stage.values.elements, [name]) ?? {};
    return isJoint(drawing().scene.elements![name]) && !axis && at && !v.distance(at, poses.value.centre(held));
  });
  if (isOnAxle || !isArranged(held)) return carrying(press, held);
  return arranging(({ world }) => ({ body: held, at, to: world }), () => {
    if (isLone) return carrying(press, held);
    notify("Its joints hold it in place. Double-click to move the whole mechanism, or hold Ctrl to move it alone.");
  });
}

/** Moves the selection, and the bodies that are `joined` to it. What is pinned to a fixed body follows that. */
function carrying(press: Pointer, held: string, joined: readonly string[] = []): Drag {
  const { scale } = camera.value, index = instrumentIndex(held), chosen = selection.value, { stage } = drawing();
  const supports = chosen.filter((id) => groupOf(drawing().scene, id) === "bodies" && !isFree(id));
  const isBase = chosen.length === 1 && supports.length === 1 && !press.alone;
  const now = { stage, scene: isBase ? withJointsFastened(drawing(), held) : drawing().scene };
  const ids = [...new Set([...chosen, ...joined, ...riders(now.stage, supports)])];
  const ignored = [
    ...ids,
    ...Object.keys(now.scene.elements ?? {}).filter((name) =>
      references(now.scene, name).some(({ value }) => ids.includes(value))
    ),
  ];
  // It is carried by its end if it was taken near one, so that a bar can be laid on a joint.
  const ends = getIn(now.stage.values.bodies, [held, "shape", "length"]) / 2;
  const grips = index >= 0
    ? [poses.value.spot(sheet.value.instruments[index].points[0])]
    : poses.value.points(held, ends ? [[-ends, 0], v.ZERO, [ends, 0]] : [v.ZERO]);
  const grip = v.least(grips, (each) => v.distance(each, press.world))!;
  const carry: Handle["drag"] = (pointer) => {
    const caught: Snap = snap({ ...pointer, world: v.add(grip, v.sub(pointer.world, press.world)) }, {
      ignored,
      centres: true,
    });
    const by = v.sub(caught.at, grip), maySnap = ids.length === 1 && !pointer.free && !caught.name;
    const laid = maySnap ? snappedToSupport(now, held, by, pointer.reach / scale) : undefined;
    const onto = joined.length > 1 && !pointer.free && shiftToSupport(stage, joined, by, pointer.reach / scale);
    return laid
      ? { scene: laid }
      : { scene: moved(now, ids, shift(now.scene, onto || by)), snap: onto ? undefined : caught };
  };
  return editing(carry, [], chosen.some(isFree) ? [] : supports);
}

export function pulling(press: Pointer, body: string, at: v.Vec): Drag {
  let to = press.world;
  const end = () => perform({ action: "release" });
  perform({ action: "grab", body, at: poses.value.spot({ body, at }) });
  return {
    move: ({ world }) => perform({ action: "pull", to: to = world }),
    end,
    cancel: end,
    draw({ figure, camera, poses }) {
      figure.line([poses.spot({ body, at }), to].map(camera.toScreen), { stroke: "accent", width: 2, dash: [2, 5] });
      figure.circle(camera.toScreen(to), 5, { fill: "accent" });
    },
  };
}

export function boxing(press: Pointer): Drag {
  const before = press.shift ? selection.value : [];
  let box = v.boxAround([press.screen]);
  return {
    move: ({ screen }) => box = v.boxAround([press.screen, screen]),
    end: () => select([...new Set([...before, ...thingsIn(box)])]),
    draw({ figure }) {
      figure.box(box, { fill: "accent", alpha: 0.08 });
      figure.box(box, { stroke: "accent" });
    },
  };
}

export function panning(press: Pointer): Drag {
  const start = camera.value;
  return { move: ({ screen }) => camera.value = start.moved(press.screen, screen) };
}
