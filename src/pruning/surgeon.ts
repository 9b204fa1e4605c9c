import { diagonalOf, type Matrix, rowOf } from '../linalg/matrix.ts';

/**
 * Weights with their covariance, from which they can be removed one by one. Each removal moves the others to where
 * they best make up for it (Hassibi and Stork's Optimal Brain Surgeon), and conditions the covariance on it.
 */
export class Surgeon {
  /** Both arguments are changed in place. */
  constructor(
    readonly weights: Float64Array,
    private readonly covariance: Matrix,
  ) {}

  /** The Wald statistic z = |w| / sd(w) of each weight. Infinite for those that are gone. */
  statistics(): Float64Array {
    return diagonalOf(this.covariance).map((variance, i) =>
      variance > 0 ? Math.abs(this.weights[i]) / Math.sqrt(variance) : Infinity,
    );
  }

  remove(index: number): void {
    const { weights, covariance } = this;
    const column = rowOf(covariance, index).slice();
    const removed = weights[index];
    for (let i = 0; i < weights.length; i++) {
      if (column[i] === 0) continue;
      const slope = column[i] / column[index];
      const row = rowOf(covariance, i);
      weights[i] -= slope * removed;
      for (let j = 0; j < row.length; j++) row[j] -= slope * column[j];
      row[index] = 0;
    }
    weights[index] = 0;
    rowOf(covariance, index).fill(0);
  }
}
