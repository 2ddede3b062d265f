/** The pulleys applet: two wheels and a belt, to show that v = rω. */
import { all, one, setText } from "./dom.ts";
import { beltOf, type Point } from "./pulleys/belt.ts";
import { drawConstruction, drawDrive, WHEELS } from "./pulleys/drawing.ts";
import { APART, Model } from "./pulleys/model.ts";
import { readings } from "./pulleys/readings.ts";
import { View } from "./pulleys/view.ts";

const stage = one<SVGSVGElement>("#stage"), view = new View();
const input = (id: string) => one<HTMLInputElement>(`#${id}`);
const sliders = [...WHEELS.map((name) => input(`radius-${name}`)), input("speed")];
let model = new Model(), running = !matchMedia("(prefers-reduced-motion: reduce)").matches, held = 0;

/** Calls `begin` where a finger lands on the element, and what that gives wherever the finger then moves. */
function draggable(element: Element, begin: (from: Point) => (to: Point) => void): void {
  const at = ({ clientX, clientY }: PointerEvent): Point => {
    const { left, top } = stage.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const fingers = new Map<number, (to: Point) => void>();
  const on = (type: string, handle: (event: PointerEvent) => void) =>
    element.addEventListener(type, (event) => handle(event as PointerEvent));
  on("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, begin(at(event)));
    held++;
  });
  on("pointermove", (event) => fingers.get(event.pointerId)?.(at(event)));
  on("lostpointercapture", (event) => held -= +fingers.delete(event.pointerId));
  // The rest of the stage still scrolls the page. Safari ignores touch-action within an SVG.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
}

WHEELS.forEach((name, wheel) => {
  const reach = (pixel: Point) => Math.hypot(view.metres(pixel)[0] - wheel * APART, view.metres(pixel)[1]);
  draggable(one(`#grip-${name}`), (from) => {
    const offset = model.radii[wheel] - reach(from);
    return (to) => model.setRadius(wheel, reach(to) + offset);
  });
  sliders[wheel].addEventListener("input", () => model.setRadius(wheel, sliders[wheel].valueAsNumber));
});
draggable(one("#speed-arrow"), ([from]) => {
  const { speed } = model;
  return ([to]) => model.setSpeed(speed + (to - from) / view.pixelsPerSpeed);
});
input("speed").addEventListener("input", () => model.setSpeed(input("speed").valueAsNumber));
one("#pause").addEventListener("click", () => running = !running);
one("#reset").addEventListener("click", () => {
  model = new Model();
  input("crossed").checked = false;
});

const readouts = all("[data-reading]");
let before: number | undefined;

function frame(now: number): void {
  const seconds = (now - (before ?? now)) / 1000, constructing = input("construction").checked;
  before = now;
  model.drive.crossed = input("crossed").checked;
  model.advance(seconds, running);
  view.fit(stage, model, seconds, held > 0);

  const belt = beltOf(model.drive), texts = readings(model, belt);
  document.body.classList.toggle("constructing", constructing);
  drawDrive(model, belt, view);
  if (constructing) drawConstruction(model, belt, view);
  for (const readout of readouts) setText(readout, texts[readout.dataset.reading!]);
  [...model.radii, model.speed].forEach((value, k) => {
    if (sliders[k].valueAsNumber !== value) sliders[k].valueAsNumber = value;
    setText(one(`#${sliders[k].id}-shown`), value.toFixed(1).replace("-", "−"));
  });
  const [a, b] = model.drive.radii;
  for (const bars of all(".bars")) bars.style.setProperty("--share", `${a / (a + b)}`);
  setText(one("#pause span"), running ? "Pause" : "Run");
  one("#pause").classList.toggle("paused", !running);
  requestAnimationFrame(frame);
}

requestAnimationFrame(frame);
