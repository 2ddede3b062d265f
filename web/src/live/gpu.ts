import type { Description } from "./description.ts";
import { HEADER, type Machine, type Memory, STEPS } from "./machine.ts";

interface Stage {
  pipeline: GPUComputePipeline;
  group: GPUBindGroup;
}

// GPUBufferUsage, GPUShaderStage and GPUMapMode, which TypeScript's library does not declare.
const MAP_READ = 1, COPY_SRC = 4, COPY_DST = 8, STORAGE = 128, INDIRECT = 256, COMPUTE = 4, READ = 1;

/** The program on the reader's GPU. atwood/lusine/run/gpu.py does the same from Python. */
export class GpuMachine implements Machine {
  #tries = 0;

  private constructor(
    readonly device: GPUDevice,
    private rounds: Description["rounds"],
    private buffers: Record<"state" | "cells" | "launch" | "staging", GPUBuffer>,
    private control: Stage,
    private sweep: Stage | null,
  ) {}

  /** Null if the browser offers no GPU. Throws if its GPU cannot take the program. */
  static async open({ wgsl, words, rounds }: Description): Promise<GpuMachine | null> {
    const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
    if (!device) return null;
    device.pushErrorScope("out-of-memory");
    const buffer = (count: number, usage: number) => device.createBuffer({ size: 4 * count, usage: usage | COPY_DST });
    const buffers = {
      state: buffer(words.state, STORAGE | COPY_SRC),
      cells: buffer(words.cells, STORAGE | COPY_SRC),
      launch: buffer(3, STORAGE | INDIRECT),
      staging: buffer(words.state + words.cells, MAP_READ),
    };
    const shortage = await device.popErrorScope();
    if (shortage) throw new Error(shortage.message);
    const module = device.createShaderModule({ code: wgsl });
    const [control, sweep] = await Promise.all([
      makeStage(device, module, "control", [buffers.state, buffers.cells, buffers.launch]),
      rounds.step ? makeStage(device, module, "sweep", [buffers.state, buffers.cells]) : null,
    ]);
    return new GpuMachine(device, rounds, buffers, control, sweep);
  }

  load(memory: Memory): void {
    this.device.queue.writeBuffer(this.buffers.state, 0, memory.state);
    this.device.queue.writeBuffer(this.buffers.cells, 0, memory.cells);
  }

  write(address: number, word: number): void {
    this.device.queue.writeBuffer(this.buffers.state, 4 * address, Int32Array.of(word));
    if (address === STEPS) this.#tries = 0;
  }

  /** A round runs the routine, then the sweep that it paused at. Each try has more; a spare one does nothing. */
  run(steps: number): Promise<Int32Array> {
    const rounds = Math.min(this.rounds.most, (1 + this.rounds.step * steps) * 2 ** this.#tries++);
    const encoder = this.device.createCommandEncoder(), pass = encoder.beginComputePass();
    const use = ({ pipeline, group }: Stage) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
    };
    for (let round = 0; round < rounds; round++) {
      use(this.control);
      pass.dispatchWorkgroups(1);
      if (this.sweep) {
        use(this.sweep);
        pass.dispatchWorkgroupsIndirect(this.buffers.launch, 0);
      }
    }
    pass.end();
    encoder.copyBufferToBuffer(this.buffers.state, 0, this.buffers.staging, 0, 4 * HEADER);
    return this.#fetch(encoder, 4 * HEADER);
  }

  async read(): Promise<Memory> {
    const { state, cells, staging } = this.buffers, encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(state, 0, staging, 0, state.size);
    encoder.copyBufferToBuffer(cells, 0, staging, state.size, cells.size);
    const words = await this.#fetch(encoder, staging.size);
    return { state: words.subarray(0, state.size / 4), cells: words.subarray(state.size / 4) };
  }

  async #fetch(encoder: GPUCommandEncoder, bytes: number): Promise<Int32Array<ArrayBuffer>> {
    const { staging } = this.buffers;
    this.device.queue.submit([encoder.finish()]);
    await staging.mapAsync(READ, 0, bytes);
    const words = new Int32Array(staging.getMappedRange(0, bytes).slice(0));
    staging.unmap();
    return words;
  }
}

async function makeStage(device: GPUDevice, module: GPUShaderModule, entryPoint: string, buffers: GPUBuffer[]) {
  const layout = device.createBindGroupLayout({
    entries: buffers.map((_, binding) => ({ binding, visibility: COMPUTE, buffer: { type: "storage" } })),
  });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module, entryPoint },
  });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  return { pipeline, group: device.createBindGroup({ layout, entries }) };
}
