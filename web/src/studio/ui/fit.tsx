/** Moves the chosen sliders until a graph's first curve is nearest to the data that lie over it. */

import { useSignal } from "@preact/signals";
import type { Fitted } from "../model/protocol.ts";
import type { Graph } from "../model/sheet.ts";
import { moveSliders } from "../state/analysis.ts";
import { drawn, frame } from "../state/engine.ts";
import { pause } from "../state/player.ts";
import { Button, Dialog } from "./controls.tsx";
import { useQuestion } from "./question.tsx";

export function Fit({ graph: { x, y: [y], data }, onClose }: { graph: Graph; onClose(): void }) {
  const { parameters, start } = drawn.value, names = Object.keys(parameters).filter((name) => parameters[name].slides);
  const chosen = useSignal(names.length === 1 ? names : []);
  const { ask, isBusy, result, status, notes } = useQuestion<Fitted>("fit", ({ rows }) => moveSliders(rows));
  const { end = start } = frame.peek(),
    hindrance = !names.length
      ? "This scene has no sliders. Make one of each value that is to be fitted."
      : x && end <= start && !result &&
        "Play the scene first, until the curve is whole: the data are fitted to that much of it.";
  const until = useSignal(x ? end : null);
  function fit() {
    pause();
    ask({ vary: chosen.value, columns: { [x?.of ?? "t"]: data!.x, [y.of]: data!.y }, until: until.value });
  }
  return (
    <Dialog title={`Fit to ${data!.name}`} kind="small asking" onClose={onClose}>
      <p class="soft">
        {hindrance || `Choose the sliders that may move to bring ${y.label ?? y.of} nearest to the data.`}
      </p>
      <div class="scroll">
        {names.map((name) => (
          <label class="choice" key={name}>
            <input
              type="checkbox"
              aria-label={`Fit ${name}`}
              checked={chosen.value.includes(name)}
              disabled={isBusy}
              onChange={() => chosen.value = names.filter((each) => chosen.value.includes(each) !== (each === name))}
            />
            <span>{name}</span>
            <b>{result?.rows.find((row) => row.name === name)?.text}</b>
          </label>
        ))}
      </div>
      {status}
      {result && <p role="status">The sliders have moved. The data now differ from the run by {result.rms} (rms).</p>}
      {notes}
      <footer>
        <Button label="Fit" kind="primary" disabled={isBusy || !!hindrance || !chosen.value.length} onClick={fit} />
      </footer>
    </Dialog>
  );
}
