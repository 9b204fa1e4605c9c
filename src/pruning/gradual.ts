import { InputError } from '../core/errors.ts';
import type { Monitor } from '../core/monitor.ts';
import { counted } from '../core/words.ts';
import { type Dataset, rowShares } from '../data/dataset.ts';
import { addScaled, dot, scaled } from '../linalg/vector.ts';
import type { GradualSchedule, Pruner } from './pruner.ts';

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
function isNoWorse(errors: Float64Array, before: Float64Array, shares: Float64Array, mistake = 0): boolean {
  const changes = addScaled(errors, -1, before);
  const rise = dot(changes, shares);
  const deviations = changes.map((change, k) => shares[k] * (change - rise));
  return rise <= Math.hypot(Math.sqrt(dot(deviations, deviations)), mistake / errors.length);
}

/** The thesis's zmax. */
export const LAST_CRITICAL = 3;
/** Each round is a retraining. */
const MOST_ROUNDS = 10_000;

function criticalValues({
  firstCritical = 0.2,
  criticalStep,
  criticalGrowth,
  lastCritical = LAST_CRITICAL,
}: GradualSchedule) {
  const first = Math.min(firstCritical, lastCritical);
  const grown = criticalStep === undefined && criticalGrowth;
  const at = (round: number) => (grown ? first * grown ** round : first + round * (criticalStep ?? 0.1));
  if (at(MOST_ROUNDS) < lastCritical)
    throw new InputError(
      `Gradual pruning would take over ${counted(MOST_ROUNDS, 'round')}. Raise --critical-step, or lower --last-critical.`,
    );
  const values = [first];
  while (at(values.length) <= lastCritical + 1e-9) values.push(at(values.length));
  return values;
}

/** Lines 3 and 4: the point of a retraining with the lowest validation error. Of equals, the later one. */
async function bestRetrained(pruner: Pruner, cut: Float64Array, validation: Dataset) {
  const points = new Set<Float64Array>();
  const end = await pruner.retrain(cut, false, (weights) => points.add(weights));
  const scored = async (weights: Float64Array) => {
    const errors = await pruner.errors(weights, validation);
    return { weights, errors, error: dot(errors, rowShares(validation)) };
  };
  points.delete(end);
  let best = await scored(end);
  for (const weights of [...points].reverse()) {
    const point = await scored(weights);
    if (point.error < best.error) best = point;
  }
  return best;
}

/**
 * Algorithm 7, gradual statistical pruning: Algorithm 6 at a rising zc. The listing keeps a result only if it is the
 * best yet, which chance decides when the errors are equal. This keeps any that is no worse than the unpruned network.
 */
export async function gradualPruning(pruner: Pruner, start: Float64Array, options: GradualOptions) {
  const schedule = { ...pruner.gradual, ...options };
  const { validation, monitor, targetError = 0, allowance = 0, mistake, patience = Infinity } = schedule;
  const shares = rowShares(validation);
  const unpruned = await pruner.errors(start, validation);
  const criticals = criticalValues(schedule);
  let [weights, error, refused] = [start, dot(unpruned, shares), 0];
  for (const [round, critical] of criticals.entries()) {
    if (error < targetError || refused >= patience || monitor.interruption) break;
    const cut = await pruner.cut(weights, { critical, keep: 1 });
    if (cut === weights) continue;
    const pruned = await bestRetrained(pruner, cut, validation);
    if (isNoWorse(pruned.errors, scaled(unpruned, 1 + allowance), shares, mistake))
      [weights, error, refused] = [pruned.weights, pruned.error, 0];
    else if (pruned.error > CLEAR_REFUSAL * dot(unpruned, shares)) refused++;
    options.onRound?.((round + 1) / criticals.length, weights, error);
  }
  return weights;
}
