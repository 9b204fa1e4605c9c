import type { Dataset } from '../../data/dataset.ts';
import type { Member } from '../../network/network.ts';
import type { Recipe } from '../../options/fit.ts';
import type { Start } from '../../training/newton/descend.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import type { Sample, Study } from '../study.ts';
import { fitRobustly } from './robust.ts';
import { fitWithin } from './tolerance.ts';
import { convexified } from './worst.ts';

/** What a fit tries to make small. Nothing outside this folder asks which goal it is. */
export interface Goal {
  /** Whether gross outliers are left out. */
  readonly screens: boolean;
  /**
   * How far errors are weighed in the user's units (1) and not in those of a target's transform (0). Raw units alone
   * would leave the lower decades of a target unfitted.
   */
  readonly rawness: number;
  /** Whether the goal finds its own network, so that --hidden does not bind the usual fit. */
  readonly choosesSize?: boolean;
  /** See `JudgeInput`. */
  readonly blends: boolean;
  readonly power: number;
  /** From the least-squares fits of a search, the best first, to one that minimises the goal's own criterion. */
  finish(study: Study, data: Dataset, starts: readonly Start[]): Promise<Member>;
  /** The whole fit, which may call for several of the usual kind. */
  fit(run: Run, sample: Sample, usual: (sample: Sample) => Promise<Outcome>): Promise<Outcome>;
}

const average: Goal = {
  screens: true,
  rawness: policy.targets.rawness,
  blends: true,
  power: 2,
  finish: async (_study, _data, [best]) => best,
  fit: (_run, sample, usual) => usual(sample),
};
const worst: Goal = {
  ...average,
  screens: false,
  rawness: 1,
  blends: false,
  power: policy.worst.power,
  finish: convexified,
};
const robust: Goal = { ...average, fit: (run, sample, usual) => fitRobustly(run, sample, robust, usual) };

export function goalOf({ goal = 'average', tolerance, relative }: Recipe): Goal {
  const own = { average, worst, robust }[goal];
  // A share of the target is the user's own choice of units, in which every decade counts.
  const measured = relative ? { ...own, rawness: 1 } : own;
  if (tolerance === undefined) return measured;
  const best = { ...(goal === 'robust' ? robust : average), screens: false, rawness: measured.rawness };
  return {
    ...best,
    choosesSize: true,
    fit: (run, sample, usual) => fitWithin(run, sample, (own) => best.fit(run, own, usual)),
  };
}
