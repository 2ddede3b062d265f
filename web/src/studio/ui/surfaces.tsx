/** The friction that holds between a body and each that it touches, which can also be set outright. */

import { useComputed, useSignal } from "@preact/signals";
import { tidy } from "../../numbers.ts";
import { catalogue } from "../model/declared.ts";
import { otherEnd } from "../model/friction.ts";
import type { Surface } from "../model/protocol.ts";
import { type Data, getIn } from "../model/scene.ts";
import { figures } from "../model/words.ts";
import { editField } from "../state/fields.ts";
import { scene } from "../state/document.ts";
import { frame } from "../state/engine.ts";
import { Button } from "./controls.tsx";
import { Fields } from "./fields.tsx";

const MOST_LISTED = 4; // unasked, of those with a pair and of those without

export function Surfaces({ body }: { body: string }) {
  const touched: Surface[] = JSON.parse(useComputed(() => JSON.stringify(frame.value.surfaces ?? [])).value);
  const pairs: Data[] = scene.value.pairs ?? [], group = getIn(catalogue.scene.fields, ["pairs", "item"]);
  const own = pairs.map((pair, index) => ({ index, other: otherEnd(pair, body) })).filter(({ other }) => other);
  const unpaired = touched.filter(({ other }) => !own.some((pair) => pair.other === other)),
    most = useSignal(MOST_LISTED);
  const unlisted = [unpaired, own].flatMap((each) => each.slice(most.value).map(({ other }) => other)).length;
  return (
    <>
      {unpaired.slice(0, most.value).map((
        { other, static: held, kinetic, note },
      ) => (
        <div class="touch" key={other}>
          <span>
            On <b>{other}</b>: μs = {figures(held, 4)}, μk = {figures(kinetic, 4)} <small>{note}</small>
          </span>
          <Button
            label={`Set the friction on ${other}`}
            icon="pencil"
            onClick={() =>
              editField([["pairs"]], [...pairs, {
                a: body,
                b: other,
                friction: tidy(held),
                ...kinetic < held && { kinetic_friction: tidy(kinetic) },
              }])}
          />
        </div>
      ))}
      {own.slice(0, most.value).map(({ index, other }) => (
        <div key={index}>
          <div class="touch">
            <span>
              On <b>{other}</b>, in place of their own:
            </span>
            <Button
              label={`Unset the friction on ${other}`}
              icon="close"
              onClick={() => editField([["pairs", index]], undefined)}
            />
          </div>
          <div class="nested">
            <Fields
              group={group}
              paths={[["pairs", index]]}
              names={["friction", "kinetic_friction", "restitution"]}
              within={`on ${other}`}
            />
          </div>
        </div>
      ))}
      {unlisted > 0 && <Button label={`and ${unlisted} more surfaces`} onClick={() => most.value *= 10} />}
    </>
  );
}
