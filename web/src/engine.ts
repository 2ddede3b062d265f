/** The browser edition's worker. It starts Python under Pyodide, and then answers as the studio's server does. */

import { counted, kept, openShelf, unzipped, unzippedApart } from "./edition/files.ts";
import { type Parts, restored, started, unpack } from "./edition/python.ts";
import type { News } from "./studio/state/lines.ts";

/** site/browser/edition.py writes this before the script. */
declare const PLAN: {
  start: Record<"loader" | "runtime" | "wasm" | "core" | "greeting", string>;
  /** Of those five. */
  bytes: number;
  packs: Record<string, string>;
  gallery: string;
  lock: Parts["lock"];
};

const ROOT = new URL("..", location.href);
const SNAPSHOT = `${location.href}.snapshot`;
const DOWNLOADING = 0.75; // of the progress bar
const SPARE_TIME = 1000; // ms, after which the first scene is on the screen

const tell = (news: News) => postMessage(news);
let arrived = 0;

async function download(part: keyof typeof PLAN.start) {
  const count = (bytes: number) => tell({ progress: DOWNLOADING * (arrived += bytes) / PLAN.bytes });
  return counted(await kept(ROOT, PLAN.start[part]), count);
}

async function script(part: "loader" | "runtime") {
  return import(URL.createObjectURL(await unzipped(await download(part), "text/javascript").blob()));
}

/** Python's import cannot wait for a promise, and a worker may block. Undefined if the pack cannot be had. */
function downloadPack(pack: string): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", new URL(PLAN.packs[pack], ROOT), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** A snapshot that does not serve is replaced. */
async function python(parts: Parts) {
  const shelf = await openShelf(ROOT), found = await shelf?.match(SNAPSHOT);
  const resumed = found && await restored(parts, found).catch(console.warn);
  if (resumed) return resumed;
  const { pyodide, snapshot } = await started(parts, () => tell({ progress: (1 + DOWNLOADING) / 2 }));
  setTimeout(() => shelf?.put(SNAPSHOT, snapshot).catch(() => {}), SPARE_TIME);
  return pyodide;
}

async function start(): Promise<(request: string) => string> {
  const parts = {
    loader: script("loader"),
    runtime: script("runtime"),
    wasm: () => download("wasm").then((response) => unzipped(response, "application/wasm")),
    core: download("core").then(unzippedApart),
    lock: PLAN.lock,
  };
  const greeting = download("greeting").then((response) => unzipped(response).text());
  const [pyodide] = await Promise.all([python(parts), parts.core, greeting]);
  const install = (archive: { toJs(): Uint8Array }) => void unpack(pyodide.FS, PLAN.lock, archive.toJs());
  const respond = pyodide.pyimport("atwood.studio.in_browser").start(downloadPack, install);
  tell({ reply: await greeting });
  return respond;
}

async function listGallery(): Promise<string> {
  try {
    return await unzipped(await kept(ROOT, PLAN.gallery)).text();
  } catch {
    return JSON.stringify({ error: "The gallery is not here yet. Go online, and reload the page." });
  }
}

const fail = (error: unknown) => tell({ failure: String(error) });
const ready = start();
let queue: Promise<unknown> = ready.catch(fail);

onunhandledrejection = ({ reason }) => fail(reason);
onmessage = ({ data: request }: MessageEvent<string>) => {
  queue = queue.then(async () => {
    const respond = await ready;
    tell({ reply: request.startsWith("list_gallery ") ? await listGallery() : respond(request) });
  }).catch(fail);
};
