/** What a drag with the arrow can do. */

import { references } from "../model/declared.ts";
import { snappedToSupport } from "../model/refitting.ts";
import { moved, shift } from "../model/moves.ts";
import { riders } from "../model/resting.ts";
import { getIn, groupOf } from "../model/scene.ts";
import { instrumentIndex } from "../model/sheet.ts";
import * as v from "../model/vectors.ts";
import { layBack } from "../state/commands.ts";
import { abandon, commit, select, selection, sheet } from "../state/document.ts";
import { drawing } from "../state/engine.ts";
import { perform } from "../state/player.ts";
import { camera, poses } from "../state/viewport.ts";
import type { Scenery } from "../view/marks.ts";
import { isFree } from "./ends.ts";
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
    end: () => last && !last.free && layBack(before, reshaped, carried),
    cancel: () => abandon(key),
    draw(scenery) {
      if (last?.snap) drawSnap(scenery, last.snap);
      if (last?.caption) caption(scenery, last.at, last.caption);
    },
  };
}

export function moving(press: Pointer, held: string): Drag {
  const now = drawing(), { scale } = camera.value, index = instrumentIndex(held), chosen = selection.value;
  const supports = chosen.filter((id) => groupOf(now.scene, id) === "bodies" && !isFree(id));
  const ids = [...chosen, ...riders(now.stage, supports)];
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
    return laid ? { scene: laid } : { scene: moved(now, ids, shift(now.scene, by)), snap: caught };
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
