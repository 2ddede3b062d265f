/**
 * Starts Python under Pyodide, with the engine imported. Importing takes seconds, so the first start keeps a snapshot
 * of Python's memory in the browser's cache, and later ones restore that.
 *
 * A snapshot holds no code. So every shared library is loaded before Python starts, at addresses that are then the
 * same each time, and a snapshot is used only if they are. Pyodide calls its snapshots experimental: look at this
 * file whenever its version changes.
 */

import { untarred } from "./tar.ts";

// deno-lint-ignore no-explicit-any
type Foreign = any; // Pyodide and Emscripten are fetched when the site is built, so their types are not here

type Lock = { info: { python: string } };

/** Each is awaited only when it is needed, so that compiling goes on beside the downloads. */
export interface Parts {
  loader: Promise<Foreign>;
  runtime: Promise<Foreign>;
  wasm(): Promise<Response>;
  core: Promise<Uint8Array>;
  lock: Lock;
}

/** A snapshot's body is the memory that is in use, and this is its header. `own` is Pyodide's part. */
interface Preamble {
  layout: string;
  size: number;
  own: number[];
}

const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...new Uint8Array(18)]);
const PREAMBLE = "Atwood-Snapshot", RTLD_NOW = 2;
const WARM_UP = "import gc; gc.disable(); import atwood.studio.in_browser, atwood.studio.warm_up; gc.enable()";

const libraryOf = (lock: Lock) => `/lib/python${lock.info.python.split(".", 2).join(".")}`;

export const restored = async (parts: Parts, snapshot: Response): Promise<Foreign> =>
  (await boot(parts, { ...JSON.parse(snapshot.headers.get(PREAMBLE)!), memory: snapshot.body })).pyodide;

export async function started(parts: Parts, onBoot: () => void): Promise<{ pyodide: Foreign; snapshot: Response }> {
  const { pyodide, layout } = await boot(parts), module = pyodide._module;
  onBoot();
  pyodide.runPython(WARM_UP);
  // Pyodide would copy the whole heap, and the cache would copy that again. It is shown an empty one.
  const heap = module.HEAP8, size = module._sbrk(0);
  module.HEAP8 = heap.subarray(0, 0);
  const preamble: Preamble = { layout, size, own: [...pyodide.makeMemorySnapshot()] };
  module.HEAP8 = heap;
  const headers = { [PREAMBLE]: JSON.stringify(preamble) };
  return { pyodide, snapshot: new Response(new Blob([heap.subarray(0, size)]), { headers }) };
}

/** Puts a tar archive's files in Python's library, and returns their paths. */
export function unpack(system: Foreign, lock: Lock, archive: Uint8Array): string[] {
  const library = libraryOf(lock), made = new Set<string>();
  return [...untarred(archive)].map(([name, content]) => {
    const path = `${library}/${name}`, folder = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(folder)) system.mkdirTree(folder), made.add(folder);
    system.writeFile(path, content, { canOwn: true });
    return path;
  });
}

async function refill(module: Foreign, size: number, memory: ReadableStream<Uint8Array>) {
  let filled = 0;
  if (size > module.HEAPU8.length) module.growMemory(size);
  await memory.pipeTo(
    new WritableStream({ write: (chunk) => void (module.HEAPU8.set(chunk, filled), filled += chunk.length) }),
  );
  if (filled !== size) throw new Error("the snapshot is not whole");
}

async function boot(parts: Parts, snapshot?: Preamble & { memory: ReadableStream<Uint8Array> }) {
  const { lock } = parts, library = libraryOf(lock);
  const [loader, runtime, wasm] = await Promise.all([parts.loader, parts.runtime, parts.wasm()]);
  let layout = "", files: string[] = [];

  async function fsInit(system: Foreign) {
    files = unpack(system, lock, await parts.core);
  }
  function onRuntimeInitialized(this: Foreign) {
    const libraries = files.filter((path) => path.endsWith(".so"));
    const handles = libraries.map((path) => this._dlopen(this.stringToNewUTF8(path), RTLD_NOW));
    layout = [...handles, this.wasmTable.length].join();
  }
  async function createPyodideModule(settings: object) {
    const module = await runtime.default({ ...settings, onRuntimeInitialized });
    if (snapshot && snapshot.layout !== layout) throw new Error("the snapshot has another layout");
    if (snapshot) await refill(module, snapshot.size, snapshot.memory);
    return module;
  }

  // Pyodide fetches two files by name. Its standard library is not needed, as the core has that as bytecode.
  const plainFetch = fetch;
  globalThis.fetch = (url) => {
    if (String(url).endsWith(".wasm")) return Promise.resolve(wasm);
    return String(url).endsWith(".zip") ? Promise.resolve(new Response(EMPTY_ZIP)) : plainFetch(url);
  };
  const pyodide = await loader.loadPyodide({
    ...{ fsInit, createPyodideModule, indexURL: location.origin, lockFileContents: lock },
    ...{ _makeSnapshot: !snapshot, _loadSnapshot: snapshot && new Uint8Array(snapshot.own) },
    env: {
      PYTHONPATH: library,
      LANG: "C.UTF-8",
      ATWOOD_CACHE: `${library}/cache`,
      ATWOOD_THREADS: "1",
      PYDANTIC_DISABLE_PLUGINS: "1",
    },
  }).finally(() => globalThis.fetch = plainFetch);
  return { pyodide, layout };
}
