import { factorInPlace, invertFactor, logDeterminantOf, solveInPlace } from './in-place.ts';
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
    const [upper] = this.held.matrices;
    upper.write(this.held.heap, source, stride);
    factorInPlace(this.held, upper, this.shift);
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
    const held = this.resident();
    return solveInPlace(held, held.matrices[0], held.matrices[1], b);
  }

  private whitened(b?: Matrix): { target: Padded; heap: Float64Array } {
    const { size } = this.matrix;
    const held = this.resident(b?.columns ?? size);
    const { matrices, kernels, heap } = held;
    const [upper, , target] = matrices;
    if (b) {
      target.write(heap, b.data);
      kernels.whiten(upper.at, upper.step, size, target.at, target.step, b.columns, 0);
    } else invertFactor(held, upper, target);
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
    return logDeterminantOf(heap, matrices[0]);
  }
}
