/** A camera that keeps the whole scene and its arrows in view and clear of the panels, and moves as little as it can. */

import { clamp } from "../../numbers.ts";
import { Poses } from "../model/poses.ts";
import { add, type Box, boxAround, holds, least, middle, sub, times, type Vec } from "../model/vectors.ts";
import { reachOf } from "./arrows.ts";
import { bounds, Camera, tightBounds } from "./camera.ts";
import { padded } from "./clipping.ts";
import { panelsOf } from "./legends.ts";
import { arrowsOf, type Showing } from "./stage.ts";

const EDGE = 20; // pixels, for a glyph, an arrow's head, or an arrow that is moved aside
const ELBOW_ROOM = 0.15; // of the stage
export const MAX_ZOOM_OUT = 2; // after which it pans, unless the scene itself needs more

export interface Framing {
  camera: Camera;
  /** The part of the screen that is free of panels. */
  room: Box;
  /** The scale down to which it zooms out rather than pans. */
  minScale: number;
}

/** A point of the world, and an offset from it on the screen. */
type Extent = [at: Vec, pixels: Vec];

const corners = ({ low, high }: Box): Extent[] => [[low, [0, 0]], [high, [0, 0]]];

/** The box round the bodies, the elements and the instruments. */
export function wholeScene({ picture, snapshot, sheet }: Showing, around = bounds): Box {
  const poses = new Poses(picture, snapshot.poses);
  const spots = sheet.instruments.flatMap(({ points }) => points.filter(({ body }) => poses.has(body)));
  return around(picture, poses, spots.map((spot) => poses.spot(spot)));
}

/** What must be in view: the scene, its arrows, and some room round its middle, so that it never sits in a corner. */
function extentsOf(showing: Showing, size: Vec): Extent[] {
  const box = wholeScene(showing, tightBounds), elbow = ELBOW_ROOM * Math.min(...size);
  return [
    ...corners(box),
    ...[elbow, -elbow].map((far): Extent => [middle(box.low, box.high), [far, far]]),
    ...arrowsOf(showing, size).flatMap((arrow) => reachOf(arrow).map((pixels): Extent => [arrow.at, pixels])),
  ];
}

const onScreen = (camera: Camera, extents: Extent[]) =>
  boxAround(extents.map(([at, pixels]) => add(camera.toScreen(at), pixels)));

/** The largest scale, up to the camera's own, at which the extents would fit the room. */
function fittingScale({ centre, scale, size }: Camera, extents: Extent[], room: Box): number {
  function fits(tried: number) {
    const { low, high } = onScreen(new Camera(centre, tried, size), extents);
    return [0, 1].every((axis) => high[axis] - low[axis] <= room.high[axis] - room.low[axis] + 1e-6);
  }
  if (fits(scale)) return scale;
  let [small, large] = [0, scale];
  for (let k = 0; k < 30; k++) {
    const tried = (small + large) / 2;
    [small, large] = fits(tried) ? [tried, large] : [small, tried];
  }
  return small || scale; // on a stage that is smaller than its arrows, no scale would do
}

/** The camera, panned just enough to bring the extents into the room. */
function panned(camera: Camera, extents: Extent[], room: Box): Camera {
  const { low, high } = onScreen(camera, extents);
  const by = (axis: number) => clamp(0, room.low[axis] - low[axis], room.high[axis] - high[axis]);
  return camera.moved([0, 0], [by(0), by(1)]);
}

/** The part of the world that is in the room. */
export const regionOf = ({ camera, room }: Pick<Framing, "camera" | "room">) =>
  boxAround([room.low, room.high].map(camera.toWorld));

/** The boxes that are free of panels. Beside the energy bars there is one, and below them another. */
export function roomsOf({ sheet }: Showing, size: Vec): Box[] {
  const { key, energy } = panelsOf(size, sheet.show), high: Vec = [size[0], key.low[1]];
  const rooms: Box[] = energy
    ? [{ low: [0, energy.high[1]], high }, { low: [0, 0], high: [energy.low[0], high[1]] }]
    : [{ low: [0, 0], high }];
  return rooms.map((room) => padded(room, -EDGE));
}

/** The closest view of a region of the world, in the room that shows it largest. */
export function framing(region: Box, showing: Showing, size: Vec): Framing {
  const views = roomsOf(showing, size).map((room) => {
    const { centre, scale } = Camera.fitting(region, sub(room.high, room.low));
    return { room, camera: new Camera(centre, scale, size).moved(times(size, 0.5), middle(room.low, room.high)) };
  });
  const first = tracked({ ...least(views, ({ camera }) => -camera.scale)!, minScale: 0 }, showing);
  return { ...first, minScale: first.camera.scale / MAX_ZOOM_OUT };
}

export function showsAll({ camera, room }: Pick<Framing, "camera" | "room">, showing: Showing): boolean {
  const { low, high } = onScreen(camera, extentsOf(showing, camera.size));
  return [low, high].every((corner) => holds(padded(room, 0.01), corner));
}

/** The framing for one more frame. What was in view stays in view, until that would make the scene too small. */
export function tracked(before: Framing, showing: Showing): Framing {
  if (showsAll(before, showing)) return before;
  const { camera, room, minScale } = before, needed = extentsOf(showing, camera.size);
  const wanted = [...needed, ...corners(regionOf(before))];
  const scale = Math.min(Math.max(fittingScale(camera, wanted, room), minScale), fittingScale(camera, needed, room));
  const centre = middle(room.low, room.high), zoomed = camera.moved(centre, centre, scale / camera.scale);
  return { ...before, camera: panned(zoomed, needed, room) };
}
