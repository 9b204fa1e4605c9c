import { roundUp } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/words.ts';
import type { Dataset } from '../../data/dataset.ts';
import { PANEL } from '../../linalg/kernels.ts';
import { type Matrix, zeros } from '../../linalg/matrix.ts';
import { Padded } from '../../linalg/scratch.ts';
import type { Symmetric } from '../../linalg/symmetric.ts';
import { type Network, weightCount } from '../../network/network.ts';
import { MemoryPlan } from '../../wasm/memory.ts';
import { FirstOrderEngine } from './first-order.ts';
import { BLOCK, STRIP } from './kernels.ts';
import { frameLayout, usedBytes } from './passes.ts';

/** The most weights whose Gram matrix is held; each copy then takes 290 MB. */
export const LARGEST_GRAM = 6000;
const LARGEST_JACOBIAN_COLUMNS = 500_000;

/** Rows vₖᵀJₖ - offsetₖ · centre, for a vector vₖ over the outputs of each row k. */
export interface JacobianRows {
  /** Gives the vectors vₖ, row by row. */
  seeds(): Float64Array;
  readonly less?: { readonly offsets: Float64Array; readonly centre: Float64Array };
}

/** Adds products with the Jacobian, which second-order steps need. */
export class DenseEngine extends FirstOrderEngine {
  private readonly gramAt: { panels: number; matrix: Padded; lastLayer: Padded };
  private heldGram?: Float64Array;

  /** It takes over the memory of `spent`, which must not be used again. */
  constructor(network: Network, data: Dataset, spent?: DenseEngine) {
    const [plan, size, { layers }] = [new MemoryPlan(), weightCount(network), frameLayout(network)];
    const lastColumns = Math.min(layers[layers.length - 1].fanIn + 1 + data.outputs, LARGEST_GRAM);
    // Pages that are never touched cost nothing, so first-order training does not pay for these.
    const gramAt = {
      lastLayer: new Padded(plan, lastColumns, lastColumns),
      panels: plan.reserve(size <= LARGEST_JACOBIAN_COLUMNS ? roundUp(size + data.outputs, PANEL) : 0, STRIP),
      matrix: new Padded(plan, Math.min(size, LARGEST_GRAM), Math.min(size, LARGEST_GRAM)),
    };
    super(network, data, plan, spent);
    this.gramAt = gramAt;
  }

  /** Visits the Jacobian block by block, each while it lies in the panels. The `free` columns come first. */
  private eachJacobianBlock(
    weights: Float64Array,
    sets: readonly JacobianRows[],
    [rows, free]: [rows: Int32Array, free?: Int32Array],
    visit: (count: number) => void,
  ): void {
    const { passes, size } = this;
    const { panels } = this.gramAt;
    if (size > LARGEST_JACOBIAN_COLUMNS) throw tooLarge(size, LARGEST_JACOBIAN_COLUMNS);
    for (const { seeds, less } of sets) {
      const vectors = seeds();
      this.eachBlock(weights, rows, (frame, first, count) => {
        this.loadSeeds(vectors, rows, first, count);
        passes.backward(frame, count, ({ offset, units, fanIn, inputs }, deltas) =>
          passes.kernels.fillJacobian(panels, offset, deltas, frame + inputs, units, fanIn + 1, usedBytes(count)),
        );
        for (let column = 0; less && column < size; column++) {
          const top = this.panelIndex(column);
          for (let lane = 0; lane < count; lane++)
            passes.heap[top + lane * PANEL] -= less.offsets[rows[first + lane]] * less.centre[column];
        }
        for (let column = 0; free && column < free.length; column++) {
          if (free[column] === column) continue;
          const [from, to] = [this.panelIndex(free[column]), this.panelIndex(column)];
          for (let at = 0; at < count * PANEL; at += PANEL) passes.heap[to + at] = passes.heap[from + at];
        }
        visit(count);
      });
    }
    this.work += 6 * sets.length * rows.length * size;
  }

  private panelIndex(column: number): number {
    return this.gramAt.panels / 8 + (column & -PANEL) * BLOCK + (column % PANEL);
  }

  /**
   * The Gram matrix of these rows of the Jacobian, which is never held whole. The engine has room for one, so an
   * earlier one that is read again is computed again.
   */
  gram(weights: Float64Array, sets: readonly JacobianRows[], rows = this.allRows, free?: Int32Array): Symmetric {
    const { heap, kernels } = this.passes;
    const [size, { panels }] = [free?.length ?? this.size, this.gramAt];
    if (size > LARGEST_GRAM) throw tooLarge(size, LARGEST_GRAM);
    const matrix = this.gramAt.matrix.reshaped(size, size);
    const view = matrix.view(heap);
    const upper = () => {
      if (this.heldGram === view) return view;
      view.fill(0);
      this.eachJacobianBlock(weights, sets, [rows, free], (count) =>
        kernels.gram(matrix.at, matrix.step, panels, STRIP, size, count),
      );
      this.work += (sets.length * rows.length * size ** 2) / 2;
      this.heldGram = view;
      return view;
    };
    return { size, stride: matrix.step / 8, upper };
  }

  /** The Gram matrix of the last layer's inputs, its 1 and the residuals, with each row scaled by its factor. It lasts until the next call. */
  lastLayerGram(weights: Float64Array, factors: Float64Array): Symmetric {
    const { heap, kernels, seeds } = this.passes;
    const { panels, lastLayer } = this.gramAt;
    const { inputs, fanIn, values, units } = this.layout.layers[this.layout.layers.length - 1];
    const residuals = this.at.terms;
    lastLayer.clear(heap);
    this.eachBlock(weights, this.allRows, (frame, first, count) => {
      const [outputs, targets] = [(frame + values) / 8, this.labelsOf(first)[0] / 8];
      for (let at = 0; at < units * BLOCK; at++) heap[residuals / 8 + at] = heap[outputs + at] - heap[targets + at];
      heap.set(factors.subarray(first, first + count), seeds / 8);
      kernels.fillJacobian(panels, 0, seeds, frame + inputs, 1, fanIn + 1, usedBytes(count));
      kernels.fillJacobian(panels, fanIn + 1, seeds, residuals, 1, units, usedBytes(count));
      kernels.gram(lastLayer.at, lastLayer.step, panels, STRIP, lastLayer.rows, count);
    });
    return { size: lastLayer.rows, stride: lastLayer.step / 8, upper: () => lastLayer.view(heap) };
  }

  /** These rows of the Jacobian, set by set. */
  jacobian(weights: Float64Array, sets: readonly JacobianRows[], rows = this.allRows, free?: Int32Array): Matrix {
    const size = free?.length ?? this.size;
    const { heap } = this.passes;
    const most = Math.floor(LARGEST_GRAM ** 2 / (sets.length * rows.length));
    if (size > most) throw tooLarge(size, most);
    const matrix = zeros(sets.length * rows.length, size);
    let done = 0;
    this.eachJacobianBlock(weights, sets, [rows, free], (count) => {
      for (let column = 0; column < size; column++) {
        const top = this.panelIndex(column);
        for (let lane = 0; lane < count; lane++) matrix.data[(done + lane) * size + column] = heap[top + lane * PANEL];
      }
      done += count;
    });
    return matrix;
  }
}

const tooLarge = (size: number, most: number) =>
  new InputError(
    `Second-order steps on these rows can handle ${counted(most, 'weight')}, and this network has ${size}. ` +
      'Use a smaller network, or --optimizer lbfgs.',
  );
