import { one, setText } from "../dom.ts";
import type { Description } from "./description.ts";
import { RATE, type Runner } from "./runner.ts";

const WINDOW = 2000; // ms over which the rate is measured

/** The buttons, and what the page says of the run. Gives the function that brings it up to date. */
export function bindToolbar(runner: Runner, faults: Description["faults"]): () => void {
  const [pause, step] = [one<HTMLButtonElement>("#pause"), one<HTMLButtonElement>("#step")];
  const [backend, other, fault] = [one("#backend"), one("#other"), one("#fault")];
  pause.addEventListener("click", () => runner.pause(!runner.paused));
  step.addEventListener("click", () => runner.stepOnce());
  one("#reset").addEventListener("click", () => runner.reset());
  other.addEventListener("click", () => runner.wantsGpu = !runner.wantsGpu);

  let since = { time: 0, steps: Infinity }, rate = RATE;
  return () => {
    const time = performance.now(), stopped = runner.fault !== null, onGpu = runner.machine === runner.gpu;
    if (runner.paused || runner.steps < since.steps || time - since.time > WINDOW) {
      const measured = 1000 * (runner.steps - since.steps) / (time - since.time);
      if (!runner.paused && measured >= 0) rate = measured < 0.93 * RATE ? Math.round(measured) : RATE;
      since = { time, steps: runner.steps };
    }
    setText(one("span", pause), runner.paused ? "Run" : "Pause");
    pause.classList.toggle("paused", runner.paused);
    pause.disabled = step.disabled = stopped;
    setText(one("#steps"), runner.steps.toLocaleString("en"));
    setText(one("#rate"), stopped ? "stopped" : runner.paused ? "paused" : `${rate} a second`);

    setText(backend, onGpu ? "WebGPU" : "JavaScript");
    setText(one("#why"), runner.noGpu);
    setText(other, `Use ${onGpu ? "JavaScript" : "the GPU"}`);
    other.hidden = !runner.gpu;

    fault.hidden = !stopped;
    if (runner.fault !== null) {
      const { reason, line } = faults[runner.fault];
      setText(one("a", fault), `line ${line}`);
      one<HTMLAnchorElement>("a", fault).hash = `line-${line}`;
      setText(one("span", fault), reason);
    }
  };
}
