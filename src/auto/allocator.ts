/** Gives more work to the candidates that are promising, until the judge has enough to go on. */

import { sum } from '../core/arrays.ts';
import type { Candidate } from './candidates/candidate.ts';
import type { Proposal } from './candidates/propose.ts';
import { policy } from './policy.ts';
import type { Ruling, Trials } from './trials.ts';

/** Candidates that are not chosen so far, and may stay in for another fold. */
const RUNNERS_UP = 2;

/** Nothing if no fold was finished. */
export async function allocate(
  trials: Trials,
  { candidates, constant, linear }: Proposal,
): Promise<Ruling | undefined> {
  const { study } = trials;
  const { run } = study;
  const { evidence, wanted, needed } = study.depths;
  const isCheap = ({ work }: Candidate) => work * wanted <= study.work / 10;
  const depthOf = (candidate: Candidate) => trials.fitsOf(candidate).length;
  const hasFits = (own: readonly Candidate[], depth = 1) => own.some((candidate) => depthOf(candidate) >= depth);

  let [alive, ruling]: [Candidate[], Ruling?] = [[]];
  for (const wave of new Set(candidates.map(({ wave }) => wave).sort())) {
    const [error, standings] = [ruling?.error, ruling?.standings];
    // Of candidates that follow others, only the best placed goes on.
    const leads = candidates.map(({ follows }) => (follows && standings?.get(follows)) ?? Infinity);
    const isNear = (lead?: Candidate) =>
      !lead || (standings?.get(lead) ?? Infinity) <= Math.min(policy.absurd, ...leads);
    const defaultStanding = [...(standings ?? [])].find(([{ isDefault }]) => isDefault)?.[1];
    const entering = candidates.filter(
      (own) =>
        own.wave === wave &&
        (error === undefined || (own.suits?.(error, defaultStanding) ?? true)) &&
        isNear(own.follows),
    );
    await trials.extend([...entering, constant, linear], (own) =>
      own === constant || (wave === 0 && isCheap(own)) ? wanted : 1,
    );
    const isOverruled = entering.some((own) => depthOf(own) > 0 && own.overrules?.(error ?? 0));
    alive = [...(isOverruled ? [] : alive), ...entering];
    if (!hasFits(alive) || !hasFits([constant])) continue;
    ruling = trials.rule(alive, wave === 0 ? Math.min(...alive.map((own) => depthOf(own) || wanted)) : 1);
    study.show('Comparing candidates', trials.fitsOf(ruling.chosen[0].candidate)[0].member);
  }
  if (!ruling) return undefined;

  for (let depth = 1; ; depth++) {
    ruling = trials.rule(alive, depth);
    const { chosen, standings } = ruling;
    const isChosen = (candidate: Candidate) => chosen.some((own) => own.candidate === candidate);
    const standing = (candidate: Candidate) => standings.get(candidate) ?? Infinity;
    // On few rows, chance alone can make an error this many times as large.
    const margin =
      policy.judge.outclassed ** Math.min(1, Math.sqrt(policy.split.enoughRows / 10 / evidence[depth - 1]));
    const open = alive.filter((own) => !isChosen(own) && depthOf(own) < wanted);
    // Each must leave room for the fits to every row.
    const room =
      study.work / 2 -
      study.account.spent -
      sum(chosen.map(({ candidate }) => (depthOf(candidate) > depth ? 0 : candidate.work)));
    const near = open.filter((own) => standing(own) < margin).sort((a, b) => standing(a) - standing(b));
    const runnersUp = near
      .slice(0, RUNNERS_UP)
      .filter((_, at) => sum(near.slice(0, at + 1).map(({ work }) => work)) < room);
    alive = alive.filter(
      (own) => !open.includes(own) || runnersUp.includes(own) || (own.isDefault && standing(own) < margin ** 2),
    );
    const next = sum(alive.map((own) => (depthOf(own) > depth ? 0 : own.work)));
    const isAffordable = study.account.spent + next <= study.work / 3 || next === 0;
    if (depth >= wanted || run.interruption || (depth >= needed && !isAffordable)) break;
    await trials.extend([...alive, linear], () => depth + 1);
    if (!hasFits(alive, depth + 1)) break;
  }
  // If the expensive candidates have lost, the others are judged on all that they have been through.
  const depth = Math.min(...ruling.chosen.map(({ candidate }) => depthOf(candidate)));
  return depth > ruling.depth ? trials.rule(alive, depth) : ruling;
}
