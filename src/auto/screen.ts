/** Finds the few inputs that matter among many, by dropping those that small networks under a lasso use least. */

import { argMax, indices, joined, pick } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import type { LossName } from '../criteria/losses/index.ts';
import { type Dataset, subset, withInputs } from '../data/dataset.ts';
import { type Encoding, features } from '../data/encoding.ts';
import { weightedErrors } from '../data/measures.ts';
import type { Fold } from '../data/split/splitter.ts';
import { outputsOf } from '../engine/predict/predictor.ts';
import { addScaled, norm, scaled } from '../linalg/vector.ts';
import { denseNetwork, type Member, placeLayers } from '../network/network.ts';
import { epochWork } from '../training/newton/work.ts';
import { constantMember, type JobRecipe } from './candidates/job.ts';
import { judge } from './judge.ts';
import { policy } from './policy.ts';
import type { Run } from './run.ts';

const MOST_ROWS = 20_000;

/** The inputs to try next. Among a few, the cut goes where their use falls most. */
function mostUsed(inputs: Int32Array, uses: Float64Array): Int32Array {
  const { length } = inputs;
  const ranked = indices(length).sort((i, j) => uses[j] - uses[i]);
  const cuts = indices(Math.floor(policy.screen.mostKept * length) + 1).subarray(
    Math.ceil(policy.screen.leastKept * length),
  );
  const falls = Array.from(cuts, (cut) => uses[ranked[cut - 1]] / uses[ranked[cut]]);
  const kept = length > policy.screen.manyInputs ? length / policy.screen.coarseCut : (cuts[argMax(falls)] ?? 0);
  return ranked
    .subarray(0, kept)
    .map((at) => inputs[at])
    .sort();
}

function recipeFor({ inputs, outputs }: Dataset, rows: number): JobRecipe {
  const network = denseNetwork([inputs, policy.screen.units, policy.screen.units, outputs], 'relu');
  const batch = Math.min(policy.screen.batch, Math.ceil(rows / policy.screen.fewestBatches));
  const epochs = Math.min(
    policy.screen.epochs.most,
    Math.max(policy.screen.epochs.fewest, (policy.screen.steps * batch) / rows),
  );
  const [lasso, work] = [policy.screen.lasso * Math.sqrt(batch / rows), epochs * epochWork(network, rows)];
  return { solver: 'adam', network, epochs, batch, rate: policy.screen.rate, lasso, work };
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
 * The features that best explain the targets of `data` on a fold: all of them, unless fewer do clearly better, and none
 * if they explain nothing.
 */
export async function screenFeatures(
  run: Run,
  data: Dataset,
  loss: LossName,
  { held, rest }: Fold,
): Promise<Int32Array> {
  const most = Math.min(MOST_ROWS, Math.max(policy.sample.linear, 4e6 / data.inputs));
  const [learning, checking] = [rest, held].map((rows, at) =>
    pick(rows, evenSample(rows.length, Math.floor(most / (1 + at)))),
  );
  const sample = subset(data, joined([learning, checking]));
  const fold = { rest: indices(learning.length), held: indices(sample.rows).slice(learning.length) };
  const heldData = subset(sample, fold.held);
  const errorsOf = (outputs: Float64Array) => weightedErrors(outputs, heldData, loss === 'cross-entropy');
  const stages = [
    { inputs: indices(0), errors: errorsOf(outputsOf(constantMember(sample, loss === 'cross-entropy'), heldData)) },
  ];
  for (let inputs = indices(data.inputs); inputs.length > 0; ) {
    const columns = new Int32Array(Math.max(inputs.length, Math.min(data.inputs, policy.screen.units))).fill(-1);
    columns.set(inputs);
    const own = withInputs(sample, columns);
    const job = { recipe: recipeFor(own, learning.length), data: own, loss, fold };
    const [a, b] = await Promise.all([0, 1].map(() => run.fit({ ...job, seed: run.random.seed() }, 'Choosing inputs')));
    if (!a?.outputs || !b?.outputs || run.interruption) return indices(data.inputs);
    const errors = errorsOf(scaled(addScaled(a.outputs, 1, b.outputs), 0.5));
    // Something that matters has gone.
    if (stages.slice(1).some((stage) => !(norm(errors) ** 2 <= (1 + policy.screen.rise) * norm(stage.errors) ** 2)))
      break;
    stages.push({ inputs, errors });
    inputs = mostUsed(inputs, addScaled(usesOf(a.member), 1, usesOf(b.member)));
  }
  // Chance favours one of many subsets, so each must clearly beat both all inputs and none.
  const penalty = Math.sqrt(1 + policy.judge.clearGain + policy.screen.chance / Math.sqrt(heldData.rows));
  const candidates = stages.map(({ inputs, errors }, at) => ({
    errors,
    size: inputs.length,
    penalty: at < 2 ? 1 : penalty,
  }));
  const pieces = indices(heldData.y.length).map((value) => Math.floor(value / data.outputs));
  return stages[argMax(judge({ candidates, pieces, blends: false, power: 2 }).shares)].inputs;
}

/** Where the first fold alone will report the error, its rows have no part in choosing the inputs. */
export function screeningFold([first, second]: readonly Fold[]): Fold {
  if (!second || first.held.length < policy.split.neededRows) return first;
  const unseen = new Set(first.held);
  return { held: second.held, rest: second.rest.filter((row) => !unseen.has(row)) };
}

/** The encoding that reads only the numbers that give these features, of those that `whole` gives. Categories stay. */
export function readingOnly(whole: Encoding, kept: Int32Array): Encoding {
  const all = features(whole);
  const read = new Set(Array.from(kept, (feature) => all[feature].input));
  const inputs = whole.inputs.map((input, at) =>
    read.has(at) || input.kind === 'category' ? input : { ...input, scale: 0, indicator: false },
  );
  return { ...whole, inputs };
}
