/** The grips on what is selected, by which it is turned, resized and re-anchored. */

import { mounts } from "../model/declared.ts";
import { angleValue, exact } from "../model/expressions.ts";
import { asDrawn, asPlaced, isJoint, joinedTo, restretched, toLocal, toWorld } from "../model/fastening.ts";
import { withInstruments } from "../model/instruments.ts";
import { type Drawing, exactly, isRegion, moved, placeOf, rotation, SIDES } from "../model/moves.ts";
import { riders } from "../model/resting.ts";
import { type Data, getIn, groupOf, type Path, type Scene, setIn } from "../model/scene.ts";
import { instrumentIndex } from "../model/sheet.ts";
import * as v from "../model/vectors.ts";
import { amount, degrees } from "../model/words.ts";
import { type Hand, isArranged } from "../state/arranging.ts";
import { pivotOf } from "../state/commands.ts";
import { selectedBodies, selection, sheet } from "../state/document.ts";
import { drawing } from "../state/engine.ts";
import { atStart } from "../state/player.ts";
import { camera, poses } from "../state/viewport.ts";
import { writtenOn } from "./ends.ts";
import { spotAt } from "./measuring.ts";
import { onGrid, type Snap, snap, snapAngle, snapRadius } from "./snap.ts";
import type { Pointer } from "./tool.ts";

export interface Handle {
  at: v.Vec;
  turns?: boolean;
  /** What it does instead to a body of a mechanism. */
  hand?(pointer: Pointer): Hand;
  /** From the scene as it was when the handle was found. */
  drag(pointer: Pointer): { scene: Scene; snap?: Snap; caption?: string };
}

const ARM = 20; // pixels from a body to the handle that turns it
const MOST_VERTICES = 16, MOST_POINTS = 60;

export function handles(): Handle[] {
  const [id, ...others] = selection.value, now = drawing();
  if (id && !others.length && instrumentIndex(id) >= 0) return instrumentHandles(now, instrumentIndex(id));
  if (!id || !atStart.value) return [];
  if (others.length) return selectedBodies.value.length ? [turning(now, selectedBodies.value)] : [];
  if (groupOf(now.scene, id) === "elements") return elementHandles(now, id);
  return getIn(now.stage.values.bodies, [id, "shape"]) ? [...shapeHandles(now, id), turning(now, [id])] : [];
}

function turning(now: Drawing, bodies: readonly string[]): Handle {
  const { scale, centre } = camera.value, ids = selection.value, isOne = bodies.length === 1;
  const pivot = pivotOf(bodies),
    angle = isOne ? poses.value.angle(bodies[0]) : 0,
    [right, up] = [0, 1].map((k) => v.polar(1, angle + k * Math.PI / 2));
  const points = now.stage.marks.filter((mark) => bodies.includes(mark.owner)).flatMap((mark) =>
    mark.mark === "Disc"
      ? [v.along(poses.value.point(mark.centre), v.unit(v.add(up, right)), mark.radius)]
      : mark.mark === "Outline" || mark.mark === "Trace"
      ? poses.value.extent(mark)
      : []
  );
  const beyond = (way: v.Vec) =>
    v.times(way, Math.max(...points.map((point) => v.dot(v.sub(point, pivot), way))) + ARM / scale);
  const at = points.length // off a corner, where no arrow is likely to be
    ? v.add(pivot, v.add(beyond(up), beyond(right)))
    : v.along(pivot, right, (v.dot(v.sub(centre, pivot), right) < -20 / scale ? -7 : 7) * ARM / scale);
  const angleAt = (pointer: Pointer) =>
    snapAngle(angle + v.signed(v.bearing(v.sub(pointer.world, pivot)) - v.bearing(v.sub(at, pivot))), pointer);
  return {
    at,
    turns: true,
    hand: isOne && isArranged(bodies[0]) ? (pointer) => ({ body: bodies[0], angle: angleAt(pointer) }) : undefined,
    drag(pointer) {
      const to = angleAt(pointer), joined = pointer.alone ? [] : bodies.flatMap((body) => joinedTo(now, body));
      const carried = riders(now.stage, bodies.filter((name) => !now.stage.free.includes(name)));
      return {
        scene: moved(now, [...ids, ...joined, ...carried], rotation(pivot, to - angle)),
        caption: degrees(to, 4),
      };
    },
  };
}

function shapeHandles({ scene, stage }: Drawing, name: string): Handle[] {
  const shape = stage.values.bodies[name].shape, { origin, angle } = placeOf(stage, name), { grid } = camera.value;
  const world = (local: v.Vec) => v.add(origin, v.turned(local, angle)),
    local = (point: v.Vec) => v.turned(v.sub(point, origin), -angle);
  const reshaped = ({ alone }: Pointer, fields: Data, frame: Data = {}) => {
    const body = scene.bodies![name];
    const next = setIn(scene, ["bodies", name], { ...body, shape: { ...body.shape, ...fields }, ...frame });
    const values: Data = { ...stage.values.bodies[name], shape: { ...shape, ...fields }, ...frame };
    const angle = typeof values.angle === "string" ? parseFloat(values.angle) * v.DEGREE : values.angle;
    return alone ? next : restretched({ scene, stage }, next, name, { ...values, angle });
  };
  const aim = (pointer: Pointer, from?: v.Vec) => snap(pointer, { ignored: [name], from });
  const metres = (value: number) => amount(value, "m", 4);

  if (shape.width) {
    const sides = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y): v.Vec => [x, y])).filter(v.length),
      size = [shape.width, shape.height];
    const isRoomy = Math.min(...size) * camera.value.scale > 56;
    return sides.filter(([x, y]) => isRoomy || x * y).map((side) => ({
      at: world([side[0] * size[0] / 2, side[1] * size[1] / 2]),
      drag(pointer) {
        const caught = aim(pointer), to = local(caught.at), isExact = pointer.free || caught.name || caught.guides;
        const [width, height] = size.map((old, axis) => {
          const raw = side[axis] * to[axis] + old / 2;
          return side[axis] ? exact(Math.max(isExact ? raw : onGrid(raw), grid / 2)) : old;
        });
        const position = exactly(world([side[0] * (width - size[0]) / 2, side[1] * (height - size[1]) / 2]));
        const fields = { ...side[0] && { width }, ...side[1] && { height } };
        return { scene: reshaped(pointer, fields, { position }), caption: `${metres(width)} × ${metres(height)}` };
      },
    }));
  }
  if (shape.length) {
    return [-1, 1].map((side): Handle => ({
      at: world([side * shape.length / 2, 0]),
      drag(pointer) {
        const other = world([-side * shape.length / 2, 0]),
          caught = aim(pointer, other),
          span = v.times(v.sub(caught.at, other), side);
        const frame = { position: exactly(v.middle(caught.at, other)), angle: angleValue(v.bearing(span)) };
        return {
          scene: reshaped(pointer, { length: exact(v.length(span)) }, frame),
          snap: caught,
          caption: metres(v.length(span)),
        };
      },
    }));
  }
  if (shape.points) {
    return splineHandles(
      scene,
      ["bodies", name, "shape", "points"],
      shape.points,
      world,
      (pointer) => local(aim(pointer).at),
    );
  }
  if (shape.vertices?.length > MOST_VERTICES) {
    const corner = v.boxAround(shape.vertices).high;
    return [{
      at: world(corner),
      drag(pointer) {
        const factor = Math.max(onGrid(v.dot(local(pointer.world), corner) / v.dot(corner, corner), 0.01), 0.05);
        return { scene: reshaped(pointer, scaled(shape, factor)), caption: `× ${factor}` };
      },
    }];
  }
  if (shape.vertices) {
    return shape.vertices.map((vertex: v.Vec, index: number): Handle => ({
      at: world(vertex),
      drag: (pointer) => ({
        scene: setIn(
          reshaped(pointer, { vertices: shape.vertices.with(index, exactly(local(aim(pointer).at))) }),
          ["bodies", name, "shape", "vertices"],
          scene.bodies![name].shape.vertices.with(index, exactly(local(aim(pointer).at))),
        ),
        snap: aim(pointer),
      }),
    }));
  }
  return ["radius", "inner_radius", "base_radius"].filter((field) => shape[field]).map((field, k) => ({
    at: world(v.polar(shape[field], (k ? -3 : -1) * Math.PI / 4)),
    drag(pointer) {
      const radius = snapRadius(origin, pointer, name);
      return { scene: reshaped(pointer, { [field]: radius }), caption: `r = ${metres(radius)}` };
    },
  }));
}

/** One for each point. The last of a closed curve goes with its first. */
function splineHandles(
  scene: Scene,
  path: Path,
  points: v.Vec[],
  world: (point: v.Vec) => v.Vec,
  aim: (pointer: Pointer) => v.Vec,
): Handle[] {
  const last = points.length - 1, isClosed = !v.distance(points[0], points[last]);
  return (last > MOST_POINTS ? [] : points.slice(0, isClosed ? last : undefined)).map((point, index) => ({
    at: world(point),
    drag: (pointer) => ({
      scene: [index, ...isClosed && !index ? [last] : []]
        .reduce((next, each) => setIn(next, [...path, each], exactly(aim(pointer))), scene),
    }),
  }));
}

/** A polygon's lengths. Those of its holes are made plain numbers too. */
function scaled(shape: Data, factor: number): Data {
  const vertices = shape.vertices.map((each: v.Vec) => exactly(v.times(each, factor)));
  const holes = shape.holes?.map((hole: Data) => ({ ...hole, ...scaled(hole, factor) }));
  return { vertices, ...holes && { holes }, ...shape.rounding && { rounding: exact(shape.rounding * factor) } };
}

function regionHandles({ scene, stage }: Drawing, name: string): Handle[] {
  const known = stage.values.elements[name];
  return SIDES.flatMap(([x]) =>
    SIDES.map(([, y]): Handle => ({
      at: [known[x], known[y]],
      drag(pointer) {
        const caught = snap(pointer, { ignored: [name] });
        return {
          scene: setIn(scene, ["elements", name], { ...scene.elements![name], [x]: caught.at[0], [y]: caught.at[1] }),
          snap: caught,
        };
      },
    }))
  );
}

function elementHandles({ scene, stage }: Drawing, name: string): Handle[] {
  if (isRegion(getIn(stage.values.elements, [name]) ?? {})) return regionHandles({ scene, stage }, name);
  const element = scene.elements![name], known = getIn(stage.values.elements, [name]) ?? {};
  if (known.path?.points && !known.on_b) {
    const aim = (pointer: Pointer) => asDrawn(stage, element.b ?? "", snap(pointer, { ignored: [name] }).at);
    const shown = (point: v.Vec) => asPlaced(stage, element.b ?? "", point);
    return splineHandles(scene, ["elements", name, "path", "points"], known.path.points, shown, aim);
  }
  const handle = (at: v.Vec, edit: (to: v.Vec) => Scene): Handle => ({
    at,
    drag(pointer) {
      const caught = snap(pointer, { ignored: [name] });
      return { scene: edit(caught.at), snap: caught };
    },
  });
  const drawn = mounts(scene, name).filter(({ is, value, body, path }) =>
    is === "point" && (value || body) && path[2] !== "on_b"
  );
  const own = ["a", "b"].filter((end) => known[`on_${end}`]), frame = (end: string) => placeOf(stage, element[end]);
  return [
    ...drawn.map(({ path, body = "" }) =>
      handle(
        getIn(stage.values, path) ? asPlaced(stage, body, getIn(stage.values, path)) : poses.value.centre(body),
        (to) => setIn(scene, path, writtenOn(body, asDrawn(stage, body, to))),
      )
    ),
    // The two copies of a shared point move together.
    ...(isJoint(element) && !element.axis && own.length ? [own] : own.map((end) => [end])).map((ends) =>
      handle(
        toWorld(frame(ends[0]), known[`on_${ends[0]}`]),
        (to) =>
          ends.reduce(
            (next, end) => setIn(next, ["elements", name, `on_${end}`], exactly(toLocal(frame(end), to))),
            scene,
          ),
      )
    ),
  ];
}

function instrumentHandles({ scene }: Drawing, index: number): Handle[] {
  const { instruments } = sheet.value, { kind, points } = instruments[index];
  return (kind === "note" ? [] : points).map((spot, k) => ({
    at: poses.value.spot(spot),
    drag(pointer) {
      const caught = snap(pointer), found = spotAt(caught.at);
      const next = kind === "trail" && !found.body ? { ...spot, at: poses.value.local(spot.body, caught.at) } : found;
      return { scene: withInstruments(scene, setIn(instruments, [index, "points", k], next)), snap: caught };
    },
  }));
}
