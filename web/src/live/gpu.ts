import type { Description } from "./description.ts";
import { HEADER, type Machine, type Memory, STEPS, WAITING } from "./machine.ts";

interface Stage {
  pipeline: GPUComputePipeline;
  group: GPUBindGroup;
}

// GPUBufferUsage, GPUShaderStage and GPUMapMode, which TypeScript's library does not declare.
const MAP_READ = 1, COPY_SRC = 4, COPY_DST = 8, STORAGE = 128, INDIRECT = 256, COMPUTE = 4, READ = 1;

/** The program on the reader's GPU. atwood/lusine/run/gpu.py does the same from Python. */
export class GpuMachine implements Machine {
  private constructor(
    readonly device: GPUDevice,
    private guide: Description["sweeps"],
    private buffers: Record<"state" | "cells" | "launch" | "staging", GPUBuffer>,
    private control: Stage,
    private sweeps: Stage[],
  ) {}

  /** Null if the browser offers no GPU. Throws if its GPU cannot take the program. */
  static async open({ wgsl, words, sweeps }: Description): Promise<GpuMachine | null> {
    const device = await (await navigator.gpu?.requestAdapter())?.requestDevice();
    if (!device) return null;
    device.pushErrorScope("out-of-memory");
    const buffer = (count: number, usage: number) => device.createBuffer({ size: 4 * count, usage: usage | COPY_DST });
    const buffers = {
      state: buffer(words.state, STORAGE | COPY_SRC),
      cells: buffer(words.cells, STORAGE | COPY_SRC),
      launch: buffer(3 * sweeps.count || 1, STORAGE | INDIRECT),
      staging: buffer(words.state + words.cells, MAP_READ),
    };
    const shortage = await device.popErrorScope();
    if (shortage) throw new Error(shortage.message);
    const module = device.createShaderModule({ code: wgsl });
    const [control, ...stages] = await Promise.all([
      makeStage(device, module, "control", [buffers.state, buffers.cells, buffers.launch]),
      ...Array.from(
        { length: sweeps.count },
        (_, k) => makeStage(device, module, `sweep${k}`, [buffers.state, buffers.cells]),
      ),
    ]);
    return new GpuMachine(device, sweeps, buffers, control, stages);
  }

  load(memory: Memory): void {
    this.device.queue.writeBuffer(this.buffers.state, 0, memory.state);
    this.device.queue.writeBuffer(this.buffers.cells, 0, memory.cells);
    this.device.queue.writeBuffer(this.buffers.launch, 0, new Uint8Array(this.buffers.launch.size));
  }

  write(address: number, word: number): void {
    this.device.queue.writeBuffer(this.buffers.state, 4 * address, Int32Array.of(word));
  }

  run(header: Int32Array): Promise<Int32Array> {
    const { plan, most } = this.guide, length = Math.min(most, header[STEPS] * plan.length);
    const encoder = this.device.createCommandEncoder(), pass = encoder.beginComputePass();
    const use = ({ pipeline, group }: Stage) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
    };
    // First the sweep that the routine stands at, if any. Each of the others does nothing unless it is due.
    for (const sweep of [header[WAITING] - 1, ...Array.from({ length }, (_, k) => plan[k % plan.length])]) {
      if (sweep >= 0) {
        use(this.sweeps[sweep]);
        pass.dispatchWorkgroupsIndirect(this.buffers.launch, 12 * sweep);
      }
      use(this.control);
      pass.dispatchWorkgroups(1);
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
