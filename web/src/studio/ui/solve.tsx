/** Moves a slider to where a measure reaches a target. */

import { signal } from "@preact/signals";
import { fromTyped } from "../model/expressions.ts";
import type { Solved } from "../model/protocol.ts";
import { unitSign } from "../model/words.ts";
import { moveSliders } from "../state/analysis.ts";
import { getIn } from "../model/scene.ts";
import { scene, sheet } from "../state/document.ts";
import { drawn } from "../state/engine.ts";
import { pause } from "../state/player.ts";
import { Button, Dialog } from "./controls.tsx";
import { useQuestion } from "./question.tsx";

const FIELDS = {
  measure: ["So that", "a measure, such as ball.x"],
  target: ["Equals", "such as 20 m"],
  until: ["At the time", "such as 5 s"],
  stop: ["Or as soon as", "optional, such as ball.y < 0"],
};

/** The question stays, to be asked of another slider. */
const typed = signal({ measure: "", target: "", until: "", stop: "" });

export function SolveFor({ name, onClose }: { name: string; onClose(): void }) {
  const { ask, adopt, isBusy, result, status, notes } = useQuestion<Solved>(
    "solve",
    ({ values, nearest }) => moveSliders([{ name, value: values[nearest] }]),
  );
  const { measure, target, until, stop } = typed.value, isWhole = [measure, target, until].every((each) => each.trim());
  const declared = getIn(scene.value, ["parameters", name]), present = declared?.value ?? declared;
  function solve(event?: Event) {
    event?.preventDefault();
    if (!isWhole || isBusy) return;
    pause();
    ask({ name, measure, target: fromTyped(target), until: fromTyped(until), stop: stop.trim() || null });
  }
  const graphed = sheet.value.graphs.flatMap(({ y }) => y.map(({ of }) => of));
  return (
    <Dialog title={`Solve for ${name}`} kind="small asking" onClose={onClose}>
      {Object.entries(FIELDS).map(([key, [label, placeholder]]) => (
        <label class="field" key={key}>
          <span>{label}</span>
          <input
            class="entry"
            value={getIn(typed.value, [key])}
            placeholder={placeholder}
            list={key === "measure" ? "solvable" : undefined}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            onInput={({ currentTarget }) => typed.value = { ...typed.value, [key]: currentTarget.value }}
            onKeyDown={(event) => event.key === "Enter" && solve(event)}
          />
        </label>
      ))}
      <datalist id="solvable">
        {[...new Set([...graphed, ...drawn.value.measures])].map((each) => <option key={each} value={each} />)}
      </datalist>
      {status}
      {result && (
        <div class="things" role="group" aria-label="Solutions">
          {result.values.map((value) => (
            <Button
              key={value}
              kind="outlined"
              label={`${name} = ${unitSign(String(value))}`}
              pressed={value === present}
              onClick={() => (moveSliders([{ name, value }]), adopt())}
            />
          ))}
        </div>
      )}
      {notes}
      <footer>
        <Button label="Solve" kind="primary" disabled={isBusy || !isWhole} onClick={solve} />
      </footer>
    </Dialog>
  );
}
