/** `tightfit`, as Node loads it. */

import type { Exploration, ExploreOptions, Simulation } from '../api/explore.ts';
import { type FitOptions, fitOn } from '../api/fit.ts';
import type { Model } from '../api/model.ts';
import { type PruneOptions, type PruneResult, pruneOn } from '../api/prune.ts';
import type { FitResult } from '../api/result.ts';
import type { Rows } from '../data/rows.ts';

export * from '../api/index.ts';
export { report } from '../api/report.ts';
export type { PruneOptions, PruneResult };

// A program that only predicts never loads the worker's text.
const platform = async () => (await import('./library/platform.ts')).libraryPlatform;

/** Fits a model to rows, on all cores. */
export const fit = async (rows: Rows, options?: FitOptions): Promise<FitResult> =>
  fitOn(await platform(), rows, options);

/** A smaller model that fits these rows as well. */
export const prune = async (model: Model, rows: Rows, options?: PruneOptions): Promise<PruneResult> =>
  pruneOn(await platform(), model, rows, options);

/** Calls a function at the runs that `suggest` chooses, until a budget or a tolerance is reached, and fits the results. */
export const explore = async (simulate: Simulation, options: ExploreOptions): Promise<Exploration> =>
  (await import('../api/explore.ts')).exploreWith(fit, simulate, options);
