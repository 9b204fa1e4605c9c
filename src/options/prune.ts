import { columnOptions } from './columns.ts';
import { positive, share, type ValuesOf, whole } from './option.ts';
import { runOptions } from './run.ts';
import { searchOptions } from './search.ts';

/** The options of `prune`. */
export const pruneOptions = {
  critical: positive(
    'in one pass, prune every weight whose size is below this critical value, counted in its standard errors (2 is usual)',
  ),
  keep: share('prune until only this share of the weights is left'),
  firstCritical: positive(
    'the critical value of the first round of gradual pruning (default: 0.2, or 0.005 for a large network)',
  ),
  criticalStep: positive('what each round adds to the critical value (default: 0.1, or 50% for a large network)'),
  lastCritical: positive('the critical value that no round goes beyond (default: 3)'),
  targetError: positive('end gradual pruning once the validation error is below this'),
  validation: share('share of rows that gradual pruning validates on (default: 0.2)'),
  epochs: whole('epochs of each retraining; the last one of a large network takes 15 times as many'),
  weight: {
    ...columnOptions.weight,
    help: 'a column of row weights (default: the one that the model was fitted with)',
  },
  seed: searchOptions.seed,
  threads: runOptions.threads,
  maxTime: runOptions.maxTime,
};
export type PruneSettings = ValuesOf<typeof pruneOptions>;
