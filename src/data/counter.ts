/** A column that counts the rows says where a row stands in the file, which new rows will not share. */

import { policy } from '../auto/policy.ts';
import { indices, largest, pick } from '../core/arrays.ts';
import { Cholesky } from '../linalg/cholesky.ts';
import { gramOf, timesVector, transpose } from '../linalg/matrix.ts';
import { addScaled, dot, norm } from '../linalg/vector.ts';
import { distinctRows } from './distinct.ts';
import { describeNumbers } from './learn-encoding.ts';
import type { Column } from './table.ts';

const MOST = { rows: 5000, terms: 100 };

const valuesOf = (column: Column): ArrayLike<number> => (column.kind === 'text' ? column.codes : column.values);
const stepsOf = (values: ArrayLike<number>) =>
  Float64Array.from({ length: values.length - 1 }, (_, at) => values[at + 1] - values[at]);
const isSorted = (steps: Float64Array) => steps.every((step) => step >= 0) || steps.every((step) => step <= 0);

/** A few rows may have been dropped or repeated. */
export function countsRows(column: Column): boolean {
  if (column.kind !== 'number' || column.isDate || column.values.length < policy.outliers.fewestRows) return false;
  const { values } = column;
  let misses = 0;
  for (let row = 1; row < values.length; row++)
    if (
      !Number.isInteger(values[row]) ||
      (values[row] !== values[row - 1] + 1 && ++misses > values.length / policy.layout.counterParts)
    )
      return false;
  // Several runs that each count their steps are no counter.
  return largest(values) - values[0] > values.length / 2;
}

/** What a sum of one cubic for each of the other inputs leaves of the target. */
function leftBy(others: readonly Column[], target: Float64Array): Float64Array {
  const rows = indices(target.length);
  const lines = others.flatMap((column) => {
    const values = pick(valuesOf(column), rows);
    const { centre, scale } = describeNumbers(values);
    return [1, 2, 3].map((power) => ({ power, line: values.map((value) => ((value - centre) / scale || 0) ** power) }));
  });
  const kept = lines.sort((a, b) => a.power - b.power).slice(0, Math.min(MOST.terms, rows.length / 4));
  const data = Float64Array.from([...kept.flatMap(({ line }) => [...line]), ...rows.map(() => 1)]);
  const terms = { rows: kept.length + 1, columns: rows.length, data };
  const byRow = transpose(terms);
  const weights = Cholesky.of(gramOf(byRow), new Float64Array(terms.rows).fill(1e-6))?.solve(
    timesVector(terms, target),
  );
  return weights ? addScaled(target, -1, timesVector(byRow, weights)) : target;
}

function variesSmoothly(target: Column, counter: Column, others: readonly Column[]): boolean {
  const values = Float64Array.from(valuesOf(target)).subarray(0, MOST.rows);
  const steps = stepsOf(values);
  if (isSorted(steps)) {
    // The steps of a sorted column are ragged. Those of a rising curve are not, or the other inputs explain them.
    const [both, ...each] = [[counter, ...others], [counter], others].map((own) => norm(leftBy(own, values)));
    return (
      norm(stepsOf(steps)) < norm(steps) / policy.layout.smoothRatio ||
      isSorted(stepsOf(steps)) ||
      both < Math.min(...each) / policy.layout.smoothRatio
    );
  }
  const left = leftBy(others, values);
  return dot(left.subarray(1), left.subarray(0, -1)) > (2 / Math.sqrt(left.length)) * dot(left, left);
}

/** Whether a counter is a true input: the only one, or one that a numeric target follows smoothly. */
export function isTrueInput(
  counter: Column,
  inputs: readonly Column[],
  targets: readonly Column[],
  regresses: boolean,
): boolean {
  const rows = valuesOf(counter).length;
  const levels = inputs.map((column) => (column === counter ? 1 : distinctRows([valuesOf(column)], rows).count));
  const others = inputs.filter((_, at) => levels[at] > 1);
  if (others.length === 0) return true;
  // Down a grid or a sorted sweep, the counter only restates the other inputs.
  const isGrid =
    levels.reduce((all, count) => all * count, 1) <= 2 * rows &&
    distinctRows(others.map(valuesOf), rows).count > rows / 2;
  if (!regresses || (isGrid && others.some((column) => isSorted(stepsOf(valuesOf(column)))))) return false;
  return targets.some((target) => variesSmoothly(target, counter, others));
}
