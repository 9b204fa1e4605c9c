import { indices } from '../../core/arrays.ts';
import type { Criterion } from '../../criteria/criterion.ts';
import type { Dataset } from '../../data/dataset.ts';
import { type Network, weightCount } from '../../network/network.ts';
import type { MemoryPlan } from '../../wasm/memory.ts';
import type { Callable } from '../../wasm/program.ts';
import { BLOCK, lossProgram, STRIP } from './kernels.ts';
import { type FrameLayout, fillStrips, frameLayout, type Passes, planPasses, readStrips, usedBytes } from './passes.ts';

/** Up to this size the forward pass of every row is kept. Past it, each backward pass repeats the forward one. */
const KEPT_FRAMES_BYTES = 32e6;
/** An activation costs about as much as this many multiply-adds. */
const ACTIVATION_WORK = 24;

/** Each row's loss, and its derivatives with respect to the outputs, row by row (see `Loss`). */
export interface RowTerms {
  readonly losses: Float64Array;
  readonly gradient: Float64Array;
  readonly diagonal: Float64Array;
  readonly left: Float64Array;
  readonly right: Float64Array;
}

/** A dense network and a dataset in float64 WASM memory: outputs, losses and gradients. */
export class FirstOrderEngine {
  readonly size: number;
  /** Multiply-adds spent so far. Budgets count these, since a clock would make results unrepeatable. */
  work = 0;

  protected readonly layout: FrameLayout;
  private readonly memory: WebAssembly.Memory;
  protected readonly passes: Passes;
  protected readonly at: Record<'frames' | 'spare' | 'labels' | 'terms' | 'gradient', number>;
  private readonly keepsFrames: boolean;
  private readonly forwardWork: number;
  protected readonly allRows: Int32Array;
  private readonly lossKernels = new Map<Criterion['loss'], Callable<'measure'>>();
  /** The weights that the kept frames were computed with. */
  private framesFor?: Float64Array;

  constructor(
    readonly network: Network,
    readonly data: Dataset,
    plan: MemoryPlan,
    spent?: FirstOrderEngine,
  ) {
    this.size = weightCount(network);
    this.layout = frameLayout(network);
    this.allRows = indices(data.rows);
    this.forwardWork = this.size + ACTIVATION_WORK * this.layout.layers.reduce((all, { units }) => all + units, 0);
    const blocks = Math.ceil(data.rows / BLOCK);
    this.keepsFrames = blocks * this.layout.bytes <= KEPT_FRAMES_BYTES;
    const bind = planPasses(plan, network);
    this.at = {
      frames: plan.reserve(this.keepsFrames ? blocks : 0, this.layout.bytes),
      spare: plan.reserve(1, this.layout.bytes),
      labels: plan.reserve(2 * data.outputs * blocks, STRIP),
      terms: plan.reserve(1 + 4 * data.outputs, STRIP),
      gradient: plan.reserve(this.size),
    };
    this.memory = plan.takeOver(spent?.memory);
    this.passes = bind(this.memory);
    this.loadData(blocks);
  }

  private loadData(blocks: number): void {
    const { data, passes } = this;
    passes.prepare(this.at.spare);
    for (let block = 0; block < blocks; block++) {
      const rows = this.allRows.subarray(block * BLOCK, (block + 1) * BLOCK);
      const [targets, scales] = this.labelsOf(block * BLOCK);
      fillStrips(passes.heap, targets, data.y, data.outputs, rows);
      if (data.errorScales) fillStrips(passes.heap, scales, data.errorScales, data.outputs, rows);
      else passes.heap.fill(1, scales / 8, scales / 8 + data.outputs * BLOCK);
      if (!this.keepsFrames) continue;
      const frame = this.at.frames + block * this.layout.bytes;
      passes.prepare(frame);
      fillStrips(passes.heap, frame, data.x, data.inputs, rows);
    }
  }

  protected labelsOf(first: number): [targets: number, scales: number] {
    const bytes = this.data.outputs * STRIP;
    const targets = this.at.labels + (first / BLOCK) * 2 * bytes;
    return [targets, targets + bytes];
  }

  /** The kept frames hold for the layers before this one. */
  private firstStaleLayer(weights: Float64Array): number {
    let same = 0;
    while (same < this.size && this.framesFor?.[same] === weights[same]) same++;
    return this.layout.layers.filter(({ offset, units, fanIn }) => offset + units * (fanIn + 1) <= same).length;
  }

  /** Visits each block of `rows` after its forward pass. `fleeting` leaves the kept frames as they are. */
  protected eachBlock(
    weights: Float64Array,
    rows: Int32Array,
    visit: (frame: number, first: number, count: number) => void,
    fleeting = false,
  ): void {
    const { passes, data } = this;
    const hasFrames = this.keepsFrames && rows === this.allRows;
    const kept = hasFrames && !fleeting;
    const stale = kept ? this.firstStaleLayer(weights) : 0;
    passes.setWeights(weights);
    for (let first = 0; first < rows.length; first += BLOCK) {
      const count = Math.min(BLOCK, rows.length - first);
      const own = this.at.frames + (first / BLOCK) * this.layout.bytes;
      const frame = kept ? own : this.at.spare;
      if (!hasFrames) fillStrips(passes.heap, frame, data.x, data.inputs, rows.subarray(first, first + count));
      else if (!kept) passes.heap.copyWithin(frame / 8, own / 8, own / 8 + data.inputs * BLOCK);
      passes.forward(frame, count, stale);
      visit(frame, first, count);
    }
    if (stale === 0) this.work += rows.length * this.forwardWork;
    if (kept && stale < this.layout.layers.length) this.framesFor = weights.slice();
  }

  /** The rows with a share, or all rows where gathering those would cost more than it saves. */
  rowsWithShare(shares: Float64Array): Int32Array {
    if (!shares.includes(0)) return this.allRows;
    let count = 0;
    for (let k = 0; k < shares.length; k++) if (shares[k] !== 0) count++;
    return count > 0.6 * shares.length ? this.allRows : this.allRows.filter((k) => shares[k] !== 0);
  }

  /** The values of one layer, by default the last, row by row. */
  outputs(
    weights: Float64Array,
    options: { layer?: number; fleeting?: boolean; into?: Float64Array } = {},
  ): Float64Array {
    const { layer = this.layout.layers.length - 1, fleeting } = options;
    const { values, units } = this.layout.layers[layer];
    const result = options.into ?? new Float64Array(this.data.rows * units);
    const read = (frame: number, first: number, count: number) =>
      readStrips(this.passes.heap, frame + values, result, units, count, first);
    this.eachBlock(weights, this.allRows, read, fleeting);
    return result;
  }

  /** Fills `terms`, or as many of its parts as are given. */
  measure(weights: Float64Array, { loss, smoothing = 0 }: Criterion, terms: Partial<RowTerms>): void {
    const { outputs } = this.data;
    const { heap } = this.passes;
    const kernels = this.lossKernels.get(loss) ?? lossProgram(loss)(this.memory);
    this.lossKernels.set(loss, kernels);
    const parts = [terms.gradient, terms.diagonal, terms.left, terms.right];
    this.eachBlock(weights, this.allRows, (frame, first, count) => {
      const [targets, scales] = this.labelsOf(first);
      kernels.measure(
        this.at.terms,
        frame + this.layout.outputs,
        targets,
        scales,
        outputs,
        usedBytes(count),
        smoothing,
      );
      if (terms.losses) readStrips(heap, this.at.terms, terms.losses, 1, count, first);
      parts.forEach((part, index) => {
        if (part) readStrips(heap, this.at.terms + (1 + index * outputs) * STRIP, part, outputs, count, first);
      });
    });
  }

  protected loadSeeds(seeds: Float64Array, rows: Int32Array, first: number, count: number): void {
    const { heap, seeds: at } = this.passes;
    // Lanes past the last row must add nothing.
    if (count < BLOCK) heap.fill(0, at / 8, at / 8 + this.data.outputs * BLOCK);
    fillStrips(heap, at, seeds, this.data.outputs, rows.subarray(first, first + count));
  }

  /** Σ Jₖᵀvₖ over `rows`, where `seeds` holds the vectors vₖ of all rows. This is backpropagation. */
  pullBack(weights: Float64Array, seeds: Float64Array, rows = this.allRows): Float64Array {
    const { passes, at } = this;
    const gradient = passes.heap.subarray(at.gradient / 8, at.gradient / 8 + this.size).fill(0);
    this.eachBlock(weights, rows, (frame, first, count) => {
      this.loadSeeds(seeds, rows, first, count);
      passes.backward(frame, count, ({ offset, units, fanIn, inputs }, deltas) =>
        passes.kernels.addGradient(
          at.gradient + offset * 8,
          deltas,
          frame + inputs,
          units,
          fanIn + 1,
          usedBytes(count),
        ),
      );
    });
    this.work += 3 * rows.length * this.size;
    return gradient.slice();
  }
}
