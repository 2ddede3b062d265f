/** What is under the pointer. */

import { references } from "../model/declared.ts";
import type { Mark } from "../model/protocol.ts";
import { getIn, groupOf } from "../model/scene.ts";
import { instrumentId } from "../model/sheet.ts";
import {
  type Box,
  cross,
  distance,
  distanceTo,
  edges,
  encloses,
  holds,
  least,
  nearestOn,
  sub,
  type Vec,
} from "../model/vectors.ts";
import { scene, sheet } from "../state/document.ts";
import { frame, stage } from "../state/engine.ts";
import { camera, poses } from "../state/viewport.ts";
import { noteBox } from "../view/instruments.ts";
import { layout, lineOf, ropeLinks } from "../view/marks.ts";
import type { Pointer } from "./tool.ts";

export const isBody = (name: string) => !!getIn(stage.value.values.bodies, [name]);
export const screenLine = (mark: Mark) =>
  lineOf({ camera: camera.value, picture: stage.value, poses: poses.value, snapshot: frame.value }, mark);
const frontToBack = () => layout(stage.value).marks.toReversed();

function covers(mark: Mark, point: Vec, slop: number): boolean {
  const now = poses.value;
  switch (mark.mark) {
    case "Disc": {
      const far = distance(point, now.point(mark.centre));
      return far <= mark.radius + slop && far >= mark.hollow - slop;
    }
    case "Outline": {
      const loops = [mark.points, ...mark.holes].map((loop) => now.points(mark.body, loop));
      return loops.filter((loop) => encloses(loop, point)).length % 2 === 1 ||
        loops.some((loop) => distanceTo(loop, point, true) <= slop);
    }
    case "Trace":
      return distanceTo(now.points(mark.body, mark.points), point) <= slop + 2 / camera.value.scale;
    case "Ground":
      return cross(now.heading(mark.at, mark.direction), sub(point, now.point(mark.at))) <= slop;
  }
  return mark.mark === "Symbol" && distance(point, now.point(mark.at)) <= slop + 9 / camera.value.scale;
}

/** From the front to the back. `slop` is in pixels. */
export function bodiesAt(point: Vec, slop = 3): string[] {
  const marks = frontToBack().filter((mark) => isBody(mark.owner) && covers(mark, point, slop / camera.value.scale));
  return [...new Set(marks.map((mark) => mark.owner))];
}

/** The nearest point of a rope. Its knots do not count: what is put there is meant for what the rope is tied to. */
export function onRope(point: Vec, slop: number): { rope: string; at: Vec } | undefined {
  const now = poses.value, reach = slop / camera.value.scale, links = ropeLinks(stage.value);
  const spots = links.map((link) => ({ rope: link.owner, at: nearestOn(edges(now.extent(link))[0], point) }));
  const found = least(spots, ({ at }) => distance(at, point), reach);
  const isKnot = (mark: Mark) => mark.mark === "Symbol" && mark.owner === found?.rope && covers(mark, point, 0);
  return stage.value.marks.some(isKnot) ? undefined : found;
}

/** What an element can be mounted on there: the bodies, and behind them a rope. */
export function holdersAt(point: Vec): string[] {
  const rope = onRope(point, 1)?.rope;
  return [...bodiesAt(point), ...rope ? [rope] : []];
}

export function instrumentPoints(index: number): Vec[] {
  return sheet.value.instruments[index].points.map((spot) => camera.value.toScreen(poses.value.spot(spot)));
}

/** Everything at the pointer, in the order in which clicks go through them. */
export function thingsAt({ screen, world, reach }: Pointer): string[] {
  const instruments = sheet.value.instruments.flatMap((each, index) => {
    const points = instrumentPoints(index);
    const isHit = each.kind === "note"
      ? holds(noteBox(each, points[0]), screen)
      : distanceTo([points[0], ...points], screen) < reach * 0.7;
    return isHit ? [instrumentId(index)] : [];
  });
  const bodies = bodiesAt(world, reach / 3);
  const near = frontToBack().filter((mark) =>
    groupOf(scene.value, mark.owner) === "elements" &&
    distanceTo(screenLine(mark), screen) < (mark.mark === "Symbol" ? Math.max(8.5, reach / 2) : reach * 0.6)
  );
  // An element that runs on from the body would otherwise take the clicks that are meant for that body's middle.
  const yields = ({ owner, ...own }: Mark) =>
    bodies.length && own.mark === "Outline" || getIn(own, ["glyph"]) === "air" ||
    references(scene.value, owner).some(({ value }) => value === bodies[0]) &&
      stage.value.marks.some((mark) =>
        mark.owner === owner && ["Line", "Cord", "Coil", "Rail", "Arrow"].includes(mark.mark) &&
        !("closed" in mark && mark.closed)
      );
  const owners = (marks: Mark[]) => marks.map((mark) => mark.owner);
  const isTrail = (id: string) => sheet.value.instruments[+id].kind === "trail";
  const front = [...instruments.filter((id) => !isTrail(id)), ...owners(near.filter((mark) => !yields(mark)))];
  const regions = stage.value.marks.filter((mark) => mark.mark === "Outline" && !mark.body && covers(mark, world, 0));
  return [...new Set([...front, ...bodies, ...owners(near), ...instruments, ...owners(regions)])];
}

/** What lies wholly within a box on the screen. */
export function thingsIn(box: Box): string[] {
  const inside = new Map<string, boolean>();
  for (const mark of stage.value.marks) {
    const points = poses.value.extent(mark).map(camera.value.toScreen);
    if (points.length) {
      inside.set(
        mark.owner,
        (inside.get(mark.owner) ?? true) && points.every((point) => holds(box, point)),
      );
    }
  }
  sheet.value.instruments.forEach((_, index) =>
    inside.set(instrumentId(index), instrumentPoints(index).every((point) => holds(box, point)))
  );
  return [...inside.keys()].filter((id) => inside.get(id));
}
