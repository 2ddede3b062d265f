// Runs trace.py under Pyodide, in Deno: `deno run trace.js PYODIDE_FOLDER TRACE_PY`, in a folder that holds input.zip.

import { pathToFileURL } from "node:url";

const [folder, script] = Deno.args;
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
// Without columns for its tracebacks, bytecode is much smaller.
const env = { ATWOOD_THREADS: "1", PYDANTIC_DISABLE_PLUGINS: "1", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ indexURL: folder, stdLibURL: `${Deno.cwd()}/input.zip`, env });
pyodide.FS.writeFile("input.zip", Deno.readFileSync("input.zip"));
pyodide.runPython(Deno.readTextFileSync(script));
Deno.writeFileSync("output.zip", pyodide.FS.readFile("output.zip"));
