import { MemoryPlan } from '../../wasm/program.ts';

/** A range of addresses. */
export interface Span {
  readonly at: number;
  readonly end: number;
}

/** A memory plan that also holds tables of constants. */
export class Layout extends MemoryPlan {
  private readonly fillings: ((buffer: ArrayBuffer) => void)[] = [];

  /** Reserves `count` cells of 8 bytes. `fill` later sees each as one number, or as two integers. */
  table(count: number, fill: (numbers: Float64Array, integers: Int32Array) => void): Span {
    const at = this.reserve(count);
    this.fillings.push((buffer) => fill(new Float64Array(buffer, at, count), new Int32Array(buffer, at, 2 * count)));
    return { at, end: at + 8 * count };
  }

  /** The memory, with its tables filled. */
  build(used?: WebAssembly.Memory): WebAssembly.Memory {
    const memory = this.takeOver(used);
    for (const fill of this.fillings.splice(0)) fill(memory.buffer);
    return memory;
  }
}
