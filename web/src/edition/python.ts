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

export interface Parts {
  loader: Foreign;
  runtime: Foreign;
  wasm: Blob;
  core: Uint8Array;
  lock: { info: { python: string } };
}

const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...new Uint8Array(18)]);
const LAYOUT = "Atwood-Layout", RTLD_NOW = 2;
const WARM_UP = "import gc; gc.disable(); import atwood.studio.in_browser, atwood.studio.warm_up; gc.enable()";

export const restored = async (parts: Parts, snapshot: Response): Promise<Foreign> =>
  (await boot(parts, { memory: new Uint8Array(await snapshot.arrayBuffer()), layout: snapshot.headers.get(LAYOUT)! }))
    .pyodide;

export async function started(parts: Parts, onBoot: () => void): Promise<{ pyodide: Foreign; snapshot: Response }> {
  const { pyodide, layout } = await boot(parts);
  onBoot();
  pyodide.runPython(WARM_UP);
  return { pyodide, snapshot: new Response(pyodide.makeMemorySnapshot(), { headers: { [LAYOUT]: layout } }) };
}

async function boot({ loader, runtime, wasm, core, lock }: Parts, snapshot?: { memory: Uint8Array; layout: string }) {
  const library = `/lib/python${lock.info.python.split(".", 2).join(".")}`;
  const files = [...untarred(core)].map(([path, content]) => ({ path: `${library}/${path}`, content }));
  let layout = "";

  function fsInit(system: Foreign) {
    for (const { path, content } of files) {
      system.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      system.writeFile(path, content, { canOwn: true });
    }
  }
  function onRuntimeInitialized(this: Foreign) {
    const libraries = files.filter(({ path }) => path.endsWith(".so"));
    const handles = libraries.map(({ path }) => this._dlopen(this.stringToNewUTF8(path), RTLD_NOW));
    layout = [...handles, this.wasmTable.length].join();
  }
  async function createPyodideModule(settings: object) {
    const module = await runtime.default({ ...settings, onRuntimeInitialized });
    if (snapshot && snapshot.layout !== layout) throw new Error("the snapshot has another layout");
    if (snapshot) module.growMemory(snapshot.memory.length);
    return module;
  }

  // Pyodide fetches two files by name. Its standard library is not needed, as the core has that as bytecode.
  const plainFetch = fetch;
  globalThis.fetch = (url) => Promise.resolve(new Response(String(url).endsWith(".wasm") ? wasm : EMPTY_ZIP));
  const pyodide = await loader.loadPyodide({
    ...{ fsInit, createPyodideModule, indexURL: location.origin, lockFileContents: lock },
    ...{ _makeSnapshot: !snapshot, _loadSnapshot: snapshot?.memory },
    env: { PYTHONPATH: library, LANG: "C.UTF-8", ATWOOD_THREADS: "1" },
  }).finally(() => globalThis.fetch = plainFetch);
  return { pyodide, layout };
}
