/** One study from proposal to refit. */

import { Random } from '../core/random.ts';
import { subset } from '../data/dataset.ts';
import { pointsBetween } from '../data/region.ts';
import { numericFeatures } from '../data/spans.ts';
import type { Fold } from '../data/split/splitter.ts';
import { meanOutputs } from '../engine/predict/predictor.ts';
import { addScaled, norm, scaled } from '../linalg/vector.ts';
import type { Member } from '../network/network.ts';
import { Allocator } from './allocator.ts';
import type { Candidate } from './candidates/candidate.ts';
import { constantMember } from './candidates/job.ts';
import { type Proposal, propose } from './candidates/propose.ts';
import { heldIn } from './depths.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';
import { type Selection, Trials } from './trials.ts';

/** A study whose candidates have been judged. There is no selection if no rows could be held out. */
export interface Judged {
  readonly study: Study;
  readonly proposal: Proposal;
  readonly trials: Trials;
  readonly allocator: Allocator;
  readonly selection?: Selection;
}

export interface Comparison extends Judged {
  /** Each with the share that it counts for. The shares of a regression add up to 1. */
  readonly members: readonly (readonly [Member, number])[];
  readonly names: readonly string[];
  /** If one student has taken the place of the chosen, their weights. */
  readonly teacherSize?: number;
}

/**
 * Whether a network that was fitted to every row departs, between the rows, from those that the judge saw, by much
 * more than their errors. It has then found something else, which nothing has checked.
 */
function departsFromFolds(trials: Trials, candidate: Candidate, members: readonly Member[]): boolean {
  const fits = trials.fitsOf(candidate);
  const { network, plain } = members[0];
  const study = (plain && trials.study.withoutTransforms()) || trials.study;
  if (network.basis || network.layers.length === 1 || study.classifies || study.hidden) return false;
  const held = subset(study.data, heldIn(study.folds.slice(0, fits.length)).rows);
  const errors = addScaled(trials.outputsOf(candidate, fits.length), -1, held.y);
  const x = pointsBetween(study.training(), {
    count: policy.sample.refitProbes,
    random: new Random(0),
    free: numericFeatures(study.spans),
  });
  const fitted = meanOutputs(members, x, policy.sample.refitProbes);
  const gaps = fits.map(({ member }) => addScaled(meanOutputs([member], x, policy.sample.refitProbes), -1, fitted));
  const least = fitted.map((_, at) => Math.min(...gaps.map((own) => Math.abs(own[at]))));
  return norm(least) / Math.sqrt(least.length) > (policy.judge.outclassed * norm(errors)) / Math.sqrt(errors.length);
}

export function opened(study: Study): Judged {
  const proposal = propose(study);
  const trials = new Trials(study, proposal.constant);
  return { study, proposal, trials, allocator: new Allocator(trials, proposal) };
}

export const judged = async (open: Judged): Promise<Judged> => ({ ...open, selection: await open.allocator.decide() });

export const compare = async (study: Study): Promise<Comparison> => refitted(await judged(opened(study)));

export async function refitted(own: Judged): Promise<Comparison> {
  const { study, proposal, trials, selection } = own;
  const chosen = selection?.chosen ?? [{ candidate: proposal.candidates[0], share: 1, gain: 1 }];
  const refits = await Promise.all(
    chosen.map(({ candidate, share }) => candidate.refit(study.goal.blends ? share : 0)),
  );
  const members = chosen.flatMap(({ candidate, share, gain }, at) => {
    // A fit that was cut short may be worse than one that lacked a fold.
    const tried = trials.fitsOf(candidate)[0]?.member;
    const isSpoilt = refits[at].length === 0 || (study.run.interruption && tried);
    if (!isSpoilt && selection && departsFromFolds(trials, candidate, refits[at])) {
      const fits = trials.fitsOf(candidate);
      return fits.map(({ member }) => [member, (share * gain) / fits.length] as const);
    }
    const kept = isSpoilt ? [tried ?? constantMember(study.data, study.classifies)] : refits[at];
    return kept.map((member) => [member, (share * gain) / kept.length] as const);
  });
  return { ...own, members, names: chosen.map(({ candidate }) => candidate.name) };
}

/** The chosen blend's outputs for the held rows of one more fold. */
export async function outputsOnFold({ selection }: Comparison, fold: Fold): Promise<Float64Array | undefined> {
  const chosen = selection?.chosen ?? [];
  const fits = await Promise.all(chosen.map(({ candidate }) => candidate.trial(fold)));
  const parts = fits.flatMap((fit, at) =>
    fit?.outputs ? [scaled(fit.outputs, chosen[at].share * chosen[at].gain)] : [],
  );
  return parts.length > 0 && parts.length === chosen.length
    ? parts.reduce((all, part) => addScaled(all, 1, part))
    : undefined;
}
