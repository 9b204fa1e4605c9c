/** Finds the few inputs that matter among many, by dropping those that small networks under a lasso use least. */
import { argMax, indices, sum } from '../../core/arrays.ts';
import { type Dataset, subset, withInputs } from '../../data/dataset.ts';
import { addScaled, scaled } from '../../linalg/vector.ts';
import { denseNetwork, type Member, placeLayers } from '../../network/network.ts';
import { epochWork } from '../budget.ts';
import { type BatchFamily, memberTask } from '../committee/member.ts';
import { gainOf, rowLosses } from '../measures.ts';
import type { Study } from '../study.ts';

const UNITS = 32;
/** Fewer inputs are padded with zeros, since each new shape needs kernels of its own. */
const FEWEST_COLUMNS = 32;
const STEPS = 1000;
const EPOCHS = { fewest: 15, most: 70 };
const RATE = 0.04;
/** In standard errors of a gradient over all rows, which is what an idle input's comes to by chance. */
const LASSO = 0.3;
const MOST_VALUES = 4e6;
const SAMPLE_ROWS = { fewest: 4000, most: 20_000 };
/** Fewer inputs must lower the held-out loss by this share, and by this many standard errors. */
const CLEAR_GAIN = { share: 0.1, errors: 1.5 };
/** Once the loss is this many times the best, something that matters has gone. */
const SETBACK = 1.15;

/** With few inputs and many rows, the search's own decay for each input does this job. */
export const isWorthScreening = ({ data: { rows, inputs }, folds }: Study): boolean =>
  folds.length > 0 && inputs >= 8 && (inputs > 16 || rows < 40 * inputs);

/** The inputs to try next. Among a few, the cut goes where their use falls most. */
function mostUsed(inputs: Int32Array, uses: Float64Array): Int32Array {
  const { length } = inputs;
  const ranked = indices(length).sort((i, j) => uses[j] - uses[i]);
  const cuts = indices(Math.floor(0.8 * length) + 1).subarray(Math.ceil(0.5 * length));
  const falls = Array.from(cuts, (cut) => uses[ranked[cut - 1]] / uses[ranked[cut]]);
  const kept = length > 24 ? 0.35 * length : (cuts[argMax(falls)] ?? 0);
  return ranked
    .subarray(0, kept)
    .map((at) => inputs[at])
    .sort();
}

function familyFor({ inputs, outputs }: Dataset, rows: number): BatchFamily {
  const network = denseNetwork([inputs, UNITS, UNITS, outputs], 'relu');
  const batch = Math.min(64, Math.ceil(rows / 8));
  const epochs = Math.min(EPOCHS.most, Math.max(EPOCHS.fewest, (STEPS * batch) / rows));
  const [lasso, work] = [LASSO * Math.sqrt(batch / rows), epochs * epochWork(network, rows)];
  return { name: 'lasso', solver: 'batches', network, epochs, batch, rate: RATE, lasso, work };
}

/** For each input, the squared size of the paths from it to the second layer. */
function usesOf({ network, weights }: Member): Float64Array {
  const [first, second] = placeLayers(network);
  const uses = new Float64Array(first.fanIn);
  for (let unit = 0; unit < first.units; unit++) {
    let read = 0;
    for (let next = 0; next < second.units; next++)
      read += weights[second.offset + next * (first.units + 1) + unit] ** 2;
    for (let i = 0; i < first.fanIn; i++) uses[i] += read * weights[unit * (first.fanIn + 1) + i] ** 2;
  }
  return uses;
}

/**
 * The positions of the inputs that best explain the targets of `data` on the first fold: all of them, unless fewer do
 * clearly better, and none if they explain nothing.
 */
export async function screenInputs(study: Study, data: Dataset): Promise<Int32Array> {
  const [{ held, rest }] = study.folds;
  const most = Math.min(SAMPLE_ROWS.most, Math.max(SAMPLE_ROWS.fewest, MOST_VALUES / data.inputs));
  const learning = study.random.shuffle(rest.slice()).subarray(0, most);
  const sample = subset(data, [...learning, ...held.subarray(0, most / 2)]);
  const fold = { rest: indices(learning.length), held: indices(sample.rows).slice(learning.length) };
  const heldData = subset(sample, fold.held);
  const stages: { inputs: Int32Array; losses: Float64Array; loss: number }[] = [];
  for (let inputs = indices(data.inputs); inputs.length > 0; ) {
    const columns = new Int32Array(Math.max(inputs.length, Math.min(data.inputs, FEWEST_COLUMNS))).fill(-1);
    columns.set(inputs);
    const problem = { data: withInputs(sample, columns), loss: study.loss };
    const family = familyFor(problem.data, learning.length);
    const pair = [0, 1].map(() => ({ problem, family, fold, seed: study.random.seed() }));
    const [a, b] = await study.context.pool.map(memberTask, pair);
    if (!a?.heldOutputs || !b?.heldOutputs || study.interruption) return indices(data.inputs);
    study.report('Choosing inputs', 2 * family.work, study.work);
    const losses = rowLosses(study, scaled(addScaled(a.heldOutputs, 1, b.heldOutputs), 0.5), heldData);
    const stage = { inputs, losses, loss: sum(losses) };
    if (stages.some(({ loss }) => !(stage.loss <= SETBACK * loss))) break;
    stages.push(stage);
    inputs = mostUsed(inputs, addScaled(usesOf(a), 1, usesOf(b)));
  }
  const lowest = stages[argMax(stages.map(({ loss }) => -loss))];
  const best = stages.findLast(({ losses }) => gainOf(lowest.losses, losses).errors < 1) ?? lowest;
  const beats = (rival: Float64Array) => {
    const { share, errors } = gainOf(best.losses, rival);
    return share > CLEAR_GAIN.share && errors > CLEAR_GAIN.errors;
  };
  if (!beats(rowLosses(study, new Float64Array(heldData.y.length), heldData))) return indices(0);
  return beats(stages[0].losses) ? best.inputs : stages[0].inputs;
}
