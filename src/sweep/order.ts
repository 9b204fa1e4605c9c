import { policy } from '../auto/policy.ts';
import { sum } from '../core/arrays.ts';
import type { Recipe } from '../options/fit.ts';
import type { Job } from './job.ts';

/** What a fit's time grows with, the most telling first. Without `hidden`, many kinds of model are tried. */
function sizesOf({ options }: Job): number[] {
  const { effort = 'normal', hidden = Number.MAX_VALUE, epochs = 0 } = options as Recipe;
  return [effort === 'normal' ? 1 : policy.budget.efforts[effort], sum([hidden].flat()), epochs];
}

/** Grids are usually written from small to large. In that order, the last worker would finish long after the others. */
export function longestFirst(jobs: readonly Job[]): Job[] {
  const sized = jobs.map((job) => ({ job, sizes: sizesOf(job) }));
  sized.sort((a, b) => a.sizes.reduce((order, size, at) => order || b.sizes[at] - size, 0));
  return sized.map(({ job }) => job);
}
