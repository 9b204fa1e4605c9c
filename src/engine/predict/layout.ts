import { MemoryPlan } from '../../wasm/memory.ts';

/** A range of addresses. */
export interface Span {
  readonly at: number;
  readonly end: number;
}

/** A memory plan that also holds tables of constants. */
export class Layout extends MemoryPlan {
  private readonly fillings: ((buffer: ArrayBuffer) => void)[] = [];

  /** It takes over the memory `used`, or else shares one with other models. */
  constructor(private readonly used?: WebAssembly.Memory) {
    super({ packed: !used });
  }

  /** Reserves `count` cells of 8 bytes. `fill` later sees each as one number, or as two integers. */
  table(count: number, fill: (numbers: Float64Array, integers: Int32Array) => void): Span {
    const at = this.reserve(count);
    this.fillings.push((buffer) => fill(new Float64Array(buffer, at, count), new Int32Array(buffer, at, 2 * count)));
    return { at, end: at + 8 * count };
  }

  /** The memory, with its tables filled. */
  build(): WebAssembly.Memory {
    const memory = this.used ? this.takeOver(this.used) : this.allocate();
    for (const fill of this.fillings.splice(0)) fill(memory.buffer);
    return memory;
  }
}
