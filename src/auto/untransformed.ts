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
import { type Comparison, type Judged, judged, opened, refitted } from './comparison.ts';
import { heldIn } from './depths.ts';
import { policy } from './policy.ts';
import type { Run } from './run.ts';
import type { Study } from './study.ts';
import type { Selection } from './trials.ts';

/** Whether a target's transform was learnt, and all targets are fitted together. */
export function needsUntransformedStudy(
  { recipe }: Run,
  { output: given }: Encoding,
  { output: learnt }: Encoding,
): boolean {
  if (given.task === 'classify' || learnt.task === 'classify') return false;
  const isLearnt = learnt.targets.some(({ transform }, j) => transform && !given.targets[j].transform);
  return isLearnt && (learnt.targets.length === 1 || (recipe.hidden !== undefined && recipe.tolerance === undefined));
}

/** The error of the `plain` study's `outputs` on the first folds, over the leader's, measured in the leader's way. */
function errorRatioOf(leader: Judged, plain: Study, examples: Examples, outputs: Float64Array, folds: number): number {
  const { data, encoding } = leader.study;
  const { rows } = heldIn(plain.folds.slice(0, Math.min(folds, leader.selection?.depth ?? 0)));
  const values = decoderOf(plain.encoding)(outputs);
  const targets = examples.targets.map((_, j, { length }) =>
    Float64Array.from(indices(rows.length), (row) => values[row * length + j]),
  );
  const [own, led] = [
    encode(encoding, { ...rowsOfExamples(examples, rows), targets }).y,
    leader.selection?.outputs,
  ].map((all = new Float64Array()) =>
    norm(weightedErrors(all.subarray(0, rows.length * data.outputs), subset(data, rows), false)),
  );
  // Where no network was asked for, a few rows do not overrule the evidence.
  return (
    (own / (led + Math.sqrt(EXACT))) * (plain.hidden ? 1 : Math.exp(policy.judge.smallSamplePenalty / rows.length))
  );
}

/** The comparison of the study with the learnt transforms, unless a candidate does better on the `plain` one. */
export async function betterComparison(learnt: Study, plain: Study, examples: Examples): Promise<Comparison> {
  const [first, open] = [opened(learnt), opened(plain)];
  async function leastRatio(leader: Judged, { error, depth }: Selection): Promise<number> {
    // Many rows on which the leader leaves plain noise give a search nothing to find.
    const isSettled = learnt.depths.wanted === 1 && error > policy.noise.nearlyClean && !leader.allocator.leavesPattern;
    const checks = open.proposal.checks.filter(
      ({ wave, suits }) =>
        !((isSettled || learnt.run.isQuick) && wave > 0) && (suits?.({ error, leavesPattern: true }) ?? true),
    );
    plain.account.error = error;
    // Only a search is too slow to try on every fold.
    await open.trials.extend(checks, ({ wave }) => (wave > 0 || plain.hidden ? 1 : depth));
    const errorRatios = checks.map((own) => {
      const folds = open.trials.fitsOf(own).length;
      return folds > 0 ? errorRatioOf(leader, plain, examples, open.trials.outputsOf(own, folds), folds) : Infinity;
    });
    return Math.min(...errorRatios.filter(Number.isFinite));
  }
  // Where one fold is evidence enough, a study that is far behind is spared its most expensive candidates.
  const early = learnt.depths.needed === 1 && learnt.folds.length > 0 ? await first.allocator.enter(1) : undefined;
  if (early && (await leastRatio({ ...first, selection: early }, early)) < policy.judge.outclassed ** -2)
    return refitted(await judged(open));

  const leader = await judged(first);
  const bar = plain.hidden ? policy.judge.outclassed : 1;
  if (!leader.selection || !((await leastRatio(leader, leader.selection)) < bar)) return refitted(leader);
  const untransformed = await judged(open);
  const wins =
    untransformed.selection &&
    errorRatioOf(leader, plain, examples, untransformed.selection.outputs, untransformed.selection.depth) < 1;
  return refitted(wins ? untransformed : leader);
}
