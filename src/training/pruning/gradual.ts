import type { Monitor } from '../../core/monitor.ts';
import { type Dataset, rowShares } from '../../data/dataset.ts';
import { addScaled, dot, scaled } from '../../linalg/vector.ts';
import type { GradualSchedule, Pruner } from './pruner.ts';
import { statisticalPruning } from './statistical.ts';

export interface GradualOptions extends GradualSchedule {
  readonly validation: Dataset;
  readonly monitor: Monitor;
  /** vopt: a validation error at which to stop. */
  readonly targetError?: number;
  readonly onRound?: (done: number, weights: Float64Array, error: number) => void;
}

/** An error below this many times the unpruned one may have been refused by chance. */
const CLEAR_REFUSAL = 1.25;

/** Whether the rows' errors are, on average, at most one standard error above what they were. */
export function isNoWorse(errors: Float64Array, before: Float64Array, shares: Float64Array): boolean {
  const changes = addScaled(errors, -1, before);
  const rise = dot(changes, shares);
  const deviations = changes.map((change, k) => shares[k] * (change - rise));
  return rise <= Math.sqrt(dot(deviations, deviations));
}

function criticalValues({ firstCritical = 0.2, criticalStep, criticalGrowth, lastCritical = 3 }: GradualSchedule) {
  const grown = criticalStep === undefined && criticalGrowth;
  const at = (round: number) =>
    grown ? firstCritical * grown ** round : firstCritical + round * (criticalStep ?? 0.1);
  const values = [firstCritical];
  while (at(values.length) <= lastCritical + 1e-9) values.push(at(values.length));
  return values;
}

/**
 * Algorithm 7, gradual statistical pruning: Algorithm 6 at a rising zc. The listing keeps a result only if it is the
 * best yet, which chance decides when the errors are equal. This keeps any that is no worse than the unpruned network.
 */
export async function gradualPruning(pruner: Pruner, start: Float64Array, options: GradualOptions) {
  const schedule = { ...pruner.gradual, ...options };
  const { validation, monitor, targetError = 0, allowance = 0, patience = Infinity } = schedule;
  const shares = rowShares(validation);
  const unpruned = await pruner.errors(start, validation);
  const criticals = criticalValues(schedule);
  let [weights, error, refused] = [start, dot(unpruned, shares), 0];
  for (const [round, critical] of criticals.entries()) {
    if (error < targetError || refused >= patience || monitor.interruption) break;
    const pruned = await statisticalPruning(pruner, weights, critical);
    if (pruned === weights) continue;
    const errors = await pruner.errors(pruned, validation);
    if (isNoWorse(errors, scaled(unpruned, 1 + allowance), shares))
      [weights, error, refused] = [pruned, dot(errors, shares), 0];
    else if (dot(errors, shares) > CLEAR_REFUSAL * dot(unpruned, shares)) refused++;
    options.onRound?.((round + 1) / criticals.length, weights, error);
  }
  return weights;
}
