/** The dock of graphs, and the controls that set each one up. */

import { computed, signal, useComputed, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { curvesOf, isAngle, unitsOf } from "../model/curves.ts";
import { setIn } from "../model/scene.ts";
import type { Graph, Quantity } from "../model/sheet.ts";
import { editGraph } from "../state/commands.ts";
import { sheet, work } from "../state/document.ts";
import { drawn, frame, recording, stage } from "../state/engine.ts";
import { exportCsv, exportGraph } from "../state/exports.ts";
import { forecast } from "../state/forecast.ts";
import { TABLES } from "../state/importing.ts";
import { seek } from "../state/player.ts";
import { chooseFile } from "../state/transfers.ts";
import type { Zoom } from "../view/plot.ts";
import { Button, type Command, Entry, Menu } from "./controls.tsx";
import { ChooseColumns } from "./data.tsx";
import { Fit } from "./fit.tsx";
import { PlotView } from "./plot.tsx";

const workId = computed(() => work.value.id);
const time = computed(() => frame.value.time);
const run = computed(() => ({
  recording: recording.value,
  forecast: forecast.value,
  picture: stage.value,
  colours: sheet.value.colours,
}));
/** The index of the graph that covers the stage, if one does. */
const enlarged = signal<number | null>(null);

/** Data take the units of the graph that they are laid over, and keep them whatever it is changed to. */
function withUnits(next: Graph, laidOver: Graph): Graph {
  const units = next.data?.units ?? unitsOf(laidOver, recording.peek());
  return next.data ? { ...next, data: { ...next.data, units } } : next;
}

export function Graphs() {
  const { graphs } = sheet.value;
  useEffect(() => void (enlarged.value = null), [graphs.length, workId.value]);
  if (!graphs.length) return null;
  return (
    <section class={`graphs ${enlarged.value === null ? "" : "enlarged"}`} aria-label="Graphs">
      {graphs.map((graph, index) => <Card key={`${workId.value} ${index}`} graph={graph} index={index} />)}
      <datalist id="measures">{drawn.value.measures.map((each) => <option key={each} value={each} />)}</datalist>
    </section>
  );
}

function Card({ graph, index }: { graph: Graph; index: number }) {
  const isComparing = useSignal(false), isAdding = useSignal(false), zoom = useSignal<Zoom>([]);
  const change = (next: Graph | undefined) => editGraph(index, next && withUnits(next, graph));
  const isLarge = enlarged.value === index;
  const table = useSignal<File | null>(null), isFitting = useSignal(false);
  const quantity = (text: string): Quantity | undefined => text.trim() ? { of: text.trim() } : undefined;
  const setY = (place: number, text: string) => {
    const y = setIn(graph.y, [place], quantity(text));
    isAdding.value = false;
    change(y.length ? { ...graph, y } : undefined);
  };
  const picture = (format: "svg" | "png") => () => exportGraph(graph, zoom.value, format);
  const importData = async () => void (table.value = await chooseFile(TABLES));
  const hasAngle = [...graph.y, ...graph.x ? [graph.x] : []].some((each) => isAngle(recording.peek(), each));
  const menu: Command[] = [
    ["Export as CSV", () => exportCsv([graph])],
    ["Export as SVG", picture("svg")],
    ["Export as PNG", picture("png")],
  ];
  useComputed(() => recording.value.series.length).value; // the units come with the first samples
  return (
    <article
      class="card"
      aria-label={`Graph of ${graph.y[0].label ?? graph.y[0].of}`}
      hidden={enlarged.value !== null && !isLarge}
    >
      <header>
        <div class="measured">
          {graph.y.map(({ of, label }, k) => (
            <Entry
              key={k}
              label="Measure"
              value={of}
              alias={label}
              list="measures"
              onCommit={(text) => setY(k, text)}
            />
          ))}
          {isAdding.value
            ? (
              <Entry
                label="Another measure"
                value=""
                placeholder="measure"
                list="measures"
                focused
                onCommit={(text) => setY(graph.y.length, text)}
              />
            )
            : <Button icon="plus" label="Add a curve" onClick={() => isAdding.value = true} />}
          <span class="narrow">
            <span class="soft">against</span>
            <Entry
              label="Against"
              value={graph.x?.of ?? "t"}
              alias={graph.x?.label}
              list="measures"
              onCommit={(text) => change({ ...graph, x: text.trim() === "t" ? undefined : quantity(text) })}
            />
          </span>
          {hasAngle && (
            <Button
              label={graph.radians ? "rad" : "deg"}
              onClick={() => change({ ...graph, radians: !graph.radians })}
            />
          )}
        </div>
        <div class="actions">
          <Button
            label="Read off"
            pressed={!!graph.read}
            onClick={() => change({ ...graph, read: !graph.read || undefined })}
          />
          <Button label="Compare" pressed={isComparing.value} onClick={() => isComparing.value = !isComparing.value} />
          <Menu label="Export this graph" icon="export" items={menu} />
          <Button
            icon="enlarge"
            label="Enlarge this graph"
            pressed={isLarge}
            onClick={() => enlarged.value = isLarge ? null : index}
          />
          <Button icon="close" label="Remove this graph" onClick={() => change(undefined)} />
        </div>
      </header>
      {isComparing.value && (
        <header>
          <Entry
            label="Formula"
            value={graph.formula ?? ""}
            placeholder="A formula, such as 20 deg * cos(3.1 rad/s * t)"
            focused
            onCommit={(text) => change({ ...graph, formula: text.trim() || undefined })}
          />
          {graph.data && !troubleOf(graph) && (
            <Button
              label="Fit…"
              kind="outlined"
              onClick={() => isFitting.value = true}
            />
          )}
          {graph.data
            ? (
              <Button
                icon="close"
                worded
                label={`Remove ${graph.data.name}`}
                onClick={() => change({ ...graph, data: undefined })}
              />
            )
            : <Button label="Measured data (CSV)…" onClick={importData} />}
        </header>
      )}
      <Troubles graph={graph} />
      <PlotView graph={graph} run={run} zoom={zoom} time={time} onSeek={seek} />
      {isFitting.value && graph.data && <Fit graph={graph} onClose={() => isFitting.value = false} />}
      {table.value && (
        <ChooseColumns
          file={table.value}
          graph={graph}
          onDone={(data) => (table.value = null, data && change({ ...graph, data }))}
        />
      )}
    </article>
  );
}

function troubleOf(graph: Graph) {
  const { x, ys, formula, data } = curvesOf(
    { ...graph, data: graph.data && { ...graph.data, x: [] } },
    recording.value,
  );
  return [...ys, x, formula, data].find((each) => each?.problem);
}

function Troubles({ graph }: { graph: Graph }) {
  const troubled = troubleOf(graph);
  return troubled ? <p class="error" role="alert">{troubled.label}: {troubled.problem}</p> : null;
}
