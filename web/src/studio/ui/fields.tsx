/** A control for each type of field that a kind can declare. */

import { useSignal } from "@preact/signals";
import { useId } from "preact/hooks";
import { starter } from "../model/declared.ts";
import { usesParameters } from "../model/names.ts";
import type { Field, Group } from "../model/protocol.ts";
import { type Data, getIn, type Path, setIn } from "../model/scene.ts";
import { amount, degrees, prose, spaced, titled } from "../model/words.ts";
import { editField } from "../state/fields.ts";
import { scene } from "../state/document.ts";
import { drawn } from "../state/engine.ts";
import { Button, Choice, Entry } from "./controls.tsx";
import { Control, labelOf, MakeSlider, type Props, valueAt } from "./inputs.tsx";
import { ModelTag, problemAt, Trouble } from "./troubles.tsx";

export const under = (paths: Path[], ...keys: (string | number)[]) => paths.map((path) => [...path, ...keys]);
export function Fields(
  { group, paths, names = Object.keys(group.fields), within }: {
    group: Group;
    paths: Path[];
    names?: string[];
    within?: string;
  },
) {
  return (
    <>
      {names.map((name) => (
        <AnyField key={name} name={name} field={group.fields[name]} paths={under(paths, name)} within={within} />
      ))}
    </>
  );
}

function AnyField(props: Props) {
  const { field } = props;
  if (field.type === "group" || field.type === "kinds") return <Nested {...props} />;
  if (field.type === "list" || field.type === "named") return <Many {...props} field={field} />;
  return <Row {...props} />;
}

function Row(props: Props) {
  const { name, field, paths } = props, id = useId(), value = valueAt(paths);
  const problem = problemAt(paths[0], true), worked = getIn(drawn.value.values, paths[0]);
  const isFormula = [value].flat().some((each) => usesParameters(scene.value, each)) &&
    [worked].flat().every(Number.isFinite);
  const show = (number: number) =>
    field.unit === "rad" ? degrees(number) : amount(number, field.unit ?? "", 5, drawn.value.noise[field.unit ?? ""]);
  return (
    <div class={`field ${field.type}`}>
      <span title={prose(field.about)}>{titled(name)}</span>
      <Control {...props} invalid={!!problem} describedBy={id} />
      {field.type === "number" && <MakeSlider {...props} />}
      {isFormula && !problem && <p class="worked">= {[worked].flat().map(show).join(", ")}</p>}
      {problem ? <Trouble path={paths[0]} below id={id} /> : <p class="about" id={id}>{prose(field.about)}</p>}
      {![0, false].includes(value ?? field.default) && <ModelTag field={field} />}
    </div>
  );
}

const CURVE_FORMS = [["x", "y", "from", "to"], ["points"], ["sides"]];

/** A curve is given in one of three forms. Once it is, the fields of the others are left out. */
function inUse({ fields }: Group, value: Data): string[] {
  const unused = CURVE_FORMS.filter((form) => !form.some((name) => name in value));
  const isCurve = CURVE_FORMS.flat().every((name) => name in fields) && unused.length < CURVE_FORMS.length;
  return Object.keys(fields).filter((name) => !(isCurve && unused.flat().includes(name)));
}

/** A group of fields, which may be left out as a whole, or may be of one of several kinds. */
function Nested(props: Props) {
  const { name, field, paths } = props, value: Data | undefined = valueAt(paths), label = labelOf(props);
  const group = field.type === "kinds" ? field.kinds[value?.kind] : field as Group;
  const kinds: [string, string][] = field.type === "kinds" ? Object.keys(field.kinds).map((kind) => [kind, kind]) : [];
  return (
    <>
      <div class="field">
        <span title={prose(field.about)}>{titled(name)}</span>
        {field.type === "kinds"
          ? (
            <Choice
              label={label}
              value={value?.kind ?? ""}
              options={field.required ? kinds : [...kinds, ["", "none"]]}
              onChoose={(kind) => editField(paths, kind ? starter(field, kind) : undefined)}
            />
          )
          : !field.required && (
            <input
              type="checkbox"
              role="switch"
              aria-label={label}
              checked={!!value}
              onChange={() => editField(paths, value ? undefined : starter(field))}
            />
          )}
        <Trouble path={paths[0]} />
        <p class="about">{prose(field.about)}</p>
      </div>
      {value && (
        <div class="nested">
          <ModelTag field={group} />
          <Fields
            group={group}
            paths={paths}
            names={inUse(group, value)}
            within={field.type === "kinds" ? props.within : label}
          />
        </div>
      )}
    </>
  );
}

const NOUNS: Record<string, string> = { path: "stop", through: "point" }; // for one item of a list
const MOST_UNFOLDED = 6; // items

function Many(props: Props<Field & { item: Field }>) {
  const { name, field, paths } = props, value = valueAt(paths) ?? starter(field), isList = field.type === "list";
  const keys = Object.keys(value).map((key) => isList ? +key : key), isOpen = useSignal(keys.length <= MOST_UNFOLDED);
  const item = { ...field.item, required: true },
    noun = NOUNS[name] ?? name.replace(/ices$/, "ex").replace(/s$/, "");
  const add = (key: string | number) =>
    editField(paths, setIn(value, [key], isList && keys.length ? value.at(-1) : starter(item)));
  return (
    <>
      <div class="field">
        <span title={prose(field.about)}>{titled(name)}</span>
        <span class="both">
          {isList
            ? <Button icon="plus" worded label={`Add a ${spaced(noun)}`} onClick={() => add(keys.length)} />
            : (
              <Entry
                label={`New ${noun}`}
                value=""
                placeholder="a new name"
                onCommit={(text) => text.trim() && !keys.includes(text.trim()) && add(text.trim())}
              />
            )}
          {!isOpen.value && <Button label={`Show ${keys.length}`} onClick={() => isOpen.value = true} />}
        </span>
        <Trouble path={paths[0]} below={!isOpen.value} />
      </div>
      {isOpen.value && keys.map((key) => {
        const title = isList ? `${noun} ${+key + 1}` : String(key), own = under(paths, key);
        const remove = (
          <Button
            icon="close"
            kind="quiet"
            label={`Remove ${title}`}
            onClick={() => editField(own, undefined)}
          />
        );
        if (item.type !== "group") {
          return (
            <div class="item" key={key}>
              <div>
                <AnyField name={title} field={item} paths={own} />
              </div>
              {remove}
            </div>
          );
        }
        const given = Object.values(value[key]).filter((each) => typeof each === "string").join(", ");
        return (
          <div class="item" key={key}>
            <details open={!!problemAt(own[0], true) || undefined}>
              <summary>
                {titled(title)} <span class="soft">{given}</span>
              </summary>
              <Trouble path={own[0]} />
              <Fields group={item} paths={own} within={title} />
            </details>
            {remove}
          </div>
        );
      })}
    </>
  );
}
