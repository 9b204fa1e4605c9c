/** One working memory per thread, so that callers of the matrix kernels deal in plain arrays. */
import { roundUp } from '../core/arrays.ts';
import { MemoryPlan } from '../wasm/memory.ts';
import type { Callable } from '../wasm/program.ts';
import { matrixProgram, PANEL } from './kernels.ts';
import { triangularProgram } from './triangular.ts';

/** Stored row by row. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float64Array;
}

/** A matrix in WASM memory, with rows padded to whole panels. `at` and `step` are in bytes. */
export class Padded {
  readonly at: number;
  readonly step: number;

  constructor(
    plan: Pick<MemoryPlan, 'reserve'>,
    readonly rows: number,
    readonly columns: number,
  ) {
    // An odd number of cache lines to a row spreads a column over the whole cache.
    const stride = (roundUp(columns, PANEL) / PANEL) | 1;
    this.step = stride * PANEL * 8;
    this.at = plan.reserve(roundUp(rows, PANEL) * stride * PANEL);
  }

  /** A matrix that is no larger, in the same place. */
  reshaped(rows: number, columns: number): Padded {
    return new Padded({ reserve: () => this.at }, rows, columns);
  }

  address(row: number, column = 0): number {
    return this.at + row * this.step + column * 8;
  }

  clear(heap: Float64Array): void {
    this.view(heap).fill(0);
  }

  /** The rows of `data` start `stride` apart, and may be fewer than its own. */
  write(heap: Float64Array, data: Float64Array, stride = this.columns): void {
    const { columns } = this;
    const rows = Math.min(this.rows, Math.ceil(data.length / stride));
    if (stride * 8 === this.step) heap.set(data.subarray(0, rows * stride), this.at / 8);
    else
      for (let row = 0, to = this.at >> 3; row < rows; row++, to += this.step >> 3) {
        heap.set(data.subarray(row * stride, row * stride + columns), to);
        for (let padding = columns; padding < this.step >> 3; padding++) heap[to + padding] = 0;
      }
  }

  clearPadding(heap: Float64Array): void {
    for (let row = 0; row < this.rows; row++)
      heap.fill(0, this.address(row, this.columns) / 8, this.address(row + 1) / 8);
  }

  /** Copies the upper triangle of a square matrix onto the lower one. */
  mirror(heap: Float64Array): void {
    const [start, stride] = [this.at >> 3, this.step >> 3];
    for (let row = 1; row < this.rows; row++)
      for (let to = start + row * stride, end = to + row, from = start + row; to < end; to++, from += stride)
        heap[to] = heap[from];
  }

  /** Its own numbers, padding and all, without a copy. */
  view(heap: Float64Array): Float64Array {
    return heap.subarray(this.at / 8, this.address(this.rows) / 8);
  }

  read(heap: Float64Array): Matrix {
    const { rows, columns } = this;
    const data = new Float64Array(rows * columns);
    for (let row = 0, from = this.at >> 3; row < rows; row++, from += this.step >> 3)
      data.set(heap.subarray(from, from + columns), row * columns);
    return { rows, columns, data };
  }
}

export interface Scratch {
  readonly matrices: readonly Padded[];
  readonly kernels: Callable<'multiply' | 'factor' | 'whiten' | 'solve'>;
  readonly heap: Float64Array;
  /** For other programs to run on. */
  readonly memory: WebAssembly.Memory;
  /** False once the memory has been laid out again. */
  isCurrent(): boolean;
}

let shared: Pick<Scratch, 'kernels' | 'heap' | 'memory'> | undefined;
let layouts = 0;

const bound = (memory: WebAssembly.Memory) => ({
  memory,
  kernels: { ...matrixProgram()(memory), ...triangularProgram()(memory) },
  heap: new Float64Array(memory.buffer),
});

/** Lays out matrices of these shapes. They last until the next call. */
export function scratch(...shapes: (readonly [rows: number, columns: number])[]): Scratch {
  const plan = new MemoryPlan();
  const matrices = shapes.map(([rows, columns]) => new Padded(plan, rows, columns));
  if (!shared || shared.heap.byteLength < plan.bytes) shared = bound(plan.allocate(shared?.memory));
  const own = ++layouts;
  return { matrices, ...shared, isCurrent: () => own === layouts };
}

/** The same in a memory of its own, for work that pauses while others may use the thread's. */
export function ownScratch(...shapes: (readonly [rows: number, columns: number])[]): Scratch {
  const plan = new MemoryPlan();
  const matrices = shapes.map(([rows, columns]) => new Padded(plan, rows, columns));
  return { matrices, ...bound(plan.allocate()), isCurrent: () => true };
}
