/** What Settle, Modes, Fit and Solve for share: a question that shows its progress, and can be stopped. */

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { analyse, job, physics, stop } from "../state/analysis.ts";
import { Button } from "./controls.tsx";

const sentence = (text: string) => `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;

/** The answer is forgotten once the scene changes, unless `onAnswer` changed it. */
export function useQuestion<Result extends { notes: string[] }>(method: string, onAnswer: (result: Result) => void) {
  const state = useSignal<{ about?: unknown; result?: Result; error?: string }>({});
  useEffect(() => () => void (job.peek()?.owner === state && stop()), []);
  const adopt = () => state.value = { ...state.value, about: physics.value };
  async function ask(fields: object = {}) {
    state.value = {};
    try {
      const result = await analyse<Result>(state, method, fields);
      if (result) onAnswer(result), state.value = { about: physics.value, result };
    } catch (error) {
      state.value = { about: physics.value, error: (error as Error).message };
    }
  }
  const { result = undefined, error = undefined } = state.value.about === physics.value ? state.value : {};
  const isBusy = job.value?.owner === state;
  const status = (
    <>
      {isBusy && (
        <div class="working">
          <progress aria-label="Done" value={job.value!.done} />
          <Button label="Stop" kind="outlined" onClick={stop} />
        </div>
      )}
      {error && <p class="error" role="alert">{error}</p>}
    </>
  );
  const notes = result?.notes.map((note) => <p class="model" key={note}>{sentence(note)}</p>);
  return { ask, adopt, isBusy, result, status, notes };
}
