/** Adding, removing, renaming and merging, with all that depends on the thing. */

import { catalogue, type Leaf, leaves, references } from "./declared.ts";
import { readBy, renamed, withNeeds, withReaders } from "./names.ts";
import { type Data, freeName, getIn, groupOf, GROUPS, type Scene, setIn } from "./scene.ts";
import { instrumentId, instrumentIndex, type Quantity, sheetOf, withSheet } from "./sheet.ts";

export function added(scene: Scene, group: typeof GROUPS[number], wanted: string, item: unknown): [Scene, string] {
  const name = freeName(scene, wanted);
  return [setIn(scene, [group, name], item), name];
}

const THICKNESS = "10 cm";

/** Densities, liquids and the air all need a body's third dimension. */
export function thickened(scene: Scene, bodies: readonly string[]): Scene {
  const isFlat = ({ shape, thickness }: Data) => shape && shape.kind !== "plane" && !shape.sphere && !thickness;
  return bodies.filter((name) => isFlat(scene.bodies![name])).reduce(
    (next, name) => setIn(next, ["bodies", name, "thickness"], THICKNESS),
    scene,
  );
}

const groupsIn = (scene: Scene) => new Set(Object.values(scene.bodies ?? {}).map(({ group }) => group));

/** The variables that read what has gone. One that is itself read by something that stays is left to be mended. */
function orphans(scene: Scene, gone: ReadonlySet<string>): string[] {
  const { variables = {}, elements = {} } = scene, broken = withReaders(gone, variables);
  const staying = Object.entries({ ...variables, ...elements }).filter(([name]) => !broken.has(name));
  const needed = withNeeds(staying.flatMap(([, each]) => readBy(each)), variables);
  return Object.keys(variables).filter((name) => broken.has(name) && !needed.has(name));
}

export function removed(scene: Scene, ids: readonly string[]): Scene {
  if (!ids.length) return scene;
  const gone = new Set(ids), groups = groupsIn(scene);
  for (const name of gone) { // which grows, as a body takes its elements with it
    for (const other of Object.keys(scene.elements ?? {}).filter((each) => !gone.has(each))) {
      for (const { holder: { path } } of references(scene, other).filter(({ value }) => value === name).reverse()) {
        const index = path.at(-1),
          isMidway = typeof index === "number" && index > 0 && getIn(scene, [...path.slice(0, -1), index + 1]);
        if (isMidway) scene = setIn(scene, path, undefined);
        else gone.add(other);
      }
    }
  }
  orphans(scene, gone).forEach((name) => gone.add(name));
  for (const group of new Set([...gone].flatMap((name) => groupOf(scene, name) ?? []))) {
    scene = setIn(
      scene,
      [group],
      Object.fromEntries(Object.entries(scene[group]!).filter(([name]) => !gone.has(name))),
    );
  }
  const left = groupsIn(scene), isLost = (name: string) => (gone.has(name) || groups.has(name)) && !left.has(name);
  if (scene.pairs) scene = { ...scene, pairs: scene.pairs.filter(({ a, b }: Data) => !isLost(a) && !isLost(b)) };
  const stays = ({ of }: Quantity) => !readBy(of).some((name) => gone.has(name));
  for (const of of Object.keys(scene.start ?? {})) if (!stays({ of })) scene = setIn(scene, ["start", of], undefined);
  if (!scene.extra?.studio) return scene;
  const { instruments, graphs, pause } = sheetOf(scene), indices = ids.map(instrumentIndex);
  return withSheet(scene, {
    ...pause && !stays({ of: pause }) && { pause: undefined },
    instruments: instruments.filter(({ points }, k) =>
      !indices.includes(k) && !points.some(({ body }) => gone.has(body!))
    ),
    graphs: graphs.map((graph) => ({ ...graph, y: graph.y.filter(stays) })).filter(({ x, y }) =>
      y.length && (!x || stays(x))
    ),
  });
}

export const isExpression = ({ field, path }: Leaf) =>
  field.type === "number" || !!field.reads || ["parameters", "variables"].includes(String(path[0]));

/** Puts other text for each of these names wherever it is used. */
export function substituted(scene: Scene, names: ReadonlyMap<string, string>): Scene {
  const inCurves = new Map([...names].filter(([name]) => name !== "u")); // a curve's formula has a u of its own
  for (const leaf of [...leaves(catalogue.scene, scene)]) {
    const { field, path, value } = leaf, seen = field.reads === "u" ? inCurves : names;
    if (typeof value !== "string") continue;
    const whole = (isExpression(leaf) || field.pick === "body" || path[0] === "pairs") && seen.get(value);
    const text = whole ? whole.replace(/^\((.*)\)$/, "$1") : isExpression(leaf) ? renamed(value, seen) : value;
    if (text !== value) scene = setIn(scene, path, text);
  }
  if (scene.start) {
    const texts = new Map(Object.keys(scene.start).map((text) => [text, renamed(text, names)]));
    scene = { ...scene, start: rekeyed(scene.start, texts) };
  }
  if (!scene.extra?.studio) return scene;
  const { instruments, graphs, colours, pause } = sheetOf(scene);
  const quantity = (each: Quantity) => ({
    ...each,
    of: renamed(each.of, names),
    label: each.label && renamed(each.label, names),
  });
  return withSheet(scene, {
    instruments: instruments.map((each) => ({
      ...each,
      points: each.points.map((spot) => names.has(spot.body!) ? { ...spot, body: names.get(spot.body!) } : spot),
    })),
    graphs: graphs.map(({ x, y, formula, ...rest }) => ({
      ...rest,
      y: y.map(quantity),
      x: x && quantity(x),
      formula: formula && renamed(formula, names),
    })),
    colours: rekeyed(colours, names),
    ...pause && { pause: renamed(pause, names) },
  });
}

const rekeyed = <T>(items: Record<string, T>, names: ReadonlyMap<string, string>) =>
  Object.fromEntries(Object.entries(items).map(([key, item]) => [names.get(key) ?? key, item]));

/** Renames things of any group. */
export function withNames(scene: Scene, names: ReadonlyMap<string, string>): Scene {
  const groups = GROUPS.filter((group) => scene[group]).map((group) => [group, rekeyed(scene[group]!, names)]);
  return substituted({ ...scene, ...Object.fromEntries(groups) }, names);
}

export const isAlike = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** The names by which a pair may know the bodies and ropes of a scene. */
export function tagsOf({ bodies = {}, elements = {} }: Scene): Set<string> {
  const shared = Object.values(bodies).flatMap(({ group, material }) => [group ?? [], material ?? []].flat());
  return new Set([...Object.keys({ ...bodies, ...elements }), ...shared]);
}

/** What expressions may name beside the bodies and elements. */
export const definitionsOf = ({ parameters, variables, tables }: Scene): Data => ({
  ...parameters,
  ...variables,
  ...tables,
});

/** The definitions of a part that mean the same in the scene: they are written alike, as is all that they read. */
function commonDefinitions(scene: Scene, part: Scene, shared: readonly string[]): string[] {
  const own = definitionsOf(part);
  const differs = (name: string) =>
    Object.hasOwn(own, name)
      ? !isAlike(own[name], getIn(scene, [groupOf(part, name)!, name]))
      : !!groupOf(scene, name) && !shared.includes(name);
  const different = withReaders(Object.keys({ ...own, ...part.bodies, ...part.elements }).filter(differs), own);
  return Object.keys(own).filter((name) => !different.has(name));
}

/** Gives new names to a part's materials, where the scene has other materials of those names. */
function withOwnMaterials(scene: Scene, part: Scene): Scene {
  for (const [name, material] of Object.entries<Data>(part.materials ?? {})) {
    const theirs = getIn(scene.materials, [name]);
    // One that changes a built-in material needs that name, and so the scene's own holds.
    if (!theirs || isAlike(theirs, material) || catalogue.materials.includes(name)) continue;
    const to = freeName({ format: 1, bodies: { ...scene.materials, ...part.materials } }, name);
    part = { ...part, materials: rekeyed(part.materials, new Map([[name, to]])) };
    for (const { field, path, value } of [...leaves(catalogue.scene, part)]) {
      const isUse = field.pick === "material" || path[0] === "pairs" && field.type === "text";
      if (isUse && value === name) part = setIn(part, path, to);
    }
  }
  return part;
}

/**
 * Puts part of a scene into another, under free names. The `shared` bodies are the scene's own already. Returns the
 * scene, and the things that are new in it.
 */
export function merged(scene: Scene, part: Scene, shared: readonly string[] = []): [Scene, string[]] {
  const common = new Set([...shared, ...commonDefinitions(scene, part, shared)]), names = new Map<string, string>();
  const taken: Data = Object.assign({}, ...GROUPS.flatMap((group) => [scene[group], part[group]]));
  for (const name of GROUPS.flatMap((group) => Object.keys(part[group] ?? {}))) {
    if (!groupOf(scene, name) || common.has(name)) continue;
    names.set(name, freeName({ format: 1, bodies: taken }, name));
    taken[names.get(name)!] = {};
  }
  const known = new Set([...tagsOf(scene), ...tagsOf(part)]);
  const meaningful = (part.pairs ?? []).filter(({ a, b }: Data) => known.has(a) && known.has(b));
  part = withOwnMaterials(scene, withNames({ ...part, pairs: meaningful }, names));

  const isNew = ([name]: [string, unknown]) => !common.has(name), next = { ...scene };
  const additions = (group: string) => Object.fromEntries(Object.entries(part[group] ?? {}).filter(isNew));
  const extend = (key: string, all: Data) => Object.keys(all).length && (next[key] = all);
  for (const group of GROUPS) extend(group, { ...scene[group], ...additions(group) });
  extend("start", { ...scene.start, ...part.start });
  extend("materials", { ...part.materials, ...scene.materials });
  const endsOf = ({ a, b }: Data) => [a, b].sort(), pairs: Data[] = scene.pairs ?? [];
  const isUnruled = (pair: Data) => !pairs.some((each) => isAlike(endsOf(each), endsOf(pair)));
  extend("pairs", [...pairs, ...part.pairs.filter(isUnruled)]);
  // An empty scene takes the part's whole world. Any other takes only its air, which acts through elements alone.
  const air = part.world?.air_density, isEmpty = !Object.keys(scene.bodies ?? {}).length;
  extend("world", { ...isEmpty ? part.world : air && { air_density: air }, ...scene.world });

  const old = sheetOf(scene), { instruments, graphs, colours, pause } = sheetOf(part);
  const sheet = {
    ...pause && !old.pause && { pause },
    ...instruments.length && { instruments: [...old.instruments, ...instruments] },
    ...graphs.length &&
      { graphs: [...old.graphs, ...graphs.filter((one) => !old.graphs.some((g) => isAlike(g, one)))] },
    ...Object.keys(colours).length && { colours: { ...colours, ...old.colours } },
  };
  return [Object.keys(sheet).length ? withSheet(next, sheet) : next, [
    ...Object.keys({ ...additions("bodies"), ...additions("elements") }),
    ...instruments.map((_, index) => instrumentId(old.instruments.length + index)),
  ]];
}
