import type { Matrix } from './matrix.ts';

/** A column with less than this share of its length outside the chosen ones' span adds only rounding. */
const DEPENDENT = 1e-11;

/**
 * Least squares on a changing subset of columns, by the sweep operator on their Gram matrix.
 * The last `targets` columns are the ones to be explained.
 */
export class SubsetRegression {
  readonly chosen = new Set<number>();
  private readonly size: number;
  private readonly swept: Float64Array;

  constructor(
    private readonly gram: Matrix,
    private readonly targets: number,
  ) {
    this.size = gram.rows;
    this.swept = gram.data.slice();
  }

  private at(row: number, column: number): number {
    return this.swept[row * this.size + column];
  }

  private overTargets(a: number, b: number): number {
    let total = 0;
    for (let target = this.size - this.targets; target < this.size; target++)
      total += this.at(a, target) * this.at(b, target);
    return total;
  }

  /** The sum of squared errors that the chosen columns leave. */
  get error(): number {
    let total = 0;
    for (let target = this.size - this.targets; target < this.size; target++) total += this.at(target, target);
    return total;
  }

  isIndependent(column: number): boolean {
    return this.at(column, column) > DEPENDENT * this.gram.data[column * (this.size + 1)];
  }

  /** How much the sum of squared errors changes when the column joins or leaves. */
  effect(column: number): number {
    if (!this.chosen.has(column) && !this.isIndependent(column)) return 0;
    return this.overTargets(column, column) / Math.abs(this.at(column, column));
  }

  /** How much it falls when two columns join together. */
  pairEffect(a: number, b: number): number {
    const [aa, ab, bb] = [this.at(a, a), this.at(a, b), this.at(b, b)];
    const determinant = aa * bb - ab * ab;
    if (!this.isIndependent(a) || !this.isIndependent(b) || determinant < 1e-6 * aa * bb) return 0;
    return (bb * this.overTargets(a, a) - 2 * ab * this.overTargets(a, b) + aa * this.overTargets(b, b)) / determinant;
  }

  /** Adds the column, or removes it if it is chosen. */
  toggle(column: number): void {
    const { size, swept } = this;
    const leaving = this.chosen.delete(column);
    if (!leaving) this.chosen.add(column);
    const own = swept.slice(column * size, (column + 1) * size);
    const pivot = own[column];
    for (let i = 0; i < size; i++) {
      const factor = own[i] / pivot;
      for (let j = 0; j < size; j++) swept[i * size + j] -= factor * own[j];
    }
    for (let i = 0; i < size; i++) {
      swept[i * size + column] = (leaving ? -own[i] : own[i]) / pivot;
      swept[column * size + i] = swept[i * size + column];
    }
    swept[column * (size + 1)] = -1 / pivot;
  }

  /** 0 for a column that is not chosen. */
  coefficient(column: number, target: number): number {
    return this.chosen.has(column) ? this.at(column, this.size - this.targets + target) : 0;
  }
}
