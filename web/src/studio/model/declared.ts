/** Walks scenes by their kinds' declarations, so that nothing here knows a kind by name. */

import type { Catalogue, Field, Group } from "./protocol.ts";
import { type Data, getIn, type Path, type Scene } from "./scene.ts";

export let catalogue: Catalogue;

export function declare(received: Catalogue) {
  catalogue = received;
}

const itemOf = (group: string) => getIn(catalogue.scene.fields, [group, "item"]);
export const bodyGroup = (): Group => itemOf("bodies");
export const elementKinds = (): Record<string, Group> => itemOf("elements").kinds;
export const shapeKinds = (): Record<string, Group> => getIn(bodyGroup().fields, ["shape", "kinds"]);

export interface Leaf {
  field: Field;
  path: Path;
  value: unknown;
  /** The object that it is a field of. */
  holder: { group: Group; path: Path; data: Data };
}

/** Every declared field, and every item in one, whether or not it has a value. */
export function* leaves(group: Group, data: Data, path: Path = []): Generator<Leaf> {
  const holder = { group, path, data };
  for (const [name, field] of Object.entries(group.fields)) {
    yield* within({ field, path: [...path, name], value: data[name], holder });
  }
}

function* within(leaf: Leaf): Generator<Leaf> {
  const { field, value, path } = leaf;
  yield leaf;
  if (!(value instanceof Object) || path[0] === "tables") return; // a table's points are many, and only numbers
  if (field.type === "group") yield* leaves(field, value, path);
  if (field.type === "kinds") yield* leaves(field.kinds[(value as Data).kind], value, path);
  for (const [key, item] of "item" in field ? Object.entries(value) : []) {
    yield* within({
      ...leaf,
      field: (field as { item: Field }).item,
      path: [...path, Array.isArray(value) ? +key : key],
      value: item,
    });
  }
}

const elementLeaves = (scene: Scene, name: string) => {
  const element = scene.elements![name];
  return [...leaves(elementKinds()[element.kind], element, ["elements", name])];
};

/** The fields of an element that name a body. */
export function references(scene: Scene, name: string): (Leaf & { value: string })[] {
  return elementLeaves(scene, name).filter((leaf): leaf is Leaf & { value: string } =>
    leaf.field.pick === "body" && typeof leaf.value === "string"
  );
}

export const elementsOn = (scene: Scene, body: string) =>
  Object.keys(scene.elements ?? {}).filter((name) => references(scene, name).some(({ value }) => value === body));

/** A point or a direction of an element, and the body that it rides with. */
export interface Mount extends Leaf {
  body?: string;
  is: "point" | "direction";
  /** What it rides with as the mechanism moves, where that is not `body`. */
  base?: string;
}

export const isPoint = (field: Field) => field.type === "pair" && field.pick === "point";
export const isDirection = (field: Field) => field.type === "pair" && field.unit === "";

export function mounts(scene: Scene, name: string): Mount[] {
  const { b = "world", on_a, on_b } = scene.elements![name];
  // A field that is given in a body's own frame rides with it as it is.
  const isMount = ({ field, path: [, , key], value }: Leaf) =>
    key === "on_b"
      ? field.type === "pair" && !!on_b && b === "world"
      : isDirection(field)
      ? !on_b || b === "world"
      : isPoint(field) && (!!value || !(key === "at_b" ? on_b : on_a));
  return elementLeaves(scene, name).filter(isMount).map((leaf) => {
    const { group, data } = leaf.holder, key = leaf.path.at(-1);
    const bodyFields = Object.keys(group.fields).filter((each) => group.fields[each].pick === "body");
    const isOwn = (each: string) => key === `at_${each}` || (key === `on_${each}` && !group.fields.at);
    const own = bodyFields.find(isOwn) ?? bodyFields[0];
    return {
      ...leaf,
      body: typeof key === "number" || data[own] === "world" ? undefined : data[own] ?? undefined,
      is: isDirection(leaf.field) ? "direction" : "point",
      base: key === "on_b" || (isDirection(leaf.field) && "b" in group.fields) ? b : undefined,
    };
  });
}

/** A plausible value for a field that must have one. */
export function starter(field: Field, kind?: string): unknown {
  if (field.default != null) return field.default;
  switch (field.type) {
    case "number":
      return field.unit ? `1 ${field.unit}` : 1;
    case "pair":
      return [0, 0];
    case "choice":
      return field.options[0];
    case "kinds": {
      const chosen = kind ?? Object.keys(field.kinds)[0];
      return { kind: chosen, ...starter(field.kinds[chosen]) as Data, ...catalogue.examples[chosen] };
    }
    case "group":
      return Object.fromEntries(
        Object.entries(field.fields).filter(([name, each]) => each.required || name === "speed") // a motor's
          .map(([name, each]) => [name, starter(each)]),
      );
  }
  return { flag: false, text: "", list: [], named: {} }[field.type];
}
