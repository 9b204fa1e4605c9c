import { text, toggle, type ValuesOf, whole } from './option.ts';
import { runOptions } from './run.ts';
import { searchOptions } from './search.ts';

export const reproduceOptions = {
  full: toggle("use the paper's settings, which can take days"),
  starts: whole("how many starts to take (default: the paper's number, or fewer for long runs)", 1, 10_000),
  epochs: whole(
    "the budget of each run; on images, as the work of so many epochs of row-by-row gradient descent (default: the experiment's)",
  ),
  data: text('a folder of IDX images, for the experiments that need one', 'DIR'),
  out: text('the folder for the plots (default: plots)', 'DIR'),
  json: toggle('print the results as JSON'),
  seed: searchOptions.seed,
  threads: runOptions.threads,
};
export type ReproduceSettings = ValuesOf<typeof reproduceOptions>;
