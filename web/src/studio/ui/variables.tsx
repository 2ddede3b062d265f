/** The scene's variables: named expressions, and states with a rate or with events that set them. */

import { useSignal } from "@preact/signals";
import { added } from "../model/edits.ts";
import { type Data, getIn, type Path, setIn } from "../model/scene.ts";
import { addGraph, remove } from "../state/commands.ts";
import { commit, scene } from "../state/document.ts";
import { edit } from "../state/fields.ts";
import { typedValue } from "../state/reading.ts";
import { Button, Entry } from "./controls.tsx";
import { NameButton, NameEntry, Section } from "./things.tsx";
import { problemAt, Trouble } from "./troubles.tsx";

export function Variables() {
  const add = (name: string, item: unknown) => () => commit(added(scene.value, "variables", name, item)[0]);
  return (
    <Section title="Variables">
      {Object.keys(scene.value.variables ?? {}).map((name) => <Variable key={name} name={name} />)}
      <div class="buttons">
        <Button icon="plus" worded label="Add a formula" onClick={add("formula", "t")} />
        <Button icon="plus" worded label="Add a state" onClick={add("state", { start: 0, rate: 0 })} />
      </div>
    </Section>
  );
}

function Variable({ name }: { name: string }) {
  const path = ["variables", name], written = getIn(scene.value, path), isOpen = useSignal(false);
  const isState = written instanceof Object && !("value" in written), resets: Data[] = written.set ?? [];
  const put = (place: Path, value: unknown) => commit(setIn(scene.value, [...path, ...place], value));
  const type = (place: Path, text: string) =>
    edit(async () => put(place, place.at(-1) === "when" ? text : await typedValue(text, getIn(written, place))));
  const entry = (label: string, place: Path, placeholder = "") => (
    <Entry
      label={label}
      value={String(getIn(scene.value, [...path, ...place]) ?? "")}
      placeholder={placeholder}
      invalid={!!problemAt([...path, ...place])}
      onCommit={(text) => (text.trim() || placeholder) && type(place, text)}
    />
  );
  return (
    <div class="named">
      <NameButton name={name} isOpen={isOpen} />
      {isState ? entry(`Start of ${name}`, ["start"]) : entry(name, written instanceof Object ? ["value"] : [])}
      {isState && <span class="soft">rate</span>}
      {isState && entry(`Rate of ${name}`, ["rate"], "none")}
      {resets.map((_, k) => (
        <>
          <span class="soft">when</span>
          {entry(`Event ${k + 1} of ${name}`, ["set", k, "when"])}
          <span class="soft">set to</span>
          <span class="both">
            {entry(`New value ${k + 1} of ${name}`, ["set", k, "to"])}
            <Button
              icon="close"
              kind="quiet"
              label={`Remove event ${k + 1}`}
              onClick={() => put(["set", k], undefined)}
            />
          </span>
        </>
      ))}
      <Trouble path={path} below />
      {isOpen.value && (
        <div class="whole buttons">
          <NameEntry name={name} label={`Name of ${name}`} />
          {isState && (
            <Button
              icon="plus"
              worded
              label="Add an event"
              onClick={() => put(["set"], [...resets, { when: "t > 1 s", to: written.start }])}
            />
          )}
          <Button icon="graph" label={`Graph ${name}`} onClick={() => addGraph({ y: [{ of: name }] })} />
          <Button icon="trash" label={`Delete ${name}`} onClick={() => remove([name])} />
        </div>
      )}
    </div>
  );
}
