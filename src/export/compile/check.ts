/** How far a form strays: at every input where those can be counted, and otherwise by a search for the worst. */

import { indices, joined, pick } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { isFixed, rounderOf, widthOf } from './arithmetic.ts';
import { type Corridor, type Form, outputsOf, type Points, type Task, usageAt } from './form.ts';
import { lineOf, scatterOf } from './sampling.ts';

export interface CheckResult {
  /** The largest difference from the model, and the largest as a share of the model's value. */
  readonly worst: number;
  readonly worstShare: number;
  readonly points: number;
  /** Whether those were all the inputs that there are. */
  readonly isProven: boolean;
  /** Some of the points at which the form leaves the corridor. Nothing if it passes. */
  readonly failures?: Points;
}

export interface Passed {
  readonly form: Form;
  readonly result: CheckResult;
}

const MOST_PROVEN = 2 ** 24;
const CHUNK = 2 ** 15;
/** The chunks whose corridors are kept from one trial for the next, at 1 MB each. */
const MOST_KEPT = 64;
/** Of each set of points. */
const MOST_FAILURES = 50;
/** Climbers start at the worst points of a sample, and each tries a few neighbours at every stride. */
const SEARCH = { sample: 2 ** 15, climbers: 100, neighbours: 6, strides: 14 };

/** Gathers the result from sets of points. */
function inspector({ allowed }: Task, form: Form) {
  const failures: number[][] = [];
  let [worst, worstShare, count] = [0, 0, 0];
  return {
    /** For each point, how much of the corridor the form takes. */
    inspect(points: Points, corridor = allowed(points)): Float64Array {
      const usage = outputsOf(form, points);
      const failed: number[] = [];
      for (let at = 0; at < usage.length; at++) {
        const difference = Math.abs(usage[at] - corridor.model[at]);
        if (difference > worst) worst = difference;
        if (difference > worstShare * Math.abs(corridor.model[at]))
          worstShare = difference / Math.abs(corridor.model[at]);
        usage[at] = usageAt(corridor, at, usage[at]);
        if (usage[at] > 1) failed.push(at);
      }
      const stride = Math.ceil(failed.length / MOST_FAILURES);
      for (let at = 0; at < failed.length; at += stride) failures.push(points.map((values) => values[failed[at]]));
      count += usage.length;
      return usage;
    },

    result: (isProven: boolean): CheckResult => ({
      worst,
      worstShare,
      points: count,
      isProven,
      failures: failures[0]?.map((_, i) => Float64Array.from(failures, (point) => point[i])),
    }),
  };
}

export function searchWorst(task: Task, form: Form, seed = 1): CheckResult {
  const [{ inputs, type }, { inspect, result }, random] = [task, inspector(task, form), new Random(seed)];
  if (inputs.length === 0) {
    inspect([]);
    return result(true);
  }
  const [round, { sample, climbers, neighbours, strides }] = [rounderOf(type), SEARCH];
  let points = inputs.length === 1 ? [lineOf(task, sample)] : scatterOf(task, sample, seed);
  let usage = inspect(points);
  let kept = indices(usage.length)
    .sort((a, b) => usage[b] - usage[a] || 0)
    .subarray(0, climbers);
  for (let stride = 0; stride < strides; stride++) {
    const [from, heights, { length }] = [points.map((values) => pick(values, kept)), pick(usage, kept), kept];
    const tried = inputs.map(({ min, max }, i) =>
      new Float64Array(length * neighbours).map((_, at) => {
        const step = (random.normal() * (max - min) * sample ** (-1 / inputs.length)) / 1.5 ** stride;
        return round(Math.min(max, Math.max(min, from[i][at % length] + step)));
      }),
    );
    [points, usage] = [from.map((values, i) => joined([values, tried[i]])), joined([heights, inspect(tried)])];
    kept = indices(length).map((climber) =>
      indices(neighbours + 1).reduce(
        (best, own) => (usage[own * length + climber] > usage[best] ? own * length + climber : best),
        climber,
      ),
    );
  }
  return result(false);
}

/**
 * A trial of every input if they are few enough, and otherwise a search. Most of a trial's work is in its corridors,
 * which checks of one task can share through `kept`.
 */
export function check(task: Task, form: Form, kept?: Corridor[]): CheckResult {
  const sizes = task.inputs.map((axis) => widthOf(axis) + 1);
  const total = sizes.reduce((product, size) => product * size, 1);
  if (!isFixed(task.type) || total > MOST_PROVEN) return searchWorst(task, form, 2);
  // A search spares a bad form the trial, which matters only if the trial's work would be lost.
  const searched = kept && total <= MOST_KEPT * CHUNK ? undefined : searchWorst(task, form, 2);
  if (searched?.failures) return searched;
  const { inspect, result } = inspector(task, form);
  for (let first = 0; first < total; first += CHUNK) {
    let period = total;
    const points = task.inputs.map(({ min }, i) => {
      period /= sizes[i];
      const values = new Float64Array(Math.min(CHUNK, total - first));
      for (let at = 0; at < values.length; at++) values[at] = min + (Math.floor((first + at) / period) % sizes[i]);
      return values;
    });
    const corridor = kept?.[first / CHUNK] ?? task.allowed(points);
    if (kept && first / CHUNK < MOST_KEPT) kept[first / CHUNK] = corridor;
    inspect(points, corridor);
  }
  return result(true);
}
