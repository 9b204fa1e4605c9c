/**
 * The evidence learns a target's transform for kernel units, and it may wreck the plain sum that a network would find.
 * Outputs in two scales cannot be blended, so the table as it stands gets a study of its own.
 */

import { indices } from '../core/arrays.ts';
import { subset } from '../data/dataset.ts';
import { decoderOf } from '../data/decode.ts';
import { type Examples, encode, rowsOfExamples } from '../data/encode.ts';
import type { Encoding } from '../data/encoding.ts';
import { weightedErrors } from '../data/measures.ts';
import { norm } from '../linalg/vector.ts';
import { EXACT } from '../training/newton/descend.ts';
import { type Contest, type Judged, judged, opened, refitted } from './contest.ts';
import { heldIn } from './depths.ts';
import { policy } from './policy.ts';
import type { Run } from './run.ts';
import type { Study } from './study.ts';
import type { Ruling } from './trials.ts';

/** Whether a target's transform was learnt, and all targets are fitted together. */
export function hasRival({ recipe }: Run, { output: given }: Encoding, { output: learnt }: Encoding): boolean {
  if (given.task === 'classify' || learnt.task === 'classify') return false;
  const isLearnt = learnt.targets.some(({ transform }, j) => transform && !given.targets[j].transform);
  return isLearnt && (learnt.targets.length === 1 || (recipe.hidden !== undefined && recipe.tolerance === undefined));
}

/** The error of the rival's `outputs` for the first folds, over the leader's. Both are measured as the leader's are. */
function standingOf(leader: Judged, rival: Study, examples: Examples, outputs: Float64Array, folds: number): number {
  const { data, encoding } = leader.study;
  const { rows } = heldIn(rival.folds.slice(0, Math.min(folds, leader.ruling?.depth ?? 0)));
  const values = decoderOf(rival.encoding)(outputs);
  const targets = examples.targets.map((_, j, { length }) =>
    Float64Array.from(indices(rows.length), (row) => values[row * length + j]),
  );
  const [own, led] = [encode(encoding, { ...rowsOfExamples(examples, rows), targets }).y, leader.ruling?.outputs].map(
    (all = new Float64Array()) =>
      norm(weightedErrors(all.subarray(0, rows.length * data.outputs), subset(data, rows), false)),
  );
  // Where no network was asked for, a few rows do not overrule the evidence.
  return (own / (led + Math.sqrt(EXACT))) * (rival.hidden ? 1 : Math.exp(policy.judge.doubt / rows.length));
}

/** The contest of the study with the learnt transforms, unless a candidate does better on the `plain` one. */
export async function betterContest(learnt: Study, plain: Study, examples: Examples): Promise<Contest> {
  const [first, open] = [opened(learnt), opened(plain)];
  async function leastStanding(leader: Judged, { error, depth }: Ruling): Promise<number> {
    // Many rows on which the leader leaves plain noise give a search nothing to find.
    const isSettled =
      learnt.depths.wanted === 1 && error > policy.search.nearlyClean && !leader.allocator.leavesPattern;
    const challengers = open.proposal.checks.filter(
      ({ wave, suits }) =>
        !((isSettled || learnt.run.isQuick) && wave > 0) && (suits?.({ error, leavesPattern: true }) ?? true),
    );
    plain.account.error = error;
    // Only a search is too slow to try on every fold.
    await open.trials.extend(challengers, ({ wave }) => (wave > 0 || plain.hidden ? 1 : depth));
    const standings = challengers.map((own) => {
      const folds = open.trials.fitsOf(own).length;
      return standingOf(leader, plain, examples, open.trials.outputsOf(own, folds), folds);
    });
    return Math.min(...standings.filter(Number.isFinite));
  }
  // Where one fold is evidence enough, a study that is far behind is spared its most expensive candidates.
  const early = learnt.depths.needed === 1 && learnt.folds.length > 0 ? await first.allocator.enter(1) : undefined;
  if (early && (await leastStanding({ ...first, ruling: early }, early)) < policy.judge.outclassed ** -2)
    return refitted(await judged(open));

  const leader = await judged(first);
  const bar = plain.hidden ? policy.judge.outclassed : 1;
  if (!leader.ruling || !((await leastStanding(leader, leader.ruling)) < bar)) return refitted(leader);
  const rival = await judged(open);
  const wins = rival.ruling && standingOf(leader, plain, examples, rival.ruling.outputs, rival.ruling.depth) < 1;
  return refitted(wins ? rival : leader);
}
