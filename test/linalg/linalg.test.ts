import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { Cholesky } from '../../src/linalg/cholesky.ts';
import { rowSpaceCurvature, shifted, wholeCurvature } from '../../src/linalg/curvature.ts';
import { eigenvalues } from '../../src/linalg/eigenvalues.ts';
import { diagonalOf, gramOf, multiply, transpose } from '../../src/linalg/matrix.ts';
import { asSymmetric } from '../../src/linalg/symmetric.ts';
import { dot } from '../../src/linalg/vector.ts';
import { gap, normals } from '../support/reference.ts';

const size = fc.integer({ min: 1, max: 45 });
const matrix = (random, rows, columns) => ({ rows, columns, data: normals(random, rows * columns) });

test('products of any shape match a plain loop', () => {
  fc.assert(
    fc.property(size, fc.integer({ min: 1, max: 600 }), size, (rows, depth, columns) => {
      const random = new Random(rows);
      const [a, b] = [matrix(random, rows, depth), matrix(random, depth, columns)];
      const expected = new Float64Array(rows * columns);
      for (let i = 0; i < rows; i++)
        for (let j = 0; j < columns; j++)
          for (let k = 0; k < depth; k++) expected[i * columns + j] += a.data[i * depth + k] * b.data[k * columns + j];
      expect(gap(multiply(a, b).data, expected)).toBeLessThan(1e-13);
      expect(gap(gramOf(b).data, multiply(transpose(b), b).data)).toBeLessThan(1e-13);
    }),
  );
});

test('both forms of a curvature solve the shifted system, and agree on its inverse and determinant', () => {
  fc.assert(
    fc.property(size, size, (rows, columns) => {
      const random = new Random(rows);
      const j = matrix(random, rows, columns);
      const [b, shift] = [normals(random, columns), normals(random, columns).map((value) => 0.1 + value ** 2)];
      const whole = wholeCurvature(asSymmetric(multiply(transpose(j), j)));
      const inverse = Cholesky.of(whole.whole(), shift).inverse();
      const identity = inverse.data.map((_, at) => Number(at % (columns + 1) === 0));
      expect(gap(multiply(inverse, shifted(whole, shift).whole()).data, identity)).toBeLessThan(1e-10);
      const factors = [whole, rowSpaceCurvature(j)].map((curvature) => curvature.factor(shift));
      for (const factor of factors) {
        expect(gap(shifted(whole, shift).times(factor.solve(b)), b)).toBeLessThan(1e-10);
        expect(gap(factor.inverseDiagonal(), diagonalOf(inverse))).toBeLessThan(1e-10);
      }
      expect(factors[0].logDeterminant()).toBeCloseTo(factors[1].logDeterminant(), 9);
    }),
  );
});

test('an indefinite matrix has no factor', () => {
  expect(Cholesky.of({ rows: 2, columns: 2, data: Float64Array.of(1, 2, 2, 1) })).toBeUndefined();
});

test('a factor ignores what lies beside its matrix, and outlasts other uses of the scratch memory', () => {
  const stride = 8;
  const data = new Float64Array(3 * stride).fill(Number.NaN);
  for (const [row, entries] of [[4, 2, 0], [5, 2], [10]].entries()) data.set(entries, row * (stride + 1));
  const factor = Cholesky.of({ size: 3, stride, upper: () => data });
  const b = Float64Array.of(8, 18, 34);
  expect(gap(factor.solve(b), [1, 2, 3])).toBeLessThan(1e-14);
  multiply(matrix(new Random(0), 9, 9), matrix(new Random(1), 9, 9));
  expect(gap(factor.solve(b), [1, 2, 3])).toBeLessThan(1e-14);
  expect(factor.logDeterminant()).toBeCloseTo(Math.log(144), 12);
});

test('the eigenvalues of a matrix are found again after random reflections, repeated and zero ones too', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(0, 0, 1e-9, 1, 1, -2.5, 40), { minLength: 1, maxLength: 30 }), (values) => {
      const [n, random] = [values.length, new Random(values.length)];
      const square = (entry) => ({
        rows: n,
        columns: n,
        data: Float64Array.from({ length: n * n }, (_, at) => entry(Math.floor(at / n), at % n)),
      });
      let a = square((i, j) => (i === j ? values[i] : 0));
      for (let turn = 0; turn < n % 4; turn++) {
        const v = normals(random, n);
        const reflection = square((i, j) => Number(i === j) - (2 * v[i] * v[j]) / dot(v, v));
        a = multiply(reflection, multiply(a, reflection));
      }
      const expected = values.toSorted((x, y) => y - x);
      expect(Math.max(...eigenvalues(a).map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(1e-12);
    }),
  );
});
