/** The Analysis tab: where the scene settles, and its natural modes. */

import type { Modes as Found, Rest } from "../model/protocol.ts";
import { amount, figures } from "../model/words.ts";
import { animated, hide, keepAsStart, show } from "../state/analysis.ts";
import { notify } from "../state/notices.ts";
import { Button } from "./controls.tsx";
import { useQuestion } from "./question.tsx";
import { Section } from "./things.tsx";

export function Analysis() {
  return (
    <>
      <Settle />
      <Modes />
      <Section title="">
        <p class="soft">
          To fit sliders to measured data, press Compare on a graph. To solve for a slider, click its name.
        </p>
      </Section>
    </>
  );
}

function Settle() {
  const { ask, isBusy, result, status, notes } = useQuestion<Rest>("settle", ({ rest }) => show(rest));
  function keep() {
    keepAsStart(result!.state);
    notify("The scene now starts at rest. Undo, or any edit, brings back the drawing.");
  }
  return (
    <Section title="Rest state">
      <div class="both">
        <Button label="Settle" kind="outlined" disabled={isBusy} onClick={ask} />
        {result && <Button label="Keep as the start" kind="primary" onClick={keep} />}
      </div>
      {status}
      {notes}
    </Section>
  );
}

function Modes() {
  const { ask, isBusy, result, status, notes } = useQuestion<Found>(
    "find_modes",
    ({ rest, modes }) => show(rest, modes.find(({ kind }) => kind !== "free") ?? modes[0]),
  );
  return (
    <Section title="Small motions">
      <div class="both">
        <Button label="Modes" kind="outlined" disabled={isBusy} onClick={ask} />
      </div>
      {status}
      {!!result?.modes.length && (
        <div class="modes" role="group" aria-label="Modes found">
          {result.modes.map((mode, index) => {
            const { frequency, ratio, kind, movers } = mode, isShown = animated.value === mode;
            const facts = frequency > 0
              ? [`period ${amount(1 / frequency, "s", 4)}`, ratio && `damping ratio ${figures(ratio, 3)}`]
              : [frequency && `grows by e in ${amount(-1 / (2 * Math.PI * frequency), "s", 3)}`];
            return (
              <button
                type="button"
                key={index}
                aria-pressed={isShown}
                onClick={() => isShown ? hide() : show(result.rest, mode)}
              >
                <b>
                  {[frequency > 0 && amount(frequency, "Hz"), kind !== "oscillating" && kind].filter(Boolean).join(
                    ", ",
                  )}
                </b>
                <span>{movers}</span>
                <small class="soft">{facts.filter(Boolean).join(", ")}</small>
              </button>
            );
          })}
        </div>
      )}
      {notes}
    </Section>
  );
}
