import { wholeCurvature } from '../../src/linalg/curvature.ts';
import { multiply, timesVector, transpose } from '../../src/linalg/matrix.ts';
import { asSymmetric } from '../../src/linalg/symmetric.ts';
import { differences } from './reference.ts';

/** From Moré, Garbow and Hillstrom's collection. */
export const knownProblems = {
  rosenbrock: { residuals: ([x, y]) => [10 * (y - x * x), 1 - x], start: [-1.2, 1], minimum: [1, 1] },
  beale: {
    residuals: ([x, y]) => [1.5, 2.25, 2.625].map((value, i) => value - x * (1 - y ** (i + 1))),
    start: [1, 1],
    minimum: [3, 0.5],
  },
  'powell singular': {
    residuals: ([a, b, c, d]) => [a + 10 * b, 5 ** 0.5 * (c - d), (b - 2 * c) ** 2, 10 ** 0.5 * (a - d) ** 2],
    start: [3, -1, 0, 1],
    minimum: [0, 0, 0, 0],
  },
};

/** Half the sum of squared residuals, as an objective with numerical derivatives. */
export function leastSquares(residuals) {
  function transposed(weights) {
    const columns = differences(residuals, weights, 1e-6);
    return { rows: columns.length, columns: columns[0].length, data: Float64Array.from(columns.flat()) };
  }
  return {
    value: (weights) => residuals(weights).reduce((sum, value) => sum + value ** 2 / 2, 0),
    gradient: (weights) => timesVector(transposed(weights), residuals(weights)),
    curvature: (weights) => wholeCurvature(asSymmetric(multiply(transposed(weights), transpose(transposed(weights))))),
    bend(weights, step) {
      const [before, here, after] = [-1, 0, 1].map((t) => residuals(weights.map((w, i) => w + t * step[i])));
      return timesVector(
        transposed(weights),
        here.map((value, k) => before[k] - 2 * value + after[k]),
      );
    },
  };
}
