/** Eigenvalues alone. The libraries at hand also compute the eigenvectors, which takes ten times as long. */
import type { Matrix } from './matrix.ts';
import { symmetricTimes } from './symmetric.ts';
import { dot, norm } from './vector.ts';

const MOST_SWEEPS = 60;

/** Householder reflections, on the upper triangle. `beside[i]` joins entries i and i + 1 of the diagonal. */
function tridiagonal({ rows: size, data }: Matrix) {
  const [upper, diagonal, beside] = [data.slice(), new Float64Array(size), new Float64Array(size)];
  for (let k = 0; k < size; k++) {
    const corner = k * (size + 1);
    const v = upper.slice(corner + 1, (k + 1) * size);
    diagonal[k] = upper[corner];
    beside[k] = v[0] > 0 ? -norm(v) : norm(v);
    if (Math.abs(beside[k]) < 1e-140) continue;
    v[0] -= beside[k];
    const [rest, half] = [upper.subarray(corner + size + 1), dot(v, v) / 2];
    const q = symmetricTimes({ size: v.length, stride: size, upper: () => rest }, v);
    const along = dot(v, q) / (2 * half);
    for (let i = 0; i < v.length; i++) q[i] = (q[i] - along * v[i]) / half;
    for (let i = 0; i < v.length; i++)
      for (let j = i, at = i * size + j; j < v.length; j++, at++) rest[at] -= v[i] * q[j] + q[i] * v[j];
  }
  return { diagonal, beside };
}

/** One implicit QR step with Wilkinson's shift on entries `first` to `last` (Golub and Van Loan, algorithm 8.3.2). */
function sweep(d: Float64Array, e: Float64Array, first: number, last: number): void {
  const gap = (d[last - 1] - d[last]) / 2;
  const shift = d[last] - e[last - 1] ** 2 / (gap + (gap < 0 ? -1 : 1) * Math.hypot(gap, e[last - 1]));
  let x = d[first] - shift;
  let bulge = e[first];
  for (let k = first; k < last; k++) {
    const length = Math.sqrt(x * x + bulge * bulge);
    const [c, s] = length > 0 ? [x / length, bulge / length] : [1, 0];
    if (k > first) e[k - 1] = length;
    const moved = s * (d[k + 1] - d[k]) + 2 * c * e[k];
    d[k] += s * moved;
    d[k + 1] -= s * moved;
    e[k] = c * moved - e[k];
    x = e[k];
    bulge = s * e[k + 1];
    e[k + 1] *= c;
  }
}

/** Of a symmetric matrix, the largest first. Each is right to about the rounding of the largest. */
export function eigenvalues(matrix: Matrix): Float64Array {
  const unit = matrix.data.reduce((most, entry) => Math.max(most, Math.abs(entry)), 0) || 1;
  const { diagonal: d, beside: e } = tridiagonal({ ...matrix, data: matrix.data.map((entry) => entry / unit) });
  const isJoined = (k: number) => Math.abs(e[k]) > Number.EPSILON * (Math.abs(d[k]) + Math.abs(d[k + 1]) + 1e-3);
  for (let last = d.length - 1; last > 0; last--) {
    for (let sweeps = 0; isJoined(last - 1) && sweeps < MOST_SWEEPS; sweeps++) {
      let first = last - 1;
      while (first > 0 && isJoined(first - 1)) first--;
      sweep(d, e, first, last);
    }
  }
  return d
    .map((value) => value * unit)
    .sort()
    .reverse();
}
