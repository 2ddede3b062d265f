/** A Lusine program's page. The program computes every number; this only steps it, reads it and draws. */
import { all, one, setText } from "./dom.ts";
import { ChartView } from "./live/charts.ts";
import { bindControl } from "./live/controls.ts";
import type { Description } from "./live/description.ts";
import { type Compiled, type Memory, ScriptMachine } from "./live/machine.ts";
import { drawPicture } from "./live/pictures.ts";
import { Runner } from "./live/runner.ts";
import { bindToolbar } from "./live/toolbar.ts";
import { showValue } from "./live/values.ts";

declare const compiled: Compiled;

const description: Description = JSON.parse(one("#description").textContent);
const runner = new Runner(description, new ScriptMachine(compiled, description.words));

const charts = description.charts.map((chart, k) => new ChartView(one(`#chart-${k}`), chart, description.trace));
const pictures = description.pictures.map((_, k) => one(`#picture-${k}`));
const values = description.values.map((_, k) => one<HTMLDataElement>(`#value-${k}`));
const defaults = new Map(description.defaults);
const restorers = description.controls.map((control, k) =>
  bindControl(one(`#control-${k}`), control, runner, defaults.get(control.quantity.address) ?? 0)
);
for (const button of all("#defaults")) {
  button.addEventListener("click", () => {
    restorers.forEach((restore) => restore());
    runner.reset();
  });
}
const showToolbar = bindToolbar(runner, description.faults);

let latest: Memory | null = null, stale = false;
new ResizeObserver(() => stale = true).observe(document.body);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => stale = true);

runner.run({
  stepped(memory, batch) {
    for (const chart of charts) chart.record(memory, batch, runner.steps);
    [latest, stale] = [memory, true];
  },
  show() {
    showToolbar();
    const memory = latest;
    if (!memory || !stale) return;
    stale = false;
    for (const chart of charts) chart.draw();
    description.pictures.forEach((picture, k) => drawPicture(pictures[k], picture, memory));
    description.values.forEach((value, k) => showValue(values[k], value, memory));
  },
}).catch((error) => {
  one("#fault").hidden = false;
  setText(one("#fault span"), `this browser could not run the program (${error})`);
  throw error;
});
