import { signal } from "@preact/signals";
import { tab } from "../state/engine.ts";
import { Analysis } from "./analysis.tsx";
import { Forces } from "./forces.tsx";
import { Inspector } from "./inspector.tsx";
import { Measures } from "./measures.tsx";
import { Sliders } from "./sliders.tsx";
import { Heading } from "./things.tsx";

const TABS = { Properties: Inspector, Forces, Measures, Analysis };
const NAMES = Object.keys(TABS) as (keyof typeof TABS)[];

export const isPanelShown = signal(true);

export function Panel() {
  const Content = TABS[tab.value];
  function arrow({ key, currentTarget }: KeyboardEvent) {
    const by = ["ArrowLeft", "", "ArrowRight"].indexOf(key) - 1,
      index = (NAMES.indexOf(tab.value) + by + NAMES.length) % NAMES.length;
    if (Math.abs(by) !== 1) return;
    tab.value = NAMES[index];
    ((currentTarget as HTMLElement).children[index] as HTMLElement).focus();
  }
  return (
    <aside class="panel" aria-label="Inspector" hidden={!isPanelShown.value}>
      <Sliders />
      <div class="inspector">
        <div class="tabs" role="tablist" onKeyDown={arrow}>
          {NAMES.map((name) => (
            <button
              type="button"
              role="tab"
              key={name}
              aria-selected={name === tab.value}
              tabindex={name === tab.value ? 0 : -1}
              onClick={() => tab.value = name}
            >
              {name}
            </button>
          ))}
        </div>
        {tab.value !== "Analysis" && <Heading />}
        <div class="content" role="tabpanel" aria-label={tab.value}>
          <Content />
        </div>
      </div>
    </aside>
  );
}
