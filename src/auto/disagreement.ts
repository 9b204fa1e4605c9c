/**
 * Held-out rows are few, and may miss the one cell or corner in which a model is wrong. The fits to the folds differ
 * from the final one there, and that can be measured at any number of points.
 */

import { joined } from '../core/arrays.ts';
import { meanRow } from '../data/distinct.ts';
import { type Examples, rowsOfExamples } from '../data/encode.ts';
import type { RawColumns } from '../data/match.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import type { Member } from '../network/network.ts';
import type { Comparison } from './comparison.ts';
import { policy } from './policy.ts';
import { probesOf } from './probes.ts';
import type { Study } from './study.ts';
import { membersOf } from './targets.ts';

const membersOnFold = (comparisons: readonly Comparison[], fold: number): Member[] =>
  membersOf(
    comparisons.map(({ study, selection, trials }) => ({
      study,
      members: (selection?.chosen ?? []).map(
        ({ candidate, share }) => [trials.fitsOf(candidate)[fold].member, share] as const,
      ),
    })),
  );

/** For each target, the mean square by which those fits differ at points of use, over that at their held-out rows. */
export function disagreementOf(
  study: Study,
  comparisons: readonly Comparison[],
  examples: Examples,
  depth: number,
  fillsBox: boolean,
): Float64Array {
  const { encoding, folds, data, run } = study;
  const width = data.outputs;
  const predictorOf = (members: readonly Member[]) => {
    const predict = predictColumns({ encoding, members });
    return (columns: RawColumns) => predict(columns, columns[0].length);
  };
  const squares = (own: Float64Array, final: Float64Array) =>
    own.map((value, at) => ((value - final[at]) / (run.recipe.relative ? final[at] : 1)) ** 2 || 0);
  // Many rows leave no large hole, and make each probe expensive.
  const count = run.sampled(
    policy.sample.disagreementProbes * Math.min(1, Math.max(1 / 4, policy.budget.shortRows / data.rows)),
  );
  const [final, probes] = [predictorOf(membersOf(comparisons)), probesOf(study, examples, { count, inBox: fillsBox })];
  const atProbes = final(probes);
  const each = folds.slice(0, depth).map(({ held }, fold) => {
    const [own, { inputs }] = [predictorOf(membersOnFold(comparisons, fold)), rowsOfExamples(examples, held)];
    return [squares(own(probes), atProbes), squares(own(inputs), final(inputs))];
  });
  const [used, seen] = [0, 1].map((at) => meanRow(joined(each.map((own) => own[at])), width));
  return used.map((square, j) => (seen[j] > 0 ? square / seen[j] : 1));
}
