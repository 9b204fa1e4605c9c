import { Random } from '../../core/random.ts';
import type { Fold } from '../../data/split/splitter.ts';
import type { Member } from '../../network/network.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';
import type { Fit, JobRecipe } from './job.ts';

/** What the earlier waves have shown. */
export interface Findings {
  /** The least error, as a share of a constant's. */
  readonly error: number;
  /** The default candidate's error over that. */
  readonly defaultRatio?: number;
  /** False if the errors of the first, smooth candidates look like noise. */
  readonly leavesPattern: boolean;
}

/** A way to fit. Given rows, it returns a model, and it knows no other candidate. */
export interface Candidate {
  /** What the summary calls it. */
  readonly name: string;
  /** Candidates enter wave by wave. */
  readonly wave: number;
  /** Whether its first fold is so sure to be wanted that it may share the threads with the first wave. */
  readonly startsEarly?: boolean;
  /** For one fold. */
  readonly work: number;
  /** Whether it stays calm between levels that no held-out row can check. */
  readonly isSmooth?: boolean;
  /** Whether it is chosen unless the held-out rows show otherwise. */
  readonly isDefault?: boolean;
  /** Whether it is worth trying. */
  suits?(findings: Findings): boolean;
  /** Whether the least error shows that the earlier candidates have failed, so that they leave when this one enters. */
  supersedes?(error: number): boolean;
  /** It is tried only if this one, which is cheaper and like it, has come near the leader. */
  readonly follows?: Candidate;
  /** A fit to the fold's rest, with its outputs for the held rows. Nothing if it failed, or was interrupted. */
  trial(fold: Fold): Promise<Fit | undefined>;
  /** Members fitted to every row, to be averaged. `share` is what they will count in the model. */
  refit(share: number): Promise<Member[]>;
}

type Traits = Pick<Candidate, 'name' | 'wave' | 'isSmooth' | 'suits'>;

/** A candidate that is one job for each fit. Where seeds differ, `averages` makes several. */
export function candidateOf(study: Study, traits: Traits, recipe: JobRecipe, averages = false): Candidate {
  const random = new Random(study.run.random.seed());
  const foldMembers: Member[] = [];
  return {
    ...traits,
    work: recipe.work,
    async trial(fold) {
      const fit = await study.fit(recipe, random.seed(), fold);
      // One that saw nearly every row was too expensive to throw away.
      if (
        fit &&
        averages &&
        fold.rest.length > policy.ensemble.reusedShare * study.data.rows &&
        study.data.rows > policy.budget.shortRows
      )
        foldMembers.push(fit.member);
      return fit;
    },
    async refit(share) {
      const { members: most } = policy.ensemble;
      const affordable = (study.work / policy.allocator.trials - study.account.spent) / recipe.work;
      // Second-order fits from different seeds differ less, so fewer of them will do.
      const fewest = most / (recipe.solver === 'adam' ? policy.ensemble.adamCut : policy.ensemble.newtonCut);
      const count = averages ? Math.max(1, Math.round(share * Math.min(most, Math.max(fewest, affordable)))) : 1;
      const fits = await Promise.all(Array.from({ length: count }, () => study.fit(recipe, random.seed())));
      study.run.record(fits[0]?.history?.map((point, at) => (at === 0 ? { ...point, event: 'restart' } : point)) ?? []);
      const members = fits.flatMap((fit) => fit?.member ?? []);
      return members.length > 0 ? [...members, ...foldMembers] : [];
    },
  };
}
