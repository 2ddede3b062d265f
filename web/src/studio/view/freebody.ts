/** The free-body diagram: one body, its forces, and the axes of their components. */

import { Poses } from "../model/poses.ts";
import type { Diagram, Impact, Picture } from "../model/protocol.ts";
import { add, along, boxAround, left, length, middle, polar, times, type Vec } from "../model/vectors.ts";
import { drawArrows, forceArrows, impulseArrows } from "./arrows.ts";
import { Camera, flipped } from "./camera.ts";
import { Figure } from "./figure.ts";
import { arrow } from "./glyphs.ts";
import { Labels } from "./labels.ts";
import { drawMarks } from "./marks.ts";

const BODY = 0.38, LONGEST = 0.33, IMPULSE = 0.2; // fractions of the height

export function drawFreeBody(
  { picture, poses, colours }: { picture: Picture; poses: Poses; colours: Record<string, number> },
  diagram: Diagram,
  size: Vec,
  axes: number,
  impacts: Impact[],
): Figure {
  const figure = new Figure(size), labels = new Labels();
  const own = picture.marks.filter((mark) => mark.owner === diagram.body && mark.mark !== "Arrow");
  const points = [...own.flatMap((mark) => poses.extent(mark)), ...diagram.forces.map((each) => each.point)];
  const box = boxAround(points.length ? points : [diagram.centre]), { scale } = Camera.fitting(box, times(size, BODY));
  const perNewton = LONGEST * size[1] / Math.max(...diagram.forces.map((each) => length(each.force)), 1e-300);
  const all = boxAround([
    box.low,
    box.high,
    ...diagram.forces.map(({ point, force }) => along(point, force, perNewton / scale)),
  ]);
  const fitted = Math.min(Camera.fitting(all, size, 34).scale, scale),
    camera = new Camera(middle(all.low, all.high), fitted, size);
  drawMarks({ figure, camera, picture, poses, colours }, (mark) => own.includes(mark));
  const origin: Vec = [30, size[1] - 30];
  [polar(1, axes), left(polar(1, axes))].map(flipped).forEach((way, k) => {
    arrow(figure, [origin, along(origin, way, 18)], "soft", "solid", { width: 1.2 }, 6);
    figure.text(add(origin, times(way, 25)), "xy"[k], { colour: "soft", size: 11 });
  });
  labels.keepClear({ low: [0, size[1] - 60], high: [60, size[1]] });
  drawArrows(figure, labels, camera, [
    ...forceArrows(diagram, perNewton * fitted / scale, axes),
    ...impulseArrows(impacts, IMPULSE * size[1]),
  ]);
  labels.write(figure);
  return figure;
}
