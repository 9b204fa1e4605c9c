/** Scales intervals so that they cover the errors on rows that the model had not seen. */
import { policy } from '../auto/policy.ts';
import { indices, sum } from '../core/arrays.ts';
import { type Calibration, LEVELS } from '../model/uncertainty.ts';
import { exponentialQuantile } from './intervals.ts';
import { expectedError, type VarianceTerms } from './linear-errors.ts';

/** One target's error on one row, as if the row had been left out of training. */
export interface HeldOutError {
  /** The row's and target's position in the variance terms. */
  readonly at: number;
  /** What was predicted, and that less the truth. */
  readonly output: number;
  readonly error: number;
  readonly leverage: number;
  /** 1 on average. */
  readonly weight: number;
}

/** The standard deviation of a normal distribution over its mean size. */
const NORMAL_RATIO = Math.sqrt(Math.PI / 2);
/** An exact fit still has rounding errors. */
const LEAST_NOISE = 1e-15;

export const short = (value: number) => Number(value.toPrecision(5));

/** Rows that are sorted by their output, cut into bands of equal size. */
export function inBands<Row>(sorted: readonly Row[]): Row[][] {
  const { most, rows } = policy.account.bands;
  const count = Math.max(1, Math.min(most, Math.floor(sorted.length / rows)));
  return Array.from(indices(count), (band) =>
    sorted.slice((band * sorted.length) / count, ((band + 1) * sorted.length) / count),
  );
}

function measureNoise(heldOut: readonly HeldOutError[], { units }: VarianceTerms): Calibration['noise'] {
  return inBands(heldOut.toSorted((a, b) => a.output - b.output)).map((own) => {
    const sizes = own.map(
      ({ at, error, leverage, weight }) => (weight * Math.abs(error)) / units[at] / Math.sqrt(1 + leverage),
    );
    const size = (NORMAL_RATIO * sum(sizes)) / sum(own.map(({ weight }) => weight));
    return { output: own[own.length >> 1].output, size: short(Math.max(size, LEAST_NOISE)) };
  });
}

/** Split conformal prediction: a new row is one more among these, so the largest of n covers n / (n + 1). */
export function conformalQuantiles(given: readonly { size: number; weight: number }[]): number[] {
  const scores = given.toSorted((a, b) => a.size - b.size);
  const highest = scores.length / (scores.length + 1);
  const total = sum(scores.map(({ weight }) => weight));
  return LEVELS.map((level) => {
    let left = (total * level) / highest;
    for (const { weight, size } of scores) {
      left -= weight;
      if (left <= 0) return size;
    }
    return (scores[scores.length - 1].size * exponentialQuantile(level)) / exponentialQuantile(highest);
  });
}

export function calibrate(heldOut: readonly HeldOutError[], terms: VarianceTerms): Calibration {
  const noise = measureNoise(heldOut, terms);
  const scores = heldOut.map(({ at, error, leverage, weight }) => ({
    weight,
    size: Math.abs(error) / expectedError(noise, terms, at, leverage),
  }));
  return { noise, quantiles: conformalQuantiles(scores).map((quantile) => short(Math.max(quantile, LEAST_NOISE))) };
}
