import { nextFrame } from "../dom.ts";
import { clamp } from "../numbers.ts";
import type { Description } from "./description.ts";
import { GpuMachine } from "./gpu.ts";
import { FAULT, HEADER, type Machine, type Memory, NO_FAULT, RESUME, STEPS } from "./machine.ts";

export const RATE = 100; // steps a second
const LONGEST_BATCH = 250; // ms: a machine that cannot keep up still shows its progress this often

export interface Watcher {
  /** The memory after a batch of steps. A batch of none is the start. */
  stepped(memory: Memory, batch: number): void;
  /** Once a frame. */
  show(): void;
}

/** Steps the program by the clock. Requests only leave a note, which the loop takes up between batches. */
export class Runner {
  steps = 0;
  paused = false;
  fault: number | null = null;
  wantsGpu = true;
  gpu: GpuMachine | null = null;
  /** Why there is no GPU, once that is known. */
  noGpu = "";
  machine: Machine;

  #settings: Map<number, number>;
  #memory: Memory | null = null; // after the latest batch; null asks for a reset
  #resets = 0;
  #owed = 0;
  #mostInBatch: number;

  constructor(private description: Description, private script: Machine) {
    this.machine = script;
    this.#settings = new Map(description.defaults);
    this.#mostInBatch = 4;
  }

  set(address: number, word: number): void {
    this.#settings.set(address, word);
  }

  reset(): void {
    this.#memory = null;
    this.#resets++;
  }

  pause(paused: boolean): void {
    this.paused = paused;
    this.#owed = 0;
  }

  stepOnce(): void {
    if (!this.paused) this.pause(true);
    this.#owed++;
  }

  async run(watcher: Watcher): Promise<never> {
    await this.#openGpu();
    for (let before = await nextFrame();;) {
      const machine = this.wantsGpu && this.gpu || this.script;
      try {
        await this.#advance(machine, watcher);
      } catch (error) {
        if (machine === this.script) throw error;
        this.#loseGpu("The GPU stopped answering"); // the batch is run again from the memory before it
      }
      watcher.show();
      const now = await nextFrame();
      // Time spent in a hidden tab, or too far behind, is not made up.
      if (!this.paused) this.#owed = Math.min(this.#owed + (now - before) * RATE / 1000, RATE);
      before = now;
    }
  }

  async #openGpu(): Promise<void> {
    try {
      this.gpu = await GpuMachine.open(this.description);
      if (!this.gpu) this.noGpu = "This browser offers no WebGPU";
      this.gpu?.device.lost.then(() => this.#loseGpu("The GPU was lost"));
      this.gpu?.device.addEventListener("uncapturederror", () => this.#loseGpu("The GPU reported an error"));
    } catch (error) {
      console.warn(error);
      this.noGpu = "This GPU cannot run the program";
    }
  }

  #loseGpu(reason: string): void {
    this.gpu = null;
    this.noGpu = reason;
  }

  async #advance(machine: Machine, watcher: Watcher): Promise<void> {
    const starting = !this.#memory, resets = this.#resets, { words, trace } = this.description;
    if (starting || machine !== this.machine) {
      machine.load(this.#memory ?? { state: new Int32Array(words.state), cells: new Int32Array(words.cells) });
      if (starting) machine.write(FAULT, NO_FAULT);
      this.machine = machine;
    }
    const asked = starting ? 0 : Math.min(Math.floor(this.#owed), this.#mostInBatch);
    if (!starting && (asked === 0 || this.fault !== null)) return;

    for (const [address, word] of this.#settings) machine.write(address, word);
    machine.write(STEPS, asked);
    const began = performance.now(), wasPaused = this.paused;
    let header: Int32Array = new Int32Array(HEADER);
    header[STEPS] = asked;
    do {
      header = await machine.run(header);
      if (resets !== this.#resets) return;
      watcher.show();
    } while (header[RESUME] && header[FAULT] === NO_FAULT);
    const memory = await machine.read();
    if (resets !== this.#resets || (machine !== this.script && !this.gpu)) return;

    if (asked) {
      this.#mostInBatch = clamp(Math.floor(asked * LONGEST_BATCH / (performance.now() - began)), 1, trace.rows);
    }
    if (wasPaused === this.paused) this.#owed = Math.max(0, this.#owed - asked);
    this.steps = starting ? 0 : this.steps + asked - header[STEPS];
    this.fault = header[FAULT] === NO_FAULT ? null : header[FAULT];
    this.#memory = memory;
    if (starting || this.fault === null) watcher.stepped(memory, asked);
  }
}
