/** The names in expressions. Only the server parses: it splits each text once, and the pieces are kept here. */

import { type Data, getIn, groupOf, type Scene } from "./scene.ts";
import { sheetOf } from "./sheet.ts";

/** Each text in pieces, of which every second is a name. */
const splits = new Map<string, string[]>();
/** The parts of scenes whose texts have all been split. Scenes never change in place, so this stays true. */
const known = new WeakSet<object>();

export function learn(split: string[][]) {
  for (const pieces of split) splits.set(pieces.join(""), pieces);
}

function unsplitIn(value: unknown): string[] {
  if (typeof value === "string") return splits.has(value) ? [] : [value];
  if (!(value instanceof Object) || known.has(value)) return [];
  const texts = Object.values(value).flatMap(unsplitIn);
  if (!texts.length) known.add(value);
  return texts;
}

/** The texts of a scene that the server has yet to split. */
export function unsplit(scene: Scene): string[] {
  const { parameters, variables, world, materials, pairs, bodies, elements, start } = scene,
    held = Object.entries(start ?? {});
  const { pause } = sheetOf(scene);
  return [
    ...new Set(
      unsplitIn([parameters, variables, pause, world, materials, pairs, bodies, elements, held, sheetOf(scene).graphs]),
    ),
  ];
}

/** Those in a text, or in all the texts of a part of a scene. */
export function namesIn(value: unknown): string[] {
  if (typeof value === "string") return (splits.get(value) ?? []).filter((_, k) => k % 2);
  return value instanceof Object ? Object.values(value).flatMap(namesIn) : [];
}

/** The owner in a lone measure such as "ball.y". There it may have a name that no expression could spell. */
export const ownerOf = (text: string) => text.slice(0, Math.max(text.lastIndexOf("."), 0));

/** The names that the texts in a part of a scene read, be they expressions or lone measures. */
export function readBy(value: unknown): string[] {
  if (typeof value === "string") return [ownerOf(value), ...namesIn(value)];
  return value instanceof Object ? Object.values(value).flatMap(readBy) : [];
}

/** These names, and those of the definitions that read one of them, directly or through another. */
export function withReaders(names: Iterable<string>, definitions: Data = {}): Set<string> {
  const found = new Set(names), reads = Object.entries(definitions).map(([name, each]) => ({ name, of: readBy(each) }));
  for (let count = -1; count < found.size;) {
    count = found.size;
    for (const { name, of } of reads) if (of.some((each) => found.has(each))) found.add(name);
  }
  return found;
}

/** These names, and those that their definitions read, directly or through another. */
export function withNeeds(names: Iterable<string>, definitions: Data = {}): Set<string> {
  const found = new Set(names);
  for (const name of found) readBy(getIn(definitions, [name])).forEach((each) => found.add(each));
  return found;
}

export function renamed(text: string, names: ReadonlyMap<string, string>): string {
  const owner = ownerOf(text), pieces = splits.get(text) ?? [text];
  if (names.has(owner) && namesIn(text).every((name) => owner.includes(name))) {
    return names.get(owner) + text.slice(owner.length);
  }
  // Without spaces, the k of "4 N/k" would become part of the unit if it were renamed to m.
  const apart = (piece: string) => piece.replace(/(\d\s*[\p{L}°%][^\s()]*)([*/])$/u, "$1 $2 ");
  return pieces.map((piece, k) => k % 2 ? names.get(piece) ?? piece : names.has(pieces[k + 1]) ? apart(piece) : piece)
    .join("");
}

/** Puts other text for each measure that `change` gives some for. */
export function withMeasures(text: string, change: (owner: string, measure: string) => string | undefined): string {
  const pieces = [...splits.get(text) ?? [text]];
  for (let k = 1; k < pieces.length; k += 2) {
    const [dotted, measure] = pieces[k + 1].match(/^\s*\.\s*(\w+)/) ?? [], other = dotted && change(pieces[k], measure);
    if (other) pieces.splice(k, 2, other, pieces[k + 1].slice(dotted.length));
  }
  return pieces.join("");
}

export function usesParameters(scene: Scene, value: unknown): value is string {
  return typeof value === "string" && namesIn(value).some((name) => groupOf(scene, name) === "parameters");
}
