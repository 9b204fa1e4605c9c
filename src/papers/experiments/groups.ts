import { indices, largest, quantile, smallest } from '../../core/arrays.ts';
import type { Bench } from './experiment.ts';
import { type Trial, type TrialResult, trialTask } from './trial.ts';

/** One way to train, to be tried from several starts. */
export interface Variant extends Omit<Trial, 'sample'> {
  readonly label: string;
  readonly noisy?: boolean;
}

export interface Group extends Variant {
  readonly results: readonly TrialResult[];
}

/** Runs every variant from the same starts. */
export async function runGroups(bench: Bench, variants: readonly Variant[], starts: number): Promise<Group[]> {
  const trials = variants.flatMap(({ label, noisy, ...trial }) =>
    Array.from(
      indices(starts),
      (start): Trial => ({
        ...trial,
        sample: { seed: bench.seed, noisy },
        settings: { ...trial.settings, seed: bench.seed + start },
      }),
    ),
  );
  let done = 0;
  const results = await bench.pool.map(trialTask, trials, (_, index) =>
    bench.monitor.report({ stage: variants[Math.floor(index / starts)].label, fraction: ++done / trials.length }),
  );
  return variants.map((variant, index) => ({
    ...variant,
    results: results.slice(index * starts, (index + 1) * starts),
  }));
}

type Measure = 'error' | 'validationError' | 'epochs' | 'work' | 'seconds';
const valuesOf = ({ results }: Group, measure: Measure) => results.map((result) => result[measure]);
export const median = (group: Group, measure: Measure = 'error'): number => quantile(valuesOf(group, measure), 0.5);
export const worst = (group: Group, measure: Measure = 'error'): number => largest(valuesOf(group, measure));
export const lowest = (group: Group): number => smallest(valuesOf(group, 'error'));

/** "7 of 10". */
export const tally = ({ results }: Group, counts: (result: TrialResult, start: number) => boolean): string =>
  `${results.filter(counts).length} of ${results.length}`;

/** Runs that ended by one of the thesis's stop rules, and not by our budget. */
export const stoppedAlone = (group: Group): string => tally(group, ({ stop }) => stop !== 'budget');

/** The start with the median error, which is the one to draw. */
export const typical = ({ results }: Group): TrialResult =>
  results.toSorted((a, b) => a.error - b.error)[Math.floor(results.length / 2)];
