/** The page that replays an exported run. It has no engine: it shows the frames that are written into it. */

import { computed, effect, signal } from "@preact/signals";
import { render } from "preact";
import "./credits.ts";
import { clamp } from "./numbers.ts";
import { Poses } from "./studio/model/poses.ts";
import { sheetOf } from "./studio/model/sheet.ts";
import { boxAround, type Vec, ZERO } from "./studio/model/vectors.ts";
import { Canvas } from "./studio/ui/canvas.tsx";
import { Button, Choice } from "./studio/ui/controls.tsx";
import { Logo } from "./studio/ui/icons.tsx";
import { PlotView } from "./studio/ui/plot.tsx";
import { speedsFor, Timeline } from "./studio/ui/timeline.tsx";
import { bounds, Camera, viewBox } from "./studio/view/camera.ts";
import type { ReplayData } from "./studio/view/replay.ts";
import { type Framing, framing, tracked } from "./studio/view/framing.ts";
import { widened } from "./studio/view/legends.ts";
import { grown, NO_SCALES } from "./studio/view/scales.ts";
import { drawStage } from "./studio/view/stage.ts";

const MARGIN = 70; // pixels, which the arrows need
const SHORTEST = 1.5, REST = 1; // seconds: that an embedded replay plays for, and then stands at its end

/** Inside another page it has no heading, and plays over and over by itself. */
const isEmbedded = location.hash === "#embedded";
const replayData: ReplayData = JSON.parse(document.getElementById("replay")!.textContent!);
const { frames } = replayData, start = frames[0].time, end = frames.at(-1)!.time, gap = frames[1].time - start;
const sheet = sheetOf({ format: 1, extra: { studio: replayData.sheet } });
const run = signal({ ...replayData, picture: replayData.pictures[0], colours: sheet.colours });
const scales = frames.reduce(grown, NO_SCALES);
const energyRange = frames.reduce((range, { energy }) => widened(range, energy), ZERO);
const region = sheet.camera ? viewBox(sheet.camera) : boxAround(frames.flatMap(({ picture, poses }) => {
  const { low, high } = bounds(replayData.pictures[picture], new Poses(replayData.pictures[picture], poses));
  return [low, high];
}));

const speeds = speedsFor(replayData.recording.step).slice(0, -3);
const watchable = speeds.find(([each]) => each <= 1 && (end - start) / each >= SHORTEST)?.[0];
const clock = signal(start), speed = signal(isEmbedded && watchable || 1);
const playing = signal(isEmbedded && !matchMedia("(prefers-reduced-motion: reduce)").matches);
const index = computed(() => clock.value >= end ? frames.length - 1 : Math.round((clock.value - start) / gap));
const time = computed(() => frames[index.value].time);

function seek(to: number) {
  [playing.value, clock.value] = [false, clamp(to, start, end)];
}

effect(() => {
  if (!playing.value) return;
  if (clock.peek() >= end) clock.value = start;
  let last = performance.now();
  let request = requestAnimationFrame(function tick(now) {
    [clock.value, last] = [clock.value + clamp(now - last, 0, 250) / 1000 * speed.value, now];
    request = requestAnimationFrame(tick);
    if (!isEmbedded) playing.value = clock.value < end;
    else if (clock.value > end + REST * speed.value) clock.value = start;
  });
  return () => cancelAnimationFrame(request);
});

const showings = frames.map((snapshot) => ({
  ...replayData,
  sheet,
  scales,
  energyRange,
  picture: replayData.pictures[snapshot.picture],
  snapshot,
}));
let framings: Framing[] = []; // of the frames so far, if the view follows the scene

function cameraAt(index: number, size: Vec): Camera {
  if (!sheet.follow) return Camera.fitting(region, size, sheet.camera ? 0 : MARGIN);
  if (framings[0]?.camera.size !== size) framings = [framing(region, showings[0], size)];
  while (framings.length <= index) framings.push(tracked(framings.at(-1)!, showings[framings.length]));
  return framings[index].camera;
}

const draw = (size: Vec) => drawStage(showings[index.value], cameraAt(index.value, size)).figure;

function Transport() {
  return (
    <footer class="transport">
      <Button icon="reset" label="Reset" onClick={() => seek(start)} />
      <Button
        icon={playing.value ? "pause" : "play"}
        label={playing.value ? "Pause" : "Play"}
        kind="primary round"
        onClick={() => playing.value = !playing.value}
      />
      <Timeline time={time.value} start={start} end={end} step={gap} onSeek={seek} />
      <Choice
        label="Speed"
        value={speed.value}
        options={speeds}
        onChoose={(chosen) => speed.value = chosen}
      />
    </footer>
  );
}

render(
  <div class={isEmbedded ? "replay embedded" : "replay"}>
    <header hidden={isEmbedded && !replayData.warnings.length}>
      <h1 hidden={isEmbedded}>
        <Logo />
        {replayData.title || "A run from atwood"}
      </h1>
      <p class="soft" hidden={isEmbedded}>{replayData.description}</p>
      {replayData.warnings.length > 0 && (
        <details class="model">
          <summary>Where this run is approximate</summary>
          {replayData.warnings.map((text) => <p key={text}>{text}</p>)}
        </details>
      )}
    </header>
    <main class="stage">
      <Canvas draw={draw} />
    </main>
    {sheet.graphs.length > 0 && (
      <section class="graphs" aria-label="Graphs">
        {sheet.graphs.map((graph, index) => (
          <article class="card" key={index}>
            <PlotView graph={graph} run={run} time={time} onSeek={seek} isInPage={isEmbedded} />
          </article>
        ))}
      </section>
    )}
    <Transport />
  </div>,
  document.body,
);
