/** `tightfit`, as browsers load it. */

import type { Exploration, ExploreOptions, Simulation } from '../api/explore.ts';
import type { FitOptions } from '../api/fit.ts';
import type { Model } from '../api/model.ts';
import type { PruneOptions, PruneResult } from '../api/prune.ts';
import type { ReportOptions } from '../api/report.ts';
import type { FitResult } from '../api/result.ts';
import type { Rows } from '../data/rows.ts';

export * from '../api/index.ts';
export type { PruneOptions, PruneResult };

// A page that only predicts never fetches the training code.
const client = () => import('./client.ts');

/** Fits a model to rows, in workers. */
export const fit = async (rows: Rows, options?: FitOptions): Promise<FitResult> => (await client()).fit(rows, options);

/** A smaller model that fits these rows as well. */
export const prune = async (model: Model, rows: Rows, options?: PruneOptions): Promise<PruneResult> =>
  (await client()).prune(model, rows, options);

/** An account of a fit as one HTML page, drawn in a worker. */
export const report = async (result: FitResult, rows: Rows, options?: ReportOptions): Promise<string> =>
  (await client()).report(result, rows, options);
/** Calls a function at the runs that `suggest` chooses, until a budget or a tolerance is reached, and fits the results. */
export const explore = async (simulate: Simulation, options: ExploreOptions): Promise<Exploration> =>
  (await import('../api/explore.ts')).exploreWith(fit, simulate, options);
