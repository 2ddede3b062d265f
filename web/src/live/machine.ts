import type { Kind, Probe } from "./description.ts";

// The first words of the state, as in atwood/lusine/model.py.
export const RESUME = 1, FAULT = 2, STEPS = 3, WAITING = 5, HEADER = 6, NO_FAULT = 2 ** 31 - 1;

/** Between two steps, any machine can go on from any other's memory. */
export interface Memory {
  state: Int32Array<ArrayBuffer>;
  cells: Int32Array<ArrayBuffer>;
}

export interface Machine {
  load(memory: Memory): void;
  write(address: number, word: number): void;
  /** Runs for a moment, which may not be enough for the steps asked. Takes the header, and gives the new one. */
  run(header: Int32Array): Promise<Int32Array>;
  read(): Promise<Memory>;
}

/** The program, as the compiler wrote it in JavaScript. */
export type Compiled = (state: Int32Array, cells: Int32Array) => () => void;

export class ScriptMachine implements Machine {
  #memory: Memory;
  #control: () => void;

  constructor(compiled: Compiled, words: { state: number; cells: number }) {
    this.#memory = { state: new Int32Array(words.state), cells: new Int32Array(words.cells) };
    this.#control = compiled(this.#memory.state, this.#memory.cells);
  }

  load(memory: Memory): void {
    this.#memory.state.set(memory.state);
    this.#memory.cells.set(memory.cells);
  }

  write(address: number, word: number): void {
    this.#memory.state[address] = word;
  }

  async run(): Promise<Int32Array> {
    this.#control();
    if (this.#memory.state[RESUME]) await new Promise((resolve) => setTimeout(resolve)); // let the page answer
    return this.#memory.state.slice(0, HEADER);
  }

  read(): Promise<Memory> {
    return Promise.resolve({ state: this.#memory.state.slice(), cells: this.#memory.cells.slice() });
  }
}

export function asKind(words: Int32Array, kind: Kind): Int32Array | Float32Array {
  return kind === "float" ? new Float32Array(words.buffer, words.byteOffset, words.length) : words;
}

export function toWord(value: number, kind: Kind): number {
  return kind === "float" ? new Int32Array(Float32Array.of(value).buffer)[0] : value;
}

/** One component of each of a probe's values, in SI. */
export function read({ state, cells }: Memory, probe: Probe, component = 0): Int32Array | Float32Array {
  const { address, count, stride, lattice } = probe;
  if (!lattice) {
    return asKind(Int32Array.from({ length: count }, (_, k) => state[address + component + k * stride]), probe.kind);
  }
  const front = lattice.planes + 2 * count * component + state[address + component];
  return asKind(cells.subarray(front, front + count), probe.kind);
}
