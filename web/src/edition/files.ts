/** The browser edition's files. Each is named by its hash, so a kept copy is always right. */

/** Several editions may share an origin. */
export const shelfOf = (root: URL) => `atwood ${root.pathname}`;

/** There is none on plain HTTP, or where the browser refuses storage. */
export const openShelf = (root: URL): Promise<Cache | undefined> =>
  Promise.resolve().then(() => caches.open(shelfOf(root))).catch(() => undefined);

/** From the browser's cache, or else from the network, and then kept. */
export async function kept(root: URL, file: string): Promise<Response> {
  const url = new URL(file, root), shelf = await openShelf(root), found = await shelf?.match(url);
  if (found) return found;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.pathname} gave status ${response.status}`);
  shelf?.put(url, response.clone()).catch(() => {}); // a full disk costs only the next visit's speed
  return response;
}

/** `count` is told of the bytes as they arrive. */
export function counted({ body }: Response, count: (bytes: number) => void): Response {
  const counter = new TransformStream({ transform: (chunk, stream) => (count(chunk.length), stream.enqueue(chunk)) });
  return new Response(body!.pipeThrough(counter));
}

export const unzipped = ({ body }: Response, type = "") =>
  new Response(body!.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });

const UNZIPPER = `onmessage = ({ data }) =>
  new Response(new Response(data).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()
    .then((content) => postMessage(content, [content]), reportError);`;

/** In a thread of its own, so that this one can compile meanwhile. */
export async function unzippedApart(response: Response): Promise<Uint8Array> {
  const helper = new Worker(URL.createObjectURL(new Blob([UNZIPPER], { type: "text/javascript" })));
  try {
    return await new Promise((resolve, reject) => {
      helper.onmessage = ({ data }) => resolve(new Uint8Array(data));
      helper.onerror = ({ message }) => reject(new Error(message));
      response.arrayBuffer().then((content) => helper.postMessage(content, [content]), reject);
    });
  } finally {
    helper.terminate();
  }
}
