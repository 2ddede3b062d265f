/** How the things of a scene are named and listed in the panel. */

import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { groupOf, pathOf } from "../model/scene.ts";
import { instrumentIndex } from "../model/sheet.ts";
import { titled } from "../model/words.ts";
import { canCopy, duplicate, kindOf, removeSelection, rename } from "../state/commands.ts";
import { pieces, scene, select, selection, sheet } from "../state/document.ts";
import { Button, Entry } from "./controls.tsx";
import { Icon } from "./icons.tsx";
import { problemAt } from "./troubles.tsx";

const ICONS: Record<string, string> = { capsule: "bar", plane: "ground", compound: "unite" };
const MOST_LISTED = 40;

const iconOf = (kind: string) => ICONS[kind] ?? kind;

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return <section>{title && <h3>{title}</h3>}{children}</section>;
}

export function NameEntry({ name, label = "Name" }: { name: string; label?: string }) {
  const refusal = useSignal<string | undefined>(undefined);
  return (
    <>
      <Entry
        label={label}
        value={name}
        invalid={!!refusal.value}
        onCommit={(text) => refusal.value = rename(name, text.trim().normalize())}
      />
      {refusal.value && <p class="error" role="alert">{refusal.value}</p>}
    </>
  );
}

export function Heading() {
  const [id, ...others] = selection.value, instrument = id && sheet.value.instruments[instrumentIndex(id)];
  if (!id) return null;
  const isPiece = !others.length && pieces.value.includes(id);
  return (
    <header class="heading">
      <Icon name={others.length ? "select" : instrument ? instrument.kind : iconOf(kindOf(id))} />
      {others.length || instrument || isPiece
        ? <h2>{others.length ? `${others.length + 1} things` : instrument ? titled(instrument.kind) : id}</h2>
        : <NameEntry key={id} name={id} />}
      {canCopy() && <Button icon="copy" label="Duplicate" keys="Ctrl+D" onClick={duplicate} />}
      {!isPiece && <Button icon="trash" label="Delete" keys="Delete" onClick={removeSelection} />}
      <Button icon="close" label="Deselect" keys="Escape" onClick={() => select([])} />
    </header>
  );
}

export function Things({ ids }: { ids: string[] }) {
  const most = useSignal(MOST_LISTED);
  return (
    <div class="things">
      {ids.filter((id) => groupOf(scene.value, id) || pieces.value.includes(id) || instrumentIndex(id) >= 0).slice(
        0,
        most.value,
      ).map((id) => {
        const instrument = sheet.value.instruments[instrumentIndex(id)],
          isBad = !instrument && problemAt(pathOf(scene.value, id), true);
        return (
          <button
            type="button"
            key={id}
            class={`chip ${isBad ? "bad" : ""}`}
            aria-label={`Select ${instrument?.kind ?? id}`}
            onClick={() => select([id])}
          >
            <Icon name={instrument?.kind ?? iconOf(kindOf(id))} />
            <span>{instrument?.kind ?? id}</span>
          </button>
        );
      })}
      {ids.length > most.value && (
        <Button
          label={`and ${ids.length - most.value} more`}
          onClick={() => most.value *= 10}
        />
      )}
    </div>
  );
}

/** A name that opens and closes its settings. */
export function NameButton({ name, isOpen }: { name: string; isOpen: Signal<boolean> }) {
  return (
    <button
      type="button"
      class="name"
      title={name}
      aria-label={`Settings of ${name}`}
      aria-expanded={isOpen.value}
      onClick={() => isOpen.value = !isOpen.value}
    >
      {name}
    </button>
  );
}
