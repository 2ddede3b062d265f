/** A scene file as it is written. It is never changed in place, so an undo step is only a reference. */

export type Value = number | string;
export type Pair = readonly [Value, Value];
export type Path = readonly (string | number)[];
// deno-lint-ignore no-explicit-any
export type Data = Record<string, any>;

export interface Scene extends Data {
  format: 1;
  title?: string;
  description?: string;
  parameters?: Record<string, Value | Data>;
  variables?: Record<string, Value | Data>;
  tables?: Record<string, Data>;
  bodies?: Record<string, Data>;
  elements?: Record<string, Data>;
}

export const EMPTY: Scene = { format: 1 };
export const DEFINED = ["parameters", "variables", "tables"] as const;
export const GROUPS = [...DEFINED, "bodies", "elements"] as const;
const RESERVED = ["t", "pi", "π", "world", "true", "false"];

// deno-lint-ignore no-explicit-any
export function getIn(data: unknown, path: Path): any {
  const has = (holder: unknown, key: string | number) => holder instanceof Object && Object.hasOwn(holder, key);
  return path.reduce((holder, key) => has(holder, key) ? (holder as Data)[key] : undefined, data) ?? undefined;
}

/** A copy with one value replaced, or with undefined removed. */
export function setIn<T>(data: T, path: Path, value: unknown): T {
  if (!path.length) return value as T;
  const [key, ...rest] = path;
  const inner = setIn(getIn(data, [key]), rest, value);
  if (Array.isArray(data)) return data.toSpliced(+key, 1, ...(inner === undefined ? [] : [inner])) as T;
  if (inner !== undefined) return { ...data, [key]: inner };
  return Object.fromEntries(Object.entries(data ?? {}).filter(([other]) => other !== key)) as T;
}

export const groupOf = (scene: Scene, name: string) => GROUPS.find((group) => Object.hasOwn(scene[group] ?? {}, name));
export const pathOf = (scene: Scene, name: string): Path => [groupOf(scene, name) ?? "bodies", name];
export const isTaken = (scene: Scene, name: string) => RESERVED.includes(name) || !!groupOf(scene, name);
export const isSpellable = (name: string) => /^[\p{L}_][\p{L}\p{M}\d_]*$/u.test(name);

export function freeName(scene: Scene, wanted: string): string {
  if (!isTaken(scene, wanted)) return wanted;
  const stem = wanted.replace(/\d+$/, "");
  for (let count = 2;; count++) if (!isTaken(scene, stem + count)) return stem + count;
}

/** Whether two scenes would run alike. */
export function runsAlike(one: Scene, other: Scene): boolean {
  const words = ["title", "description", "extra"];
  return Object.keys({ ...one, ...other }).every((key) => words.includes(key) || one[key] === other[key]);
}
