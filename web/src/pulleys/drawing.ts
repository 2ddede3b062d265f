import { one, setText } from "../dom.ts";
import { typeset } from "../numbers.ts";
import { type Belt, distanceTo, onCircle, type Point } from "./belt.ts";
import { APART, type Model } from "./model.ts";
import type { View } from "./view.ts";

export const WHEELS = ["a", "b"];
const STITCHES = 48; // on the belt, so that it is seen to move

function set(selector: string, attributes: Record<string, string | number>): void {
  const element = one(selector);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

function put(selector: string, point: Point): void {
  set(selector, { transform: `translate(${point})` });
}

/** The tangent points, in the order of their names: P and S on A, Q and R on B. */
export function tangentPoints({ pieces }: Belt): Record<string, Point> {
  return { p: pieces[3].at(1), q: pieces[3].at(0), r: pieces[1].at(1), s: pieces[1].at(0) };
}

export function drawDrive(model: Model, belt: Belt, view: View): void {
  const { drive, angles, dot, speed } = model, { pieces } = belt;
  WHEELS.forEach((name, wheel) => {
    const radius = drive.radii[wheel] * view.scale, degrees = -angles[wheel] * 180 / Math.PI;
    for (const part of ["wheel", "grip"]) put(`#${part}-${name}`, view.pixel([wheel * APART, 0]));
    set(`#wheel-${name} .turning`, { transform: `rotate(${degrees}) scale(${Math.max(1, radius - 2)})` });
    set(`#wheel-${name} .mark`, { transform: `rotate(${degrees})`, cx: 0.7 * radius, r: Math.min(7, radius / 5) });
    set(`#wheel-${name} .hub`, { r: Math.min(13, radius / 2.2), opacity: radius > 18 ? 1 : 0 });
    set(`#wheel-${name} text`, { opacity: radius > 18 ? 1 : 0 });
    set(`#grip-${name} .reach`, { r: Math.max(radius + 16, 40) });
    const out = Math.max(radius, Math.min(radius + 16, 30)); // on the rim, unless it would hide the wheel
    put(`#grip-${name} .handle`, [(wheel ? 1 : -1) * out, 0]);
  });

  // Each arc is drawn in halves, as one that is a whole circle has no direction.
  const round = (wheel: number, sweep: number) =>
    [0.5, 1].map((share) => {
      const radius = drive.radii[wheel] * view.scale;
      return `A${radius},${radius} 0 0 ${sweep} ${view.pixel(pieces[2 * wheel].at(share))}`;
    }).join("");
  const d = `M${view.pixel(pieces[0].at(0))}${round(0, 0)}L${view.pixel(pieces[2].at(0))}${round(1, +drive.crossed)}Z`;
  set("#belt", { d });
  set("#stitches", { d, pathLength: STITCHES, "stroke-dashoffset": -STITCHES * distanceTo(belt, dot) / belt.length });
  put("#dot", view.pixel(pieces[dot.piece].at(dot.share)));

  const [x, y] = view.pixel([0, -drive.radii[0]]), tip = speed * view.pixelsPerSpeed;
  put("#speed-arrow", [x, y + 34]);
  set("#speed-arrow line", { x2: tip });
  set("#speed-arrow .handle", { transform: `translate(${tip}) scale(${speed < 0 ? -1 : 1} 1)` });
  set("#speed-arrow text", { x: Math.max(tip / 2, 46 - x) });
  setText(one("#speed-arrow .size"), typeset(speed.toFixed(1)));
}

export function drawConstruction({ drive }: Model, belt: Belt, view: View): void {
  const [x0, y0] = view.pixel([0, 0]), { width, height } = view;
  let grid = "";
  for (let k = -40; k <= 40; k++) grid += `M${view.pixel([k, 0])[0]},0V${height}M0,${view.pixel([0, k])[1]}H${width}`;
  set("#grid", { d: grid });
  set("#axes", { d: `M0,${y0}H${width}M${x0},0V${height}` });
  put("#x-name", [width - 12, y0 - 8]);
  put("#y-name", [x0 + 12, 16]);
  for (const tick of document.querySelectorAll<SVGElement>("[data-x], [data-y]")) {
    tick.setAttribute("transform", `translate(${view.pixel([+(tick.dataset.x ?? 0), +(tick.dataset.y ?? 0)])})`);
  }

  const tangent = (side: number) => {
    const [x, y] = onCircle(0, drive.radii[0], side * belt.phi),
      [dx, dy] = onCircle(0, 80, side * belt.phi + Math.PI / 2);
    return `M${view.pixel([x - dx, y - dy])}L${view.pixel([x + dx, y + dy])}`;
  };
  set("#tangents", { d: tangent(1) + tangent(-1) });

  let radii = "";
  for (const [name, point] of Object.entries(tangentPoints(belt))) {
    const wheel = +"qr".includes(name), centre = wheel * APART, angle = Math.atan2(point[1], point[0] - centre);
    radii += `M${view.pixel([centre, 0])}L${view.pixel(point)}`;
    put(`#point-${name}`, view.pixel(point));
    // A crossed belt's four points draw together as the wheels do. Their names then take a corner each.
    const [x, y] = onCircle(0, 18, angle), crowded = drive.crossed && belt.pieces[1].length * view.scale < 70;
    put(`#point-${name} text`, crowded ? [wheel ? 17 : -17, "pr".includes(name) ? -13 : 13] : [x, -y]);
  }
  set("#radii", { d: radii });
}
