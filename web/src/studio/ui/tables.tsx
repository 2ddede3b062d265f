/** The scene's tables: typed, pasted, or taken from two columns of a file. */

import { useSignal } from "@preact/signals";
import { catalogue } from "../model/declared.ts";
import { added } from "../model/edits.ts";
import type { Group } from "../model/protocol.ts";
import { type Data, getIn, isSpellable, setIn } from "../model/scene.ts";
import { remove } from "../state/commands.ts";
import { commit, scene } from "../state/document.ts";
import { TABLES } from "../state/importing.ts";
import { chooseFile } from "../state/transfers.ts";
import { Button, Choice, Entry } from "./controls.tsx";
import { type DataColumn, DataDialog } from "./data.tsx";
import { Fields } from "./fields.tsx";
import { NameButton, NameEntry, Section } from "./things.tsx";
import { problemAt, Trouble } from "./troubles.tsx";

const MOST_TYPED = 2000; // points
const MOST_DRAWN = 200;

const add = (name: string, table: Data) => commit(added(scene.value, "tables", name, table)[0]);

export function Tables() {
  const file = useSignal<File | null>(null);
  function take(table: Data) {
    const stem = file.value!.name.replace(/\.[^.]*$/, "").replace(/[^\p{L}\d]+/gu, "_");
    file.value = null;
    add(isSpellable(stem) ? stem : "table", table);
  }
  return (
    <Section title="Tables">
      {Object.keys(scene.value.tables ?? {}).map((name) => <Table key={name} name={name} />)}
      <div class="buttons">
        <Button
          icon="plus"
          worded
          label="Add a table"
          onClick={() => add("table", { x: [0, 1, 2], y: [0, 5, 0], x_unit: "s", y_unit: "N", outside: "hold" })}
        />
        <Button label="Table from a file…" onClick={async () => void (file.value = await chooseFile(TABLES))} />
      </div>
      {file.value && (
        <DataDialog
          file={file.value}
          title={`Make a table from ${file.value.name}`}
          onClose={() => file.value = null}
        >
          {(columns, isCurrent) => <TwoColumns {...{ columns, isCurrent }} onTake={take} />}
        </DataDialog>
      )}
    </Section>
  );
}

/** Rows with a blank are left out. */
function TwoColumns(
  { columns, isCurrent, onTake }: { columns: DataColumn[]; isCurrent: boolean; onTake(table: Data): void },
) {
  const chosen = useSignal([0, Math.min(1, columns.length - 1)]), [x, y] = chosen.value.map((index) => columns[index]);
  const isWhole = (_: unknown, row: number) => x.values[row] !== null && y.values[row] !== null;
  const table = () => ({
    ...{ x: x.values.filter(isWhole), y: y.values.filter(isWhole) },
    ...x.unit && { x_unit: x.unit },
    ...y.unit && { y_unit: y.unit },
  });
  return (
    <>
      {["Argument", "Value"].map((label, axis) => (
        <div class="field column" key={label}>
          <span>{label}</span>
          <Choice
            label={`Column for the ${label.toLowerCase()}`}
            value={chosen.value[axis]}
            options={columns.map(({ heading }, index) => [index, `${index + 1}. ${heading}`])}
            onChoose={(index) => chosen.value = chosen.value.with(axis, index)}
          />
        </div>
      ))}
      <footer>
        <Button label="Make the table" kind="primary" disabled={!isCurrent} onClick={() => onTake(table())} />
      </footer>
    </>
  );
}

function Table({ name }: { name: string }) {
  const path = ["tables", name], table: Data = getIn(scene.value, path), isOpen = useSignal(false);
  const [x, y]: number[][] = [table.x, table.y].map((each) => Array.isArray(each) ? each : []);
  // What cannot be read stays in the box, to be mended.
  const refused = useSignal<{ text: string; line: string; table: Data } | null>(null);
  const mistyped = refused.value?.table === table ? refused.value : null;
  const group: Group = getIn(catalogue.scene.fields, ["tables", "item"]);
  function type(text: string) {
    const lines = text.split("\n").filter((line) => line.trim());
    const rows = lines.map((line) => line.replaceAll("−", "-").split(/[\s,;]+/).filter(Boolean).map(Number));
    const line = lines.find((_, k) => rows[k].length !== 2 || !rows[k].every(Number.isFinite));
    const [x, y] = [0, 1].map((axis) => rows.map((row) => row[axis]));
    refused.value = line === undefined ? null : { text, line, table };
    if (!refused.value) commit(setIn(scene.value, path, { ...table, x, y }));
  }
  return (
    <div class="named">
      <NameButton name={name} isOpen={isOpen} />
      <Outline x={x} y={y} />
      {(isOpen.value || problemAt(path, true)) && (
        <div class="whole">
          {x.length <= MOST_TYPED
            ? (
              <Entry
                label={`Points of ${name}`}
                value={mistyped?.text ?? x.map((each, k) => `${each}, ${y[k]}`).join("\n")}
                invalid={!!mistyped}
                multiline
                onCommit={type}
              />
            )
            : <p class="soft">It has {x.length} points, too many to edit here.</p>}
          {mistyped
            ? (
              <p class="error" role="alert">
                "{mistyped.line}" is not a point; give two plain numbers on each line, such as 0.5, 12.
              </p>
            )
            : <p class="soft">Formulas call it as {name}(x). Shift+Enter starts a new line.</p>}
          <Trouble path={path} />
          {["x", "y"].map((axis) => <Trouble key={axis} path={[...path, axis]} below />)}
          <Fields group={group} paths={[path]} names={["x_unit", "y_unit", "smooth", "outside"]} within={name} />
          <span class="both">
            <NameEntry name={name} label={`Name of ${name}`} />
            <Button icon="trash" label={`Delete ${name}`} onClick={() => remove([name])} />
          </span>
        </div>
      )}
    </div>
  );
}

function Outline({ x, y }: { x: number[]; y: number[] }) {
  const stride = Math.ceil(x.length / MOST_DRAWN),
    kept = [...x.keys()].filter((k) => !(k % stride) || k === x.length - 1);
  const heights = kept.map((k) => y[k]), top = Math.max(...heights), range = top - Math.min(...heights) || 1;
  const points = kept.map((k) => [(x[k] - x[0]) / (x.at(-1)! - x[0]), (top - y[k]) / range]);
  return (
    <svg class="outline" viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label={`${x.length} points`}>
      <polyline
        points={points.filter((each) => each.every(Number.isFinite)).join(" ")}
        vector-effect="non-scaling-stroke"
      />
    </svg>
  );
}
