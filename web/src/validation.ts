/** The site's validation page: runs the benchmarks again, in the reader's own browser. */

import type { Verdict } from "./studio/model/protocol.ts";
import { toWorker } from "./studio/state/lines.ts";

const button = document.querySelector<HTMLButtonElement>("#rerun button")!;
const bar = document.querySelector<HTMLProgressElement>("#rerun progress")!;
const status = document.querySelector("#rerun [role=status]")!, faults = document.querySelector("#rerun ul")!;
const LABEL = button.textContent;

let stop: (() => void) | undefined;

function open() {
  let waiting: { resolve(result: never): void; reject(error: Error): void };
  const next = <Result>() => new Promise<Result>((resolve, reject) => waiting = { resolve, reject });
  const line = toWorker(button.dataset.engine!, {
    reply(text) {
      const { result, error } = JSON.parse(text);
      error === undefined ? waiting.resolve(result as never) : waiting.reject(new Error(error));
    },
    progress: (share) => bar.value = share,
    failure: (cause) => waiting.reject(new Error(cause)),
  });
  stop = () => waiting.reject(new Error("you stopped it"));
  const ask = <Result>(
    method: string,
    fields = {},
  ) => (line.send(`${method} ${JSON.stringify(fields)}`), next<Result>());
  return { greeted: next(), ask, close: line.close };
}

function show(name: string, { failures, lines }: Verdict) {
  const [kind, text] = failures ? ["failed", "Failed in your browser"] : ["passed", "Passed in your browser"];
  const mark = Object.assign(document.createElement("span"), { className: `here ${kind}`, textContent: text });
  document.getElementById(name)?.querySelector(".live")?.append(mark);
  for (const line of lines.filter((each) => each.startsWith("FAIL"))) {
    faults.append(Object.assign(document.createElement("li"), { textContent: line }));
  }
}

async function runAll() {
  const engine = open();
  let checks = 0, failures = 0;
  const summary = () => `${checks - failures} checks passed, ${failures} failed`;
  document.querySelectorAll(".here, #rerun li").forEach((old) => old.remove());
  [button.textContent, bar.hidden, status.textContent] = ["Stop", false, "Loading the engine…"];
  try {
    await engine.greeted;
    const names = await engine.ask<string[]>("list_benchmarks");
    for (const [done, name] of names.entries()) {
      [bar.value, status.textContent] = [done / names.length, `Benchmark ${done + 1} of ${names.length}: ${summary()}`];
      const verdict = await engine.ask<Verdict>("run_benchmark", { name });
      [checks, failures] = [checks + verdict.lines.length, failures + verdict.failures];
      show(name, verdict);
    }
    status.textContent = `In this browser, ${names.length} benchmarks have run: ${summary()}.`;
  } catch (error) {
    status.textContent = `It did not finish, as ${(error as Error).message}. Until then, ${summary()}.`;
  }
  engine.close();
  [button.textContent, bar.hidden, stop] = [LABEL, true, undefined];
}

button.onclick = () => stop ? stop() : runAll();
