/** One WebGPU device: its buffers, its pipelines, and what can go wrong with it. */
import { roundUp } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { BLOCK_BYTES, type Block, bindingsOf, type Kernel, shaderOf, writeBlock } from './kernel.ts';

// The standard's flags. Node has no globals for them.
const [MAP_READ, COPY_SRC, COPY_DST, UNIFORM, STORAGE] = [1, 4, 8, 64, 128];
const COMPUTE_STAGE = 4;
/** Keeps every index well inside 32 bits. */
const MOST_BYTES = 2 ** 30;
const MOST_BLOCKS = 256;

export class DeviceLost extends Error {}

/** Kernels to run in turn on one block. */
export interface Launch {
  readonly block: Partial<Block> & Pick<Block, 'rows'>;
  readonly kernels: readonly Kernel[];
}

export class Gpu {
  /** How many numbers one buffer can hold. */
  readonly longest: number;
  private readonly blockStep: number;
  private readonly blocks: GPUBuffer;
  private readonly blockLayout: GPUBindGroupLayout;
  private readonly blockGroup: GPUBindGroup;
  /** Buffers to read through that are not in use. Making one costs more than a step. */
  private readonly stagings: GPUBuffer[] = [];
  private readonly pipelines = new Map<string, GPUComputePipeline>();
  private readonly bound = new WeakMap<Kernel, { pipeline: GPUComputePipeline; group: GPUBindGroup }>();

  static async open(adapter: GPUAdapter): Promise<Gpu> {
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const device = await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
    return new Gpu(device);
  }

  private constructor(private readonly device: GPUDevice) {
    const { limits } = device;
    this.longest = Math.floor(Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, MOST_BYTES) / 4);
    this.blockStep = roundUp(BLOCK_BYTES, limits.minUniformBufferOffsetAlignment);
    this.blocks = device.createBuffer({ size: MOST_BLOCKS * this.blockStep, usage: UNIFORM | COPY_DST });
    this.blockLayout = device.createBindGroupLayout({
      entries: [{ binding: 0, visibility: COMPUTE_STAGE, buffer: { hasDynamicOffset: true } }],
    });
    this.blockGroup = device.createBindGroup({
      layout: this.blockLayout,
      entries: [{ binding: 0, resource: { buffer: this.blocks, size: BLOCK_BYTES } }],
    });
  }

  /** `length` zeros of four bytes each. `what` names them if they do not fit. */
  array(length: number, what: string): GPUBuffer {
    if (length > this.longest)
      throw new InputError(
        `A buffer of this GPU holds ${this.longest} numbers, and ${what} need ${length}. Use a smaller network or batch, or --device cpu.`,
      );
    return this.device.createBuffer({ size: 4 * Math.max(length, 1), usage: STORAGE | COPY_SRC | COPY_DST });
  }

  write(buffer: GPUBuffer, values: Float32Array | Int32Array, at = 0): void {
    this.device.queue.writeBuffer(buffer, 4 * at, values.buffer, values.byteOffset, values.byteLength);
  }

  /** What the buffer holds once the work submitted so far is done. More may be submitted meanwhile. */
  async read(buffer: GPUBuffer, length: number): Promise<Float32Array> {
    const size = 4 * length;
    const idle = this.stagings.findIndex((spare) => spare.size >= size);
    const staging =
      idle < 0 ? this.device.createBuffer({ size, usage: MAP_READ | COPY_DST }) : this.stagings.splice(idle, 1)[0];
    const encoder = this.device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
    this.device.queue.submit([encoder.finish()]);
    // Any other cause of a refusal shows in `checked`, whose error goes first.
    await staging
      .mapAsync(MAP_READ, 0, size)
      .catch((cause) => Promise.reject(new DeviceLost('The GPU was lost', { cause })));
    const values = new Float32Array(staging.getMappedRange(0, size)).slice();
    staging.unmap();
    this.stagings.push(staging);
    return values;
  }

  /** Compiles a kernel at its first use. */
  private bind(kernel: Kernel) {
    const { device } = this;
    const [code, bindings] = [shaderOf(kernel), bindingsOf(kernel)];
    const layout = device.createBindGroupLayout({
      entries: bindings.map(({ access }, binding) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer: { type: access === 'read' ? 'read-only-storage' : 'storage' },
      })),
    });
    const pipeline =
      this.pipelines.get(code) ??
      device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [this.blockLayout, layout] }),
        compute: { module: device.createShaderModule({ code }) },
      });
    this.pipelines.set(code, pipeline);
    const entries = bindings.map(({ buffer }, binding) => ({ binding, resource: { buffer } }));
    const bound = { pipeline, group: device.createBindGroup({ layout, entries }) };
    this.bound.set(kernel, bound);
    return bound;
  }

  /** Queues the launches, `MOST_BLOCKS` to a submission, and does not wait. */
  submit(launches: readonly Launch[]): void {
    const { device, blockStep } = this;
    const widest = device.limits.maxComputeWorkgroupsPerDimension;
    for (let first = 0; first < launches.length; first += MOST_BLOCKS) {
      const some = launches.slice(first, first + MOST_BLOCKS);
      const records = new DataView(new ArrayBuffer(some.length * blockStep));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      for (const [index, { block, kernels }] of some.entries()) {
        writeBlock(records, index * blockStep, block);
        pass.setBindGroup(0, this.blockGroup, [index * blockStep]);
        for (const kernel of kernels) {
          const { pipeline, group } = this.bound.get(kernel) ?? this.bind(kernel);
          const groups = kernel.groups(block.rows);
          const lines = Math.ceil(groups / widest);
          pass.setPipeline(pipeline);
          pass.setBindGroup(1, group);
          pass.dispatchWorkgroups(Math.ceil(groups / lines), lines);
        }
      }
      pass.end();
      device.queue.writeBuffer(this.blocks, 0, records.buffer);
      device.queue.submit([encoder.finish()]);
    }
  }

  /** WebGPU throws nothing by itself: work that it refuses would leave zeros. */
  async checked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const filters = ['internal', 'validation', 'out-of-memory'] as const;
    for (const filter of filters) this.device.pushErrorScope(filter);
    const result = (async () => work())();
    await Promise.allSettled([result]);
    const [memory, ...others] = await Promise.all(filters.map(() => this.device.popErrorScope()));
    if (memory)
      throw new InputError('The GPU has too little memory for this data and network. Use less, or --device cpu.');
    const refusal = others.find(Boolean);
    if (refusal) throw new Error(`WebGPU refused the work: ${refusal.message}`);
    return result;
  }

  close(): void {
    this.device.destroy();
  }
}
