/** A graph that can be pointed at, zoomed and panned. */

import { type ReadonlySignal, type Signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { clamp } from "../../numbers.ts";
import { type Curves, curvesOf } from "../model/curves.ts";
import { featuresOf } from "../model/features.ts";
import { type Forecast, indexAt, type Recording, timeAt } from "../model/recording.ts";
import type { Graph } from "../model/sheet.ts";
import { distance, middle, sub, type Vec } from "../model/vectors.ts";
import type { Scenery } from "../view/marks.ts";
import { pensOf } from "../view/pens.ts";
import { drawPlot, type Plot, type Zoom } from "../view/plot.ts";
import { Canvas } from "./canvas.tsx";
import { Button } from "./controls.tsx";
import { Readout } from "./readout.tsx";

const SLOP = 4; // pixels that a click may move

/** What graphs are drawn from. */
export interface Run extends Pick<Scenery, "picture" | "colours"> {
  recording: Recording;
  forecast?: Forecast;
}

interface Props {
  graph: Graph;
  run: ReadonlySignal<Run>;
  time: ReadonlySignal<number>;
  onSeek(time: number): void;
  /** For an owner that needs to know it. */
  zoom?: Signal<Zoom>;
  /** Inside a page that scrolls, the wheel zooms only with Ctrl. */
  isInPage?: boolean;
}

/** Its cursor is at the pointer, or else at the present time. A drag scrubs, or pans once the graph is zoomed. */
export function PlotView({ graph, run, time, onSeek, isInPage, ...given }: Props) {
  const own = useSignal<Zoom>([]), zoom = given.zoom ?? own, isZoomed = zoom.value.some(Boolean);
  const pointed = useSignal<number | null>(null), plot = useRef<Plot>(null);
  const fingers = useRef(new Map<number, Vec>()).current, pressedAt = useRef<Vec>(null);
  useEffect(() => void (zoom.value = []), [graph.x?.of, graph.y[0].of, graph.radians]);

  const curves = () => curvesOf(graph, run.value.recording, run.value.forecast);
  const cursor = (count: number) =>
    clamp(pointed.value ?? indexAt(run.value.recording, time.value), 0, Math.max(count - 1, 0));
  const features = (now: Curves) =>
    graph.read ? featuresOf(graph, run.value.recording, now, cursor(now.count)) : undefined;

  function draw(size: Vec) {
    const now = curves(), pens = pensOf(graph, run.value), { maxima = [], zeros = [] } = features(now) ?? {};
    plot.current = drawPlot(now, size, {
      pens,
      againstTime: !graph.x,
      cursor: cursor(now.count),
      zoom: zoom.value,
      marked: [...maxima, ...zeros],
    });
    return plot.current.figure;
  }
  function move(from: Vec, to: Vec, factor = 1) {
    zoom.value = plot.current!.moved(from, to, factor, zoom.peek());
  }
  const zoomBy = (factor: number) => () => move(plot.current!.middle, plot.current!.middle, factor);
  function placeOf({ currentTarget, clientX, clientY }: MouseEvent): Vec {
    const { left, top } = (currentTarget as HTMLElement).getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
  const seek = (at: Vec) => onSeek(timeAt(run.peek().recording, plot.current!.indexAt(at)));

  function down(event: PointerEvent) {
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, placeOf(event));
    pressedAt.current = fingers.size === 1 ? placeOf(event) : null;
  }
  function drag(event: PointerEvent) {
    const now = placeOf(event), before = fingers.get(event.pointerId);
    pointed.value = plot.current?.indexAt(now) ?? null;
    if (!before || (pressedAt.current && distance(now, pressedAt.current) < SLOP)) return;
    // A swipe up or down is about to scroll the page, and must not stop the run.
    const [across, upright] = sub(now, before).map(Math.abs);
    if (event.pointerType === "touch" && pressedAt.current && !isZoomed && upright > across) return;
    const other = [...fingers.values()].find((each) => each !== before);
    fingers.set(event.pointerId, now);
    pressedAt.current = null;
    if (other) move(middle(before, other), middle(now, other), distance(now, other) / distance(before, other) || 1);
    else if (isZoomed) move(before, now);
    else seek(now);
  }
  function up(event: PointerEvent) {
    fingers.delete(event.pointerId);
    if (pressedAt.current && event.type === "pointerup") seek(pressedAt.current);
    pressedAt.current = null;
  }
  function wheel(event: WheelEvent) {
    if (isInPage && !event.ctrlKey) return;
    event.preventDefault();
    const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0015; // a touchpad's pinch sets Ctrl
    move(placeOf(event), placeOf(event), Math.exp(-clamp(rate * event.deltaY, -0.5, 0.5)));
  }
  return (
    <>
      <div class={`plotting ${graph.formula || graph.data ? "compared" : ""}`}>
        <div
          class={`plot ${isZoomed ? "zoomed" : ""}`}
          onPointerDown={down}
          onPointerMove={drag}
          onPointerUp={up}
          onPointerCancel={up}
          onPointerLeave={() => pointed.value = null}
          onWheel={wheel}
        >
          <Canvas draw={draw} />
        </div>
        <div class="zooming">
          {isZoomed && <Button icon="fit" label="Show the whole graph" onClick={() => zoom.value = []} />}
          {isZoomed && <Button icon="minus" label="Zoom the graph out" onClick={zoomBy(1 / 1.5)} />}
          <Button icon="plus" label="Zoom the graph in" onClick={zoomBy(1.5)} />
        </div>
      </div>
      <Readout curves={curves} pens={() => pensOf(graph, run.value)} cursor={cursor} features={features} />
    </>
  );
}
