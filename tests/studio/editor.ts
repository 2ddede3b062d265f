/** For the fixture `editor`: calls the editor's functions of scenes, one for each line of JSON that it reads. */

import { createInterface } from "node:readline";
import process from "node:process";
import { excerpt, pasted, placedBeside } from "../../web/src/studio/model/copying.ts";
import { declare } from "../../web/src/studio/model/declared.ts";
import { removed, withNames } from "../../web/src/studio/model/edits.ts";
import { type Drawing, moved, rotation, shift } from "../../web/src/studio/model/moves.ts";
import { learn, unsplit } from "../../web/src/studio/model/names.ts";
import type { Scene } from "../../web/src/studio/model/scene.ts";
import { smoothed } from "../../web/src/studio/model/strokes.ts";
import { united } from "../../web/src/studio/model/uniting.ts";
import type { Vec } from "../../web/src/studio/model/vectors.ts";

const FUNCTIONS = {
  ...{ declare, learn, unsplit, excerpt, pasted, placedBeside, removed, smoothed, united },
  renamed: (scene: Scene, names: Record<string, string>) => withNames(scene, new Map(Object.entries(names))),
  shifted: (drawing: Drawing, ids: string[], by: Vec) => moved(drawing, ids, shift(drawing.scene, by)),
  turned: (drawing: Drawing, ids: string[], angle: number) => moved(drawing, ids, rotation([0, 0], angle)),
};

for await (const line of createInterface(process.stdin)) {
  const [name, ...given] = JSON.parse(line);
  console.log(JSON.stringify(Reflect.apply(FUNCTIONS[name as keyof typeof FUNCTIONS], null, given) ?? null));
}
