import { roundUp } from '../core/arrays.ts';
import { PANEL } from './kernels.ts';
import { gramOf, type Matrix } from './matrix.ts';
import { type Padded, type Scratch, scratch } from './scratch.ts';
import { asSymmetric, type Symmetric } from './symmetric.ts';

/** A symmetric positive definite matrix A, as UᵀU. U stays in the scratch memory, and is made anew if that was reused. */
export class Cholesky {
  private held!: Scratch;

  private constructor(
    private readonly matrix: Symmetric,
    private readonly shift?: Float64Array,
  ) {}

  /** Factors A + diag(shift), or gives nothing if that is not positive definite. Neither may change afterwards. */
  static of(matrix: Matrix | Symmetric, shift?: Float64Array): Cholesky | undefined {
    const factor = new Cholesky('upper' in matrix ? matrix : asSymmetric(matrix), shift);
    return factor.decompose() ? factor : undefined;
  }

  private decompose(): boolean {
    const { size, stride } = this.matrix;
    const source = this.matrix.upper();
    this.held = scratch([size, size], [1, size + 1]);
    const { matrices, kernels, heap } = this.held;
    const [upper] = matrices;
    upper.write(heap, source, stride);
    if (this.shift) for (let i = 0; i < size; i++) heap[upper.address(i, i) / 8] += this.shift[i];
    kernels.factor(upper.at, upper.step, size);
    // Solving takes two rows at a time, so an odd size gains a row of the identity.
    for (let i = 0; size % 2 && i <= size; i++) heap[upper.address(i, size) / 8] = Number(i === size);
    return Number.isFinite(this.logDeterminant());
  }

  /** U, room for a vector, and then room for a matrix of this many columns. */
  private resident(columns = 0): Scratch {
    const { size } = this.matrix;
    if (!this.held.isCurrent()) this.decompose();
    // The same plan begins at the same address, so U stays where it is.
    if (columns > 0) this.held = scratch([size, size], [1, size + 1], [size, columns]);
    return this.held;
  }

  /** A⁻¹ b. */
  solve(b: Float64Array): Float64Array {
    const { matrices, kernels, heap } = this.resident();
    const [upper, vector] = matrices;
    heap.set(b, vector.at / 8);
    heap[vector.at / 8 + b.length] = 0;
    kernels.solve(upper.at, upper.step, roundUp(b.length, 2), vector.at);
    return heap.slice(vector.at / 8, vector.at / 8 + b.length);
  }

  private whitened(b?: Matrix): { target: Padded; heap: Float64Array } {
    const { size } = this.matrix;
    const { matrices, kernels, heap } = this.resident(b?.columns ?? size);
    const [upper, , target] = matrices;
    if (b) target.write(heap, b.data);
    else target.clear(heap);
    for (let i = 0; !b && i < size; i++) heap[target.address(i, i) / 8] = 1;
    kernels.whiten(upper.at, upper.step, size, target.at, target.step, b ? b.columns : PANEL, Number(!b));
    return { target, heap };
  }

  /** V = U⁻ᵀB, so that VᵀV = BᵀA⁻¹B. Without B, the identity stands in. */
  whiten(b?: Matrix): Matrix {
    const { target, heap } = this.whitened(b);
    return target.read(heap);
  }

  inverse(): Matrix {
    return gramOf(this.whiten());
  }

  /** The diagonal of A⁻¹, or of BᵀA⁻¹B. */
  inverseDiagonal(b?: Matrix): Float64Array {
    const { target, heap } = this.whitened(b);
    const squares = new Float64Array(target.columns);
    for (let row = 0; row < target.rows; row++) {
      const [from, filled] = [target.address(row) >> 3, b ? b.columns : row + 1];
      for (let j = 0; j < filled; j++) squares[j] += heap[from + j] * heap[from + j];
    }
    return squares;
  }

  logDeterminant(): number {
    const { matrices, heap } = this.resident();
    let total = 0;
    for (let i = 0; i < this.matrix.size; i++) total += 2 * Math.log(heap[matrices[0].address(i, i) / 8]);
    return total;
  }
}
