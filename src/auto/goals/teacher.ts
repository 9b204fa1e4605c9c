/** The best model, with a bound on its own error. */

import { largest } from '../../core/arrays.ts';
import { decodeOutputs } from '../../data/decode.ts';
import { type Examples, rowsOfExamples } from '../../data/encode.ts';
import { measureErrors } from '../../data/measures.ts';
import { addScaled } from '../../linalg/vector.ts';
import { kernelErrorModel } from '../../uncertainty/kernel-errors.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import { unitsOf } from './bounds.ts';

export interface Estimate {
  /** Row by row, in the units of the tolerance. */
  readonly errorBounds: Float64Array;
  /** For each row, 1 where it lies in a hole or an empty corner. */
  readonly isolated?: Uint8Array;
}

export interface Teacher {
  readonly outcome: Outcome;
  /** How far it may be from the truth at points that it has labelled, by their distance from the rows. */
  estimate(points: Examples, relative?: boolean): Estimate | undefined;
}

export function teacherOf(outcome: Outcome): Teacher {
  const { encoding, uncertainty } = outcome;
  function estimate(points: Examples, relative?: boolean): Estimate | undefined {
    if (uncertainty?.basis !== 'kernel') return undefined;
    const targets = uncertainty.targets.map((target) => ({
      ...target,
      flat: policy.tolerance.noiseKept * target.flat,
    }));
    const { outputs, errors, isolated } = kernelErrorModel(outcome, { ...uncertainty, targets })(
      points.inputs,
      points.rows,
    );
    const [low, high] = [-1, 1].map((sign) =>
      decodeOutputs(encoding, addScaled(outputs, sign * policy.tolerance.worstCase, errors)),
    );
    return {
      errorBounds: unitsOf(points, relative).map((unit, at) => Math.abs(high[at] - low[at]) / 2 / unit),
      isolated,
    };
  }
  return { outcome, estimate };
}

/** For each target. */
function heldOutErrors({ encoding, heldOut }: Outcome, rows: Examples, relative?: boolean) {
  const predictions = heldOut && decodeOutputs(encoding, heldOut.outputs);
  const errors = predictions && measureErrors(encoding, predictions, rowsOfExamples(rows, heldOut.rows), relative);
  if (Array.isArray(errors)) return errors;
  return rows.targets.map((values) => ({
    mae: 0,
    maxError: values.every((value) => value === values[0]) ? 0 : Infinity,
  }));
}

/** How far the teacher may be from the truth at these points, row by row. It was fitted to `rows`. */
export function errorBoundsOf(teacher: Teacher, rows: Examples, points: Examples, relative?: boolean): Float64Array {
  const width = rows.targets.length;
  const measured = heldOutErrors(teacher.outcome, rows, relative);
  const limits = measured.map(({ maxError }) => policy.tolerance.beyondHeldOut * maxError);
  const estimate = points.rows > 0 ? teacher.estimate(points, relative) : undefined;
  if (!estimate) return new Float64Array(points.rows * width).map((_, at) => limits[at % width]);
  const { errorBounds, isolated } = estimate;
  // No held-out row speaks for a hole.
  const isCovered = (at: number) => !isolated?.[Math.floor(at / width)];
  const factors = limits.map((limit, j) =>
    Math.min(1, limit / largest(errorBounds.filter((_, at) => at % width === j && isCovered(at))) || 1),
  );
  // Where the noise is larger is only a guess, so no place is trusted beyond the mean error.
  return errorBounds.map((bound, at) =>
    Math.max(measured[at % width].mae, isCovered(at) ? factors[at % width] * bound : bound),
  );
}
