/** Files into the page and out of it. */

import { scene } from "./document.ts";
import { ask, greeting } from "./link.ts";

export function chooseFile(endings: string[]): Promise<File> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file", accept: endings.join() });
    input.onchange = () => input.files![0] && resolve(input.files![0]);
    input.click();
  });
}

/** Has the server read a file, whatever its encoding. */
export async function readAs<Result>(method: string, file: File, more = {}): Promise<Result> {
  const most = greeting.peek()!.mostBytes * 0.7;
  if (file.size > most) {
    throw new Error(`${file.name}: larger than ${(most / 2 ** 20).toFixed(1)} MB; give a smaller file`);
  }
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, {
      onload: resolve,
      onerror: () => reject(new Error(`${file.name}: it cannot be read; choose a file`)),
    });
    reader.readAsDataURL(file);
  });
  return ask(method, { name: file.name, content: String(reader.result).split(",")[1] ?? "", ...more });
}

export function download(content: BlobPart, ending: string, type: string) {
  const stem = (scene.peek().title || "scene").replace(/[^\p{L}\d]+/gu, "-").replace(/^-|-$/g, "").slice(0, 60) ||
    "scene";
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: stem.toLowerCase() + ending }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
