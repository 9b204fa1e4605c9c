/**
 * Held-out rows are few, and may miss the one cell or corner in which a model is wrong. The fits to the folds differ
 * from the final one there, and that can be measured at any number of points.
 */

import { indices, joined } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { evenSample } from '../core/scattered.ts';
import { meanRow } from '../data/distinct.ts';
import { type Examples, rowsOfExamples } from '../data/encode.ts';
import type { RawColumns } from '../data/match.ts';
import { pointsBetween, pointsInBox } from '../data/region.ts';
import { predictColumns } from '../engine/predict/columns.ts';
import type { Member } from '../network/network.ts';
import type { Contest } from './contest.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';
import { membersOf } from './targets.ts';

const PROBES = 1500;

/** Raw points of use: in the whole box if the rows fill it, and otherwise near them. */
function probesOf({ encoding }: Study, examples: Examples, fillsBox: boolean): RawColumns {
  const { rows, inputs: columns } = rowsOfExamples(examples, evenSample(examples.rows, policy.newton.sampleRows));
  const inputs = columns.length;
  const x = new Float64Array(rows * inputs).map((_, at) => columns[at % inputs][Math.floor(at / inputs)]);
  const free = Array.from(indices(inputs)).filter(
    (at) => encoding.inputs[at].kind === 'number' && !columns[at].includes(Number.NaN),
  );
  const [data, plan] = [
    { x, rows, inputs, outputs: 0, y: new Float64Array() },
    { count: PROBES, random: new Random(0), free },
  ];
  const points = (fillsBox ? pointsInBox : pointsBetween)(data, plan);
  return columns.map((_, input) => new Float64Array(PROBES).map((_, point) => points[point * inputs + input]));
}

const membersOnFold = (contests: readonly Contest[], fold: number): Member[] =>
  membersOf(
    contests.map(({ study, ruling, trials }) => ({
      study,
      members: (ruling?.chosen ?? []).map(
        ({ candidate, share }) => [trials.fitsOf(candidate)[fold].member, share] as const,
      ),
    })),
  );

/** For each target, the mean square by which those fits differ at points of use, over that at their held-out rows. */
export function disagreementOf(
  study: Study,
  contests: readonly Contest[],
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
  const [final, probes] = [predictorOf(membersOf(contests)), probesOf(study, examples, fillsBox)];
  const atProbes = final(probes);
  const each = folds.slice(0, depth).map(({ held }, fold) => {
    const [own, { inputs }] = [predictorOf(membersOnFold(contests, fold)), rowsOfExamples(examples, held)];
    return [squares(own(probes), atProbes), squares(own(inputs), final(inputs))];
  });
  const [used, seen] = [0, 1].map((at) => meanRow(joined(each.map((own) => own[at])), width));
  return used.map((square, j) => (seen[j] > 0 ? square / seen[j] : 1));
}
