/** Between a column's transform and the settings by which the evidence learns it. */

import { argMin, indices, levelsOf, pick, quantile } from '../core/arrays.ts';
import { functionOf, variable } from '../core/formula.ts';
import { evenSample } from '../core/scattered.ts';
import { type NumberInput, type NumberTarget, RAW } from '../data/encoding.ts';
import { describeNumbers } from '../data/learn-encoding.ts';
import { type Range, type Transform, transformed } from '../data/transform.ts';
import { Cholesky } from '../linalg/cholesky.ts';
import { addScaled } from '../linalg/vector.ts';
import { Surgeon } from '../pruning/surgeon.ts';
import { type KernelColumn, LOG_SHIFT, POWER, type WarpPrior } from '../training/kernel/problem.ts';
import type { Tuned } from '../training/kernel/tune.ts';
import { policy } from './policy.ts';

/** A column as distances from the end at which its origin lies. `span` is negative for a negative column. */
export interface Warpable extends KernelColumn {
  readonly warp: WarpPrior;
  readonly start: number;
  readonly span: number;
}

const SIMPLE_POWERS = [-2, -1, -0.5, 0, 0.5, 1, 2, 3];

/** Nothing for a column whose transform cannot be learnt. */
export function warpable(
  values: Float64Array,
  { min, max }: Range,
  fewest = policy.transforms.fewestValues,
): Warpable | undefined {
  const [start, span] = max < 0 ? [max, min - max] : [min, max - min];
  const offsets = values.map((value) => Math.max(0, (value - start) / span));
  const levels = levelsOf(pick(offsets, evenSample(offsets.length, policy.sample.linear)));
  if (levels.length < Math.max(fewest, policy.transforms.fewestValues)) return undefined;
  const zero = start / span;
  // Zero is no origin if the rows come as near to it as to each other, for new ones may then lie nearer still.
  const isNatural = zero > 0 && (zero > levels[4] - levels[0] || quantile(levels, 0.5) < policy.transforms.crowded);
  const logShift = Math.log(isNatural ? Math.min(zero, 50) : policy.transforms.shift);
  return {
    values: offsets,
    start,
    span,
    warp: { isNatural, logShift, leastLogShift: Math.min(logShift, Math.log(policy.transforms.leastShift)) },
  };
}

export const logarithmOf = ({ min, max }: Range): Transform => ({
  origin: 0,
  unit: Math.sign(min) * Number((Math.sqrt(Math.abs(min)) * Math.sqrt(Math.abs(max))).toPrecision(1)),
  power: 0,
});

/** Nothing where the power is 1. */
export function transformOf({ start, span, warp }: Warpable, power: number, logShift: number): Transform | undefined {
  if (power === 1) return undefined;
  const shift = Math.exp(logShift);
  const isZero = warp.isNatural && Math.abs(logShift - Math.log(start / span)) < 1e-9;
  return {
    origin: isZero ? 0 : start - shift * span,
    unit: Number((span * Math.sqrt(shift * (1 + shift))).toPrecision(1)),
    power,
  };
}

/**
 * Moves each power to a simple one, and each origin to zero, where that is within a standard error. The other settings make
 * up for each move, as they do when a weight is pruned.
 */
export function simplified(
  { settings, free, curvature }: Tuned,
  columns: readonly (readonly [Warpable, number])[],
): Float64Array {
  const simple = settings.slice();
  for (const [{ warp }, from] of columns) {
    simple[from + POWER] =
      SIMPLE_POWERS[argMin(SIMPLE_POWERS.map((power) => Math.abs(power - settings[from + POWER])))];
    if (warp.isNatural) simple[from + LOG_SHIFT] = warp.logShift;
  }
  const covariance = Cholesky.of(curvature)?.inverse();
  const result = settings.slice();
  if (covariance) {
    const surgeon = new Surgeon(pick(addScaled(settings, -1, simple), free), covariance);
    const open = new Set(indices(free.length).filter((k) => simple[free[k]] !== settings[free[k]]));
    while (open.size > 0) {
      const statistics = surgeon.statistics();
      const [weakest] = [...open].sort((a, b) => statistics[a] - statistics[b]);
      if (!(statistics[weakest] < 1)) break;
      surgeon.remove(weakest);
      open.delete(weakest);
    }
    for (const [k, at] of free.entries()) result[at] = simple[at] + surgeon.weights[k];
  }
  for (const [, from] of columns) {
    const power = result[from + POWER];
    // A power that is all but 0 would lose digits, and a bend that small is not worth a logarithm.
    if (Math.abs(power) < 1e-3) result[from + POWER] = 0;
    if (Math.abs(power - 1) * Math.log1p(Math.exp(-result[from + LOG_SHIFT])) < policy.transforms.leastBend)
      result[from + POWER] = 1;
  }
  return result;
}

/** A column with this transform, scaled to these values. */
export function withTransform<Column extends NumberInput | NumberTarget>(
  column: Column,
  transform: Transform | undefined,
  values: ArrayLike<number>,
  weights?: Float64Array,
): Column {
  const { transform: _, ...plain } = column;
  if (column.scale === 0) return column;
  const apply = transform && functionOf(transformed(transform, variable(RAW), column), RAW);
  const { centre, scale } = describeNumbers(apply ? Float64Array.from(values, apply) : values, weights);
  return { ...plain, ...(transform && { transform }), centre, scale } as Column;
}
