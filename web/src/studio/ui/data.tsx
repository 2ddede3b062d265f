/** Measured data on its way into a graph. */

import { useSignal } from "@preact/signals";
import { type ComponentChildren, Fragment } from "preact";
import { useEffect } from "preact/hooks";
import { curvesOf } from "../model/curves.ts";
import { fromTyped } from "../model/expressions.ts";
import { seriesOf } from "../model/recording.ts";
import { setIn } from "../model/scene.ts";
import type { Graph } from "../model/sheet.ts";
import { amount, titled } from "../model/words.ts";
import { recording } from "../state/engine.ts";
import { readAs } from "../state/transfers.ts";
import { Button, Choice, Dialog, Entry } from "./controls.tsx";

export interface DataColumn {
  heading: string;
  unit: string | null;
  values: (number | null)[];
}

/** What the file leaves open. Nothing is `taken` if the user must answer. */
interface Doubt {
  key: string;
  cause: string;
  options: [answer: string, meaning: string][];
  taken: string | null;
}

interface Reading {
  columns: DataColumn[];
  refusal: string | null;
  doubts: Doubt[];
  notes: string[];
}

interface Props {
  file: File;
  graph: Graph;
  onDone(data?: Graph["data"]): void;
}

const isNumber = (typed: string) => typeof fromTyped(typed) !== "string";

/** Tracker's v_{x} is about `vx`, and phyphox's "Acceleration y (m/s^2)" about `ay`. */
function isAbout(heading: string, measure: string): boolean {
  const words = heading.toLowerCase().replace(/[{}]|_(?=\{)|[[(].*/g, "").split(/[^\p{L}]+/u).filter(Boolean);
  return words.includes(measure) || words.map((word) => word[0]).join("").endsWith(measure);
}

export function ChooseColumns(props: Props) {
  return (
    <DataDialog file={props.file} title={`Lay ${props.file.name} over the graph`} onClose={() => props.onDone()}>
      {(columns, isCurrent) => <Columns {...props} {...{ columns, isCurrent }} />}
    </DataDialog>
  );
}

interface DialogProps {
  file: File;
  title: string;
  onClose(): void;
  children(columns: DataColumn[], isCurrent: boolean): ComponentChildren;
}

/** Reads the file, and again whenever the user settles one of its doubts. */
export function DataDialog(props: DialogProps) {
  const answers = useSignal<Record<string, string>>({}), reading = useSignal<Reading | null>(null);
  const isCurrent = useSignal(false);
  async function read(own: Record<string, string>) {
    answers.value = own, isCurrent.value = false;
    const reply = await readAs<Reading>("open_data", props.file, { answers: own }).catch(
      (error) => ({ columns: [], refusal: error.message, doubts: [], notes: [] }),
    );
    if (answers.peek() === own) reading.value = reply, isCurrent.value = true;
  }
  useEffect(() => void read({}), [props.file]);
  const { columns = [], refusal, doubts = [], notes = [] } = reading.value ?? {};
  // The answers about one sheet do not hold for another.
  const settle = (key: string, answer: string) => read({ ...key !== "sheet" && answers.value, [key]: answer });
  return (
    <Dialog title={props.title} kind="small importing" onClose={props.onClose}>
      {!reading.value && <p role="status">Reading…</p>}
      {doubts.map(({ key, cause, options, taken }) => (
        <div class="doubt" key={key}>
          <span>{cause[0].toUpperCase() + cause.slice(1)}. Take</span>
          <Choice
            label={titled(key)}
            value={taken ?? ""}
            options={taken === null ? [["", "Choose…"], ...options] : options}
            onChoose={(answer) => settle(key, answer)}
          />
        </div>
      ))}
      {refusal && <p class="error" role="alert">{refusal}</p>}
      {!!notes.length && (
        <ul class="scroll soft" aria-label="Passed over or assumed">
          {notes.map((note) => <li key={note}>{note}</li>)}
        </ul>
      )}
      {!!columns.length && (
        <Fragment key={columns.map(({ heading }) => heading).join()}>
          {props.children(columns, isCurrent.value)}
        </Fragment>
      )}
    </Dialog>
  );
}

/** Asks which columns to take. One that names no unit is taken to be in the unit that the graph shows. */
function Columns({ file, columns, isCurrent, graph, onDone }: Props & { columns: DataColumn[]; isCurrent: boolean }) {
  const curves = curvesOf(graph, recording.peek()), axes = [curves.x, curves.ys[0]];
  const dimensions = [graph.x, graph.y[0]].map((each) => each ? seriesOf(recording.peek(), each.of)?.dimension : "s");
  const fits = (index: number, axis: number) => [null, dimensions[axis]].includes(columns[index]?.unit);
  const guess = (axis: number, taken = -1) => {
    const measure = [graph.x?.of ?? "t", graph.y[0].of][axis].split(".").at(-1)!;
    const merits = columns.map(({ heading, unit }, index) =>
      index === taken ? -1 : 4 * +fits(index, axis) + 2 * +isAbout(heading, measure) + +(unit !== null)
    );
    return merits.indexOf(Math.max(...merits));
  };
  const chosen = useSignal([guess(0), guess(1, guess(0))]);
  const adjusted = useSignal([{ scale: "", shift: "" }, { scale: "", shift: "" }]);
  const isReady = isCurrent && chosen.value.every(fits) && adjusted.value.flatMap(Object.values).every(isNumber);
  function accept() {
    const [xs, ys] = chosen.value.map((index, axis) => {
      const { unit, values } = columns[index], { factor } = axes[axis], typed = adjusted.value[axis];
      const scale = Number(fromTyped(typed.scale) ?? 1), shift = Number(fromTyped(typed.shift) ?? 0);
      return values.map((value) => (value ?? NaN) * scale / (unit === null ? factor : 1) + shift / factor);
    });
    const isWhole = (_: number, row: number) => Number.isFinite(xs[row] + ys[row]);
    onDone({ name: file.name, x: xs.filter(isWhole), y: ys.filter(isWhole) });
  }
  return (
    <>
      {axes.map(({ label, unit }, axis) => (
        <div class="field column" key={axis}>
          <span>{label}</span>
          <Choice
            label={`Column for ${label}`}
            value={chosen.value[axis]}
            options={columns.map(({ heading }, index) => [index, `${index + 1}. ${heading}`])}
            onChoose={(index) => chosen.value = chosen.value.with(axis, index)}
          />
          {!fits(chosen.value[axis], axis)
            ? <p class="error">This column's unit does not fit an axis in {unit || "plain numbers"}; choose another.</p>
            : columns[chosen.value[axis]].unit === null && unit && (
              <p class="worked">It names no known unit, so it is taken to be in {unit}.</p>
            )}
          <span class="soft">Scale and shift</span>
          <span class="both">
            {(["scale", "shift"] as const).map((key) => (
              <Entry
                key={key}
                label={`${titled(key)} of ${label}`}
                value={adjusted.value[axis][key]}
                placeholder={key === "scale" ? "× 1" : `+ ${amount(0, unit)}`}
                invalid={!isNumber(adjusted.value[axis][key])}
                onCommit={(text) => adjusted.value = setIn(adjusted.value, [axis, key], text)}
              />
            ))}
          </span>
          {!Object.values(adjusted.value[axis]).every(isNumber) && (
            <p class="error">Give a bare number, such as -0.5.</p>
          )}
        </div>
      ))}
      <footer>
        <Button label="Lay it over" kind="primary" disabled={!isReady} onClick={accept} />
      </footer>
    </>
  );
}
