/** The Optimal Brain Surgeon on a few of one unit's weights at a time, under the covariance of their inputs. */
import { indices, sum } from '../../core/arrays.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { diagonalOf, submatrix, timesVector } from '../../linalg/matrix.ts';
import type { Span } from './covariance.ts';

/** A block costs the cube of its size. As a unit thins, one block comes to hold all of it. */
const LARGEST_BLOCK = 128;
/** Added to each variance, as a share of the mean one. It keeps rare inputs from standing in for common ones. */
const DAMPING = 0.05;

/** Non-zero weights of one unit. That on input `i` of the span is at `start + i`. */
export class Block {
  constructor(
    private readonly span: Span,
    private readonly inputs: Int32Array,
    private readonly start: number,
    private readonly bias: number,
    private readonly damping: number,
  ) {}

  private factor(inputs: Int32Array): Cholesky | undefined {
    const shift = new Float64Array(inputs.length).fill(this.damping);
    return Cholesky.of(submatrix(this.span.covariance, inputs, inputs), shift);
  }

  /** Writes each weight's z: what `information` would make it, less the part of its input that the others explain. */
  test(weights: Float64Array, information: Float64Array, statistics: Float64Array): void {
    const { mean, covariance } = this.span;
    const inverse = this.factor(this.inputs)?.inverseDiagonal();
    for (const [k, i] of this.inputs.entries()) {
      const square = covariance.data[i * covariance.columns + i] + mean[i] ** 2 + this.damping;
      const unexplained = inverse ? 1 / (inverse[k] * square) : 0;
      statistics[this.start + i] =
        Math.abs(weights[this.start + i]) * Math.sqrt(information[this.start + i] * unexplained);
    }
  }

  /** Zeroes the weights that `goes` names, and moves the others so that the unit's sum changes least. */
  remove(weights: Float64Array, goes: (at: number) => boolean): void {
    const { start, bias, inputs, span } = this;
    const gone = inputs.filter((i) => goes(start + i));
    if (gone.length === 0) return;
    const kept = inputs.filter((i) => !goes(start + i));
    const lost = Float64Array.from(gone, (i) => weights[start + i]);
    const moves =
      kept.length > 0 && this.factor(kept)?.solve(timesVector(submatrix(span.covariance, kept, gone), lost));
    const move = (i: number, change: number) => {
      weights[start + i] += change;
      if (weights[bias] !== 0) weights[bias] -= change * span.mean[i];
    };
    for (const [k, i] of gone.entries()) move(i, -lost[k]);
    if (moves) for (const [k, i] of kept.entries()) move(i, moves[k]);
  }
}

export function blocksOf(span: Span, weights: Float64Array): Block[] {
  const { layer, first, mean, covariance } = span;
  const damping = (DAMPING * sum(diagonalOf(covariance))) / mean.length;
  return [...indices(layer.units)].flatMap((unit) => {
    const own = layer.offset + unit * (layer.fanIn + 1);
    const live = indices(mean.length).filter((i) => weights[own + first + i] !== 0);
    const count = Math.ceil(live.length / LARGEST_BLOCK);
    const edge = (block: number) => Math.floor((block * live.length) / count);
    return Array.from(
      indices(count),
      (block) => new Block(span, live.subarray(edge(block), edge(block + 1)), own + first, own + layer.fanIn, damping),
    );
  });
}
