/** Files for other programs: numbers, pictures, and a replay. */

import { signal } from "@preact/signals";
import { curvesOf, isAngle } from "../model/curves.ts";
import { featuresOf } from "../model/features.ts";
import type { Picture, Snapshot } from "../model/protocol.ts";
import { countOf, type Recording, seriesOf, timeAt } from "../model/recording.ts";
import type { Graph } from "../model/sheet.ts";
import { amount } from "../model/words.ts";
import { escaped, type Figure } from "../view/figure.ts";
import type { ReplayData } from "../view/replay.ts";
import { forceKey, withKey } from "../view/key.ts";
import { PALETTES } from "../view/palette.ts";
import { pensOf, plotKey } from "../view/pens.ts";
import { drawPlot, type Zoom } from "../view/plot.ts";
import { drawStage } from "../view/stage.ts";
import { scene, sheet } from "./document.ts";
import { drawn, frame, look, recording, settled } from "./engine.ts";
import { forecast } from "./forecast.ts";
import { ask, greeting } from "./link.ts";
import { complain, notify } from "./notices.ts";
import { pause } from "./player.ts";
import { download } from "./transfers.ts";
import { axes, camera, showing, storedView } from "./viewport.ts";

const MAX_NUMBERS = 1_000_000; // in a replay's poses
const MAX_FRAMES = 1800;

/** A CSV heading, with its unit. A spreadsheet must not take it for a formula. */
function heading(name: string, unit?: string): string {
  const inert = `${name.replace(/\s+/g, " ").trim()} [${unit || 1}]`.replace(/(^|;)(?=[-=+@])/g, "$1'");
  return /[",]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

type CsvColumn = [heading: string, values: (number | null)[]];

function runColumns(graphs: Graph[], run: Recording): CsvColumn[] {
  const quantities = graphs.flatMap((
    { x, y, formula },
  ) => [...x ? [x] : [], ...y, ...formula ? [{ ...y[0], of: formula, label: formula }] : []]);
  const distinct = [...new Map(quantities.map((each) => [each.of, each])).values()].filter(({ of }) => of !== "t");
  return [
    ["t [s]", Array.from({ length: countOf(run) }, (_, k) => +timeAt(run, k).toPrecision(15))],
    ...distinct.map((each): CsvColumn => {
      const series = seriesOf(run, each.of);
      return [heading(each.label ?? each.of, isAngle(run, each) ? "rad" : series?.unit), series?.values ?? []];
    }),
  ];
}

/** A graph's measured data, and the run's difference from each row. */
function dataColumns(graph: Graph, run: Recording): CsvColumn[] {
  const { x, ys: [y], data } = curvesOf({ ...graph, radians: true }, run, forecast.value);
  if (!data?.rows.length) return [];
  const column = (key: "x" | "y" | "difference", name: string, unit: string): CsvColumn => [
    heading(`${data.label}: ${name}`, unit),
    data.rows.map((row) => Number.isFinite(row[key]) ? row[key] : null),
  ];
  return [column("x", x.label, x.unit), column("y", y.label, y.unit), column("difference", "run − data", y.unit)];
}

/** As `atwood run` writes it: SI, and numbers that read back exactly. Measured data follow, in rows of their own. */
export async function exportCsv(graphs: Graph[]) {
  if (!graphs.length) return notify("There is nothing to export yet. Graph a measure first: see the Measures tab.");
  pause();
  await settled(true);
  const run = recording.value,
    columns = [...runColumns(graphs, run), ...graphs.flatMap((each) => dataColumns(each, run))];
  const length = Math.max(...columns.map(([, values]) => values.length));
  const rows = Array.from({ length }, (_, k) => columns.map(([, values]) => values[k] ?? ""));
  download([columns.map(([name]) => name), ...rows].map((row) => `${row.join(",")}\n`).join(""), ".csv", "text/csv");
}

/** The caption of a picture of the present instant. */
export const captionAt = (subject: string) => `${subject} at t = ${amount(frame.value.time, "s", 6)}`;

export function stageFigure(): Figure {
  const { snapshot, sheet: { show } } = showing.value;
  const drawing = drawStage(showing.value, camera.value, { grid: false }).figure;
  return withKey(
    drawing,
    captionAt(scene.value.title || "The scene"),
    show.forces ? forceKey(snapshot.diagrams, snapshot.impacts, false) : [],
  );
}

export function exportGraph(graph: Graph, zoom: Zoom, format: "svg" | "png") {
  const curves = curvesOf(graph, recording.value, forecast.value);
  const pens = pensOf(graph, { picture: drawn.value, colours: sheet.value.colours });
  const read = graph.read ? featuresOf(graph, recording.value, curves, curves.count - 1) : undefined;
  const marked = read && [...read.maxima, ...read.zeros];
  const { figure } = drawPlot(curves, [720, 400], { pens, againstTime: !graph.x, zoom, marked });
  const runs = [recording.value, ...curves.data?.forecast ? [forecast.value!.recording] : []];
  const ends = runs.map((run) => timeAt(run, Math.max(countOf(run) - 1, 0)));
  const [from, to] = [drawn.value.start, Math.max(...ends)].map((time) => amount(time, "s", 6));
  const caption = `${scene.value.title || "The run"}, from t = ${from} to ${to}`;
  return exportPicture(withKey(figure, caption, plotKey(curves, pens)), format, "-graph");
}

/** Pictures are for paper and slides, so they are always light. */
export async function exportPicture(figure: Figure, format: "svg" | "png", part = "") {
  const svg = figure.svg(PALETTES.light, scene.value.title ?? "");
  if (format === "svg") return download(svg, `${part}.svg`, "image/svg+xml");
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")!.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(await canvas.convertToBlob(), `${part}.png`, "image/png");
}

/** The fraction of a replay's frames that have been fetched, while it is being exported. */
export const exporting = signal<number | null>(null);

/** Fetches a replay's frames. Gives nothing if the user cancels, or the scene changes meanwhile. */
async function shoot(steps: number): Promise<Pick<ReplayData, "frames" | "pictures"> | undefined> {
  const recorded = drawn.value,
    stride = Math.ceil(steps / Math.min(MAX_FRAMES, MAX_NUMBERS / 3 / recorded.parts.length));
  const ticks = Array.from({ length: Math.ceil(steps / stride) + 1 }, (_, k) => k * stride);
  const frames: ReplayData["frames"] = [],
    pictures: Picture[] = [],
    wanted = { ...look.value, measures: [], pause: null, surfaces: null };
  for (exporting.value = 0; frames.length < ticks.length; exporting.value = frames.length / ticks.length) {
    const shots = await ask<(Snapshot & { picture?: Picture })[]>("snapshots", {
      ticks: ticks.slice(frames.length),
      look: wanted,
    });
    if (exporting.value === null || drawn.value !== recorded) return;
    for (const { picture, ...snapshot } of shots) {
      frames.push({ ...snapshot, picture: (picture ? pictures.push(picture) : pictures.length) - 1 });
    }
  }
  return { frames, pictures };
}

export async function exportReplay() {
  pause();
  await settled(true);
  const { start, step } = drawn.value, { end = start, warnings = [] } = frame.value;
  if (end <= start) return notify("There is no run to replay yet. Press Play first.");
  const shot = await shoot(Math.round((end - start) / step)).catch(complain);
  exporting.value = null;
  if (!shot) return;
  const { title = "", description = "" } = scene.value, [head, middle, tail] = greeting.value!.replay;
  const replayData: ReplayData = {
    ...{
      ...shot,
      title,
      description,
      recording: recording.value,
      forecast: forecast.value?.done ? forecast.value : undefined,
      axes: axes.value,
    },
    warnings: [...warnings, ...new Set(Object.values(drawn.value.approximations).flat())],
    sheet: { ...sheet.value, ...storedView() },
  };
  const data = JSON.stringify(
    replayData,
    (key, value) => typeof value === "number" && key !== "step" ? +value.toPrecision(10) : value,
  );
  const page = head + escaped(title || "atwood replay") + middle + data.replaceAll("<", "\\u003c") + tail;
  download(page, ".html", "text/html");
}
