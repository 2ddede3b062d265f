/** The tools that make bodies. */

import { batch } from "@preact/signals";
import { roundStep } from "../../numbers.ts";
import { catalogue, shapeKinds } from "../model/declared.ts";
import { added, thickened } from "../model/edits.ts";
import { angleValue, exact } from "../model/expressions.ts";
import { snappedToSupport } from "../model/refitting.ts";
import { withFrictionMet } from "../model/friction.ts";
import { type Drawing, exactly } from "../model/moves.ts";
import type { Data } from "../model/scene.ts";
import { united } from "../model/uniting.ts";
import * as v from "../model/vectors.ts";
import { amount, degrees, prose, titled } from "../model/words.ts";
import { commitRemoval } from "../state/commands.ts";
import { commit, scene, select } from "../state/document.ts";
import { afterwards, drawing } from "../state/engine.ts";
import { notify } from "../state/notices.ts";
import { camera } from "../state/viewport.ts";
import { curveTool } from "./curves.ts";
import { isFree } from "./ends.ts";
import { bodiesAt } from "./hits.ts";
import { outlineTools } from "./outlines.ts";
import { pointByPoint, type Recipe } from "./points.ts";
import { onGrid, snap, snapAngle, snapRadius } from "./snap.ts";
import { type Pointer, SKETCH, type Tool } from "./tool.ts";

const FRICTION = 0.5;
const ROUGHLY = 30; // pixels
/** A bar's length over its radius. It is so thin that a ladder's forces are a textbook's to five digits. */
const SLENDERNESS = 1e6;

/** With a pointer, it is laid on what is within reach, or else on what is within `farthest` pixels. */
export function addBody(name: string, fields: Data, pointer?: Pointer, farthest = pointer?.reach) {
  const isHeld = fields.fixed || fields.shape?.kind === "plane";
  const body = { ...fields, ...!isHeld && { mass: "1 kg" }, ...fields.shape && { friction: FRICTION } };
  const [next, given] = added(scene.value, "bodies", name, body);
  batch(() => {
    commit(thickened(next, isHeld ? [] : [given]));
    select([given]);
  });
  if (pointer && !pointer.free) {
    const laid = (now: Drawing, reach: number) => snappedToSupport(now, given, v.ZERO, reach / camera.value.scale);
    afterwards((now) => laid(now, pointer.reach) ?? laid(now, farthest!));
  }
  if (fields.shape) afterwards((now) => withFrictionMet(now, given));
}

/** A handy half-size at the present zoom. */
const handy = (pixels = 22) => roundStep(0.7 * pixels / camera.value.scale);
const centreAt = (pointer: Pointer) => snap(pointer, { centres: true }).at;
const metres = (value: number) => amount(value, "m", 4);

function round(name: string, shape: (radius: number) => Data, more: Data = {}): Recipe {
  const place = (position: v.Vec, radius: number, pointer: Pointer) =>
    addBody(name, { shape: shape(radius), position, ...more }, pointer);
  return {
    hints: ["Drag from the centre to the rim, or click for one of a handy size."],
    aim: (pointer, [centre]) =>
      centre
        ? { at: v.along(centre, v.unit(v.sub(pointer.world, centre)), snapRadius(centre, pointer)) }
        : snap(pointer),
    sketch({ figure, camera }, [centre, rim]) {
      figure.circle(camera.toScreen(centre), v.distance(centre, rim) * camera.scale, SKETCH);
      return `r = ${metres(v.distance(centre, rim))}`;
    },
    make: ([centre], pointer) => place(centre, snapRadius(centre, pointer), pointer),
    stamp: (pointer) => place(snap(pointer).at, handy(name === "ball" ? 22 : 40), pointer),
  };
}

function boxed(name: string, kind: string, aspect: number): Recipe {
  return {
    hints: ["Drag from corner to corner, or click for one of a handy size."],
    aim: (pointer) => snap(pointer),
    sketch({ figure, camera }, points) {
      const [start, end] = points.map(camera.toScreen), [a, b] = v.times(v.sub(end, start), 0.5);
      const oval = v.arc(v.ZERO, 1, 0, 2 * Math.PI).map(([x, y]) => v.add(v.middle(start, end), [a * x, b * y]));
      kind === "box" ? figure.box(v.boxAround([start, end]), SKETCH) : figure.line(oval, SKETCH);
      return v.sub(points[1], points[0]).map((side) => metres(Math.abs(side))).join(" × ");
    },
    make([start, end], pointer) {
      const [width, height] = v.sub(end, start).map((side) => exact(Math.abs(side)) || camera.value.grid);
      addBody(name, { shape: { kind, width, height }, position: exactly(v.middle(start, end)) }, pointer);
    },
    stamp(pointer) {
      const shape = { kind, width: exact(2 * aspect * handy()), height: 2 * handy() };
      // A click says only roughly where, so it is laid on a surface from further off.
      addBody(name, { shape, position: centreAt(pointer) }, pointer, ROUGHLY);
    },
  };
}

/** It rises, dwells, falls and dwells, under a flat follower. */
const cam = (radius: number) => ({
  kind: "cam",
  base_radius: radius,
  lift: `${roundStep(radius / 4)} m * (cycloidal(u / 120 deg) - cycloidal((u - 180 deg) / 120 deg))`,
});

const bar: Recipe = {
  hints: ["Drag from end to end, or click one end.", "Click the other end."],
  sketch({ figure, camera }, [start, end]) {
    figure.line([start, end].map(camera.toScreen), { ...SKETCH, width: 6, alpha: 0.35 });
    return `${metres(v.distance(start, end))} at ${degrees(v.bearing(v.sub(end, start)), 4)}`;
  },
  // A bar from one support to another is a ladder, and is laid on them. Any other is a link, and stays as it is drawn.
  make: ([start, end], pointer) =>
    addBody("bar", {
      shape: {
        kind: "capsule",
        length: exact(v.distance(start, end)),
        radius: roundStep(v.distance(start, end) / SLENDERNESS),
      },
      position: exactly(v.middle(start, end)),
      angle: angleValue(v.bearing(v.sub(end, start))),
    }, [start, end].every((point) => bodiesAt(point).some((body) => !isFree(body))) ? pointer : undefined),
};

/** Solid lies below, whichever way it is dragged; beside an upright wall, it lies away from the middle of the view. */
function groundAngle([start, end]: v.Vec[]): number {
  const slope = v.signed(2 * v.bearing(v.sub(end, start))) / 2;
  return Math.abs(Math.cos(slope)) > 1e-9 ? slope : Math.PI / 2 * (start[0] > camera.value.centre[0] ? 1 : -1);
}

const ground: Recipe = {
  hints: ["Click for a level floor, or drag along a slope or a wall."],
  aim: (pointer, [start]) =>
    start
      ? {
        at: v.add(
          start,
          v.polar(onGrid(v.distance(start, pointer.world)), snapAngle(v.bearing(v.sub(pointer.world, start)), pointer)),
        ),
      }
      : snap(pointer),
  sketch({ figure, camera }, points) {
    figure.line(camera.across(points[0], v.polar(1, groundAngle(points))).map(camera.toScreen), SKETCH);
    return degrees(groundAngle(points), 4);
  },
  make(points) {
    const angle = angleValue(groundAngle(points));
    addBody(angle ? /90 deg/.test(String(angle)) ? "wall" : "ramp" : "floor", {
      shape: { kind: "plane" },
      position: points[0],
      angle,
    });
  },
  stamp: (pointer) => addBody("floor", { shape: { kind: "plane" }, position: snap(pointer).at }),
};

const uniting: Recipe = {
  hints: ["Click the first of the two bodies.", "Click the body that is to become part of it."],
  aim: ({ world }) => ({ at: world }),
  make(points) {
    const isSolid = (name: string) =>
      drawing().stage.marks.some(({ mark, owner }) => owner === name && (mark === "Outline" || mark === "Disc"));
    const [kept] = bodiesAt(points[0]).filter(isSolid),
      lost = bodiesAt(points[1]).find((name) => isSolid(name) && name !== kept);
    if (!kept || !lost) {
      return notify("Click two different bodies that have outlines. A track or a particle can be welded on.");
    }
    commitRemoval(united(drawing(), kept, lost));
    select([kept]);
  },
};

function stamped(name: string, fields: Data): Recipe {
  return { hints: ["Click where it should be."], make: ([position]) => addBody(name, { ...fields, position }) };
}

function tool(name: string, about: string, recipe: Recipe, key?: string): Tool {
  const hints = recipe.stamp ? [recipe.hints[0], recipe.hints[0]] : recipe.hints;
  return { name, group: "Bodies", about, key, begin: (done) => pointByPoint({ ...recipe, hints }, done) };
}

/** A kind that has no gesture of its own is stamped as its example. */
export function shapeTools(): Tool[] {
  const circle = (radius: number) => ({ kind: "circle", radius });
  const own: Record<string, Tool[]> = {
    box: [tool("Box", "A rectangular block.", boxed("block", "box", 1), "b")],
    circle: [
      tool("Circle", "A disk, a ball or a wheel.", round("ball", circle), "c"),
      tool("Pulley", "A fixed, smooth wheel for a cable to run over.", round("pulley", circle, { fixed: true }), "u"),
    ],
    plane: [tool("Ground", "An endless floor, slope or wall.", ground, "g")],
    capsule: [tool("Bar", "A thin link, lever or ladder.", bar, "l")],
    polygon: outlineTools((fields) => addBody("shape", fields)),
    curve: [curveTool(addBody)],
    ellipse: [tool("Ellipse", "An oval, which rolls and rocks.", boxed("ellipse", "ellipse", 1.5))],
    cam: [tool("Cam", "A plate cam, shaped by its follower's lift.", round("cam", cam, { centre_of_mass: v.ZERO }))],
    ring: [
      tool(
        "Ring",
        "A hoop, or a round track.",
        round("ring", (radius) => ({ kind: "ring", radius, inner_radius: exact(0.85 * radius) })),
      ),
    ],
  };
  own.compound = [{ ...tool("Unite", "Makes one rigid body of two.", uniting), group: "Joints" }];
  const others = Object.entries(shapeKinds()).filter(([kind]) => !(kind in own)).map(([kind, { about }]) =>
    tool(titled(kind), prose(about), stamped(kind, { shape: { kind, ...catalogue.examples[kind] } }))
  );
  return [
    ...Object.values(own).flat(),
    ...others,
    tool("Particle", "A point mass, which touches nothing.", stamped("particle", {})),
    tool("Charge", "A charged particle. The fields are under World.", stamped("charge", { charge: "10 uC" })),
  ];
}
