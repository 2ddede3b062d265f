/** The scene's parameters. */

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { roundStep, tidy } from "../../numbers.ts";
import { type Data, getIn, setIn, type Value } from "../model/scene.ts";
import { amount } from "../model/words.ts";
import { fittedText } from "../state/analysis.ts";
import { addParameter, removeParameter } from "../state/commands.ts";
import { commit, scene } from "../state/document.ts";
import { drawn } from "../state/engine.ts";
import { edit } from "../state/fields.ts";
import { setParameter } from "../state/player.ts";
import { typedValue } from "../state/reading.ts";
import { Button, Entry } from "./controls.tsx";
import { SolveFor } from "./solve.tsx";
import { NameButton, NameEntry } from "./things.tsx";
import { problemAt, Trouble } from "./troubles.tsx";

export function Sliders() {
  const names = Object.keys(scene.value.parameters ?? {});
  if (!names.length) return null;
  return (
    <section class="sliders" aria-label="Sliders">
      <h3>
        Sliders <Button icon="plus" kind="quiet" label="Add a slider" onClick={addParameter} />
      </h3>
      {names.map((name) => <Slider key={name} name={name} />)}
    </section>
  );
}

function Slider({ name }: { name: string }) {
  const written = scene.value.parameters![name],
    declared: Data = written instanceof Object ? written : { value: written };
  const known = getIn(drawn.value.parameters, [name]), path = ["parameters", name], unit = known?.unit ?? "";
  const isOpen = useSignal(false), isSolving = useSignal(false), drag = useRef({});
  const value = known?.slides ? parseFloat(String(declared.value).replace("−", "-")) : known?.value;
  // Without bounds of its own it spans twice its value, and holds that range for as long as the value is inside.
  const span = useRef(0);
  if (!(Math.abs(value) <= span.current && Math.abs(value) >= span.current / 1000)) {
    span.current = roundStep(2 * Math.abs(value) || span.current || 1);
  }
  const [min, max] = [
    tidy(known?.min ?? Math.min(0, Math.sign(value) * span.current)),
    tidy(known?.max ?? (value < 0 ? 0 : span.current)),
  ];
  const isCount = !unit && [min, max, value].every(Number.isInteger) && max - min > 2 && known?.max != null;
  const withUnit = (number: number): Value => unit ? `${number} ${unit}` : number;
  // A value without a unit of its own is shown in that of the slider.
  const typed = (text: string, old?: Value) => typedValue(text, `${old ?? ""} + 1 ${unit}`, unit);
  const bound = (side: "min" | "max") => (
    <Entry
      label={`${name} ${side}`}
      value={String(declared[side] ?? "")}
      placeholder={side}
      onCommit={(text) =>
        edit(async () => {
          const limit = await typed(text, declared[side]);
          commit(setIn(scene.value, path, setIn(declared, [side], limit)));
        })}
    />
  );
  const problem = problemAt(path, true), step = isCount ? 1 : roundStep((max - min) / 150 || 1);
  return (
    <div class="slider">
      <NameButton name={name} isOpen={isOpen} />
      {known?.slides
        ? (
          <input
            type="range"
            aria-label={`${name} slider`}
            aria-valuetext={amount(value, unit)}
            {...{ min, max, value, step }}
            style={{ "--share": `${100 * (value - min) / (max - min)}%` }}
            onInput={({ currentTarget }) => setParameter(name, withUnit(tidy(+currentTarget.value)), drag.current)}
            onChange={() => drag.current = {}}
          />
        )
        : <span class="soft">{known && !problem && `= ${amount(value, unit)}`}</span>}
      <Entry
        label={name}
        value={String(declared.value)}
        invalid={!!problem}
        onCommit={(text) => text.trim() && edit(async () => setParameter(name, (await typed(text, declared.value))!))}
      />
      {fittedText(name) && <small class="fitted soft" role="note">Fitted: {fittedText(name)}</small>}
      <Trouble path={path} below />
      {(isOpen.value || problem) && (
        <div class="settings">
          <NameEntry name={name} label={`Name of ${name}`} />
          {bound("min")}
          {bound("max")}
          <Button icon="trash" label={`Delete ${name}`} onClick={() => removeParameter(name)} />
          {known?.slides && (
            <Button
              label={`Solve for ${name}…`}
              kind="outlined solving"
              onClick={() => isSolving.value = true}
            />
          )}
        </div>
      )}
      {isSolving.value && <SolveFor name={name} onClose={() => isSolving.value = false} />}
    </div>
  );
}
