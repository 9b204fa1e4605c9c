/** A sweep from start to end, wherever its fits run. */
import { columnOptions } from '../options/columns.ts';
import type { Job, Outcome } from './job.ts';
import { longestFirst } from './order.ts';
import { type Measure, measureOf, ranked, type Standing, standingOf } from './rank.ts';
import { checkedOptions, type Setting, type Spec } from './spec.ts';

/** Gives each job's outcome, or nothing if it was interrupted. */
export type RunJobs = (jobs: readonly Job[], stage: string) => Promise<((job: Job) => Outcome) | undefined>;

export interface Ranking {
  readonly file: string;
  /** The options that all its fits share. */
  readonly options: Setting;
  readonly measure: Measure;
  readonly standings: readonly Standing[];
  /** The best setting, fitted to all rows with the first seed. */
  readonly refit?: Outcome;
}

/** What the fit to all rows assumed or left out. */
export const notesOf = ({ refit }: Ranking): readonly string[] => (refit?.kind === 'model' ? refit.notes : []);

/** Only a table's shared options decide its folds. A setting that ignores a column must not get easier ones. */
const splitOptionsOf = (shared: Setting): Setting =>
  checkedOptions(
    Object.fromEntries(Object.entries(shared).filter(([name]) => name in columnOptions || name === 'shape')),
  );

/** `sources` names the bytes of each of the spec's tables. */
export async function sweep(
  spec: Spec,
  sources: readonly Pick<Job, 'table' | 'name'>[],
  runJobs: RunJobs,
): Promise<Ranking[] | undefined> {
  const { tables, settings, seeds, folds: count, rankBy } = spec;
  const jobOf = (table: number, setting: Setting, seed: number): Job => ({
    ...sources[table],
    options: checkedOptions({ ...tables[table].options, ...setting, seed }),
  });
  const plan = tables.map((own, table) => {
    const options = splitOptionsOf(own.options);
    const foldsOf = (job: Job): Job[] =>
      Array.from({ length: count }, (_, index) => ({ ...job, fold: { index, count, options } }));
    return settings.map((setting) => seeds.map((seed) => foldsOf(jobOf(table, setting, seed))));
  });
  const scoreOf = await runJobs(
    plan.flatMap((bySetting) => longestFirst(bySetting.flat(2))),
    'Cross-validating',
  );
  if (!scoreOf) return undefined;

  const rankings = plan.map((bySetting, table) => {
    const outcomes = bySetting.map((bySeed) => bySeed.map((jobs) => jobs.map(scoreOf)));
    const standings = ranked(settings.map((setting, at) => standingOf(setting, outcomes[at], rankBy)));
    return { ...tables[table], measure: measureOf(outcomes.flat(2), rankBy), standings };
  });
  const refits = rankings.map(({ standings: [best] }, table) => best.score && jobOf(table, best.setting, seeds[0]));
  const modelOf = await runJobs(
    refits.filter((job) => job !== undefined),
    'Fitting the best',
  );
  return modelOf && rankings.map((ranking, table) => ({ ...ranking, refit: refits[table] && modelOf(refits[table]) }));
}
