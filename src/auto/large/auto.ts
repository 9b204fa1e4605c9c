/** The `auto` method for images and for networks too large for second-order steps: Adam on mini-batches. */

import { argMax, pick } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { counted, figure, percent } from '../../core/words.ts';
import { features, outputWidth } from '../../data/encoding.ts';
import type { Prepared } from '../../data/prepare.ts';
import { maskOf } from '../../engine/batch.ts';
import { denseNetwork } from '../../network/network.ts';
import type { Recipe } from '../../options/fit.ts';
import { largeOptions } from '../../options/large.ts';
import { lossNameOf } from '../../options/papers.ts';
import { planAdam } from '../../training/adam.ts';
import { calibrated } from '../../training/calibrate.ts';
import { engineOpener } from '../../training/minibatch/device.ts';
import { type BatchProblem, batchProblem } from '../../training/minibatch/problem.ts';
import type { BatchOutcome } from '../../training/minibatch/train.ts';
import { checkOneNetwork } from '../../training/start.ts';
import type { Context, Trainer } from '../../training/trainer.ts';
import { canSearch } from '../budget.ts';
import { policy } from '../policy.ts';
import { scalePixels } from './pixels.ts';
import { budgetedEpochs, type Plan, planRun } from './plan.ts';
import { BatchRun, type Split, splitFor } from './run.ts';

/** LeNet-5 leaves nothing of a smaller image. */
const SMALLEST_SIDE = 8;

const asksForExtremes = ({ tolerance, goal = 'average' }: Recipe) => tolerance !== undefined || goal !== 'average';

export function wantsLarge({ shape, encoding, examples }: Prepared, recipe: Recipe): boolean {
  const given = (Object.keys(largeOptions) as (keyof Recipe)[]).map((name) => recipe[name]);
  if (shape || given.some((value) => value !== undefined && value !== 'cpu')) return true;
  if (recipe.hidden === undefined || asksForExtremes(recipe)) return false;
  const size = { rows: examples.rows, inputs: features(encoding).length, outputs: outputWidth(encoding) };
  return !canSearch(size, denseNetwork([size.inputs, recipe.hidden, size.outputs].flat()), policy.budget.slack);
}

function chooseProblem(prepared: Prepared, recipe: Recipe, { start }: Context): Promise<BatchProblem> {
  if (start) checkOneNetwork(start, prepared, 'A fit in mini-batches');
  const { shape } = prepared;
  const open = [recipe.net, recipe.layers, recipe.hidden, recipe.pca].every((value) => value === undefined);
  const net = open && shape && Math.min(shape.height, shape.width) >= SMALLEST_SIDE ? 'lenet5' : recipe.net;
  const defaults = shape
    ? ({ hidden: [512], activation: 'relu' } as const)
    : ({ hidden: [128, 128], activation: 'silu' } as const);
  return batchProblem(prepared, { ...recipe, net }, defaults, start);
}

async function openRun(
  prepared: Prepared,
  problem: BatchProblem,
  epochs: number,
  recipe: Recipe,
  context: Context,
  split?: Split,
) {
  const { data, start } = problem;
  const classifies = prepared.encoding.output.task === 'classify';
  const usual = planRun(problem.network, data, prepared.shape !== undefined, epochs, recipe);
  // The full rate would undo a model that is gone on from.
  const plan: Plan = start ? { ...usual, rate: policy.batches.gentleShare * usual.rate } : usual;
  const keepsOwnDropout = recipe.layers !== undefined && recipe.dropout === undefined;
  const seed = recipe.seed ?? 0;
  const adam = planAdam(problem.network, data, {
    ...plan,
    dropout: keepsOwnDropout ? undefined : plan.dropout,
    labelSmoothing: classifies ? plan.labelSmoothing : 0,
    loss: lossNameOf(recipe, prepared.encoding.output.task),
    seed,
    start,
  });
  const engine = await engineOpener(recipe, context)(adam.setup);
  // A pruned model stays pruned.
  if (start?.includes(0)) await engine.setMask(maskOf(start));
  const modelOf = (weights: Float64Array) => ({ encoding: prepared.encoding, members: [problem.member(weights)] });
  return { run: new BatchRun(engine, plan, adam.rate, seed, { ...context, modelOf }, split), weights: adam.start };
}

/** The epochs of a run that would end about where this one was best, if this one went on to overfit. */
function shorterRun({ watched, stop }: BatchOutcome, epochs: number): number | undefined {
  if (stop.code !== 'budget' || watched.length === 0) return undefined;
  const best = watched[argMax(watched.map(({ loss }) => -loss))];
  // A run's mean rate is half its peak, so it takes twice the steps to go as far. Each try at least halves the epochs.
  const shorter = Math.ceil(epochs * Math.min(1 / 2, 2 * best.done));
  const overfits = best.done < 1 / 2 && watched[watched.length - 1].loss > (1 + policy.judge.tie) * best.loss;
  return overfits && shorter < epochs ? shorter : undefined;
}

export const largeAuto: Trainer = async (given, recipe, context) => {
  if (asksForExtremes(recipe))
    throw new InputError(
      `${recipe.tolerance === undefined ? `--goal ${recipe.goal}` : '--tolerance'} needs second-order steps, and images and options such as --batch and --epochs are trained in mini-batches. Leave out one or the other.`,
    );
  if (given.shape && recipe.device !== 'gpu') context.pool.warmUp();
  const prepared = given.shape && !context.start ? scalePixels(given) : given;
  const problem = await chooseProblem(prepared, recipe, context);
  const notes = [...problem.notes];
  // A model that is gone on from may have seen any row.
  const split = problem.start ? undefined : splitFor(problem.data, prepared.splitter(), recipe.seed ?? 0);
  // Images have dropout against overfitting.
  const watches = recipe.epochs === undefined && !prepared.shape;

  async function begin(epochs: number): Promise<{ run: BatchRun; first: BatchOutcome }> {
    const { run, weights } = await openRun(prepared, problem, epochs, recipe, context, split);
    const first = await run.begin(weights, watches);
    const shorter = shorterRun(first, epochs);
    if (shorter === undefined) return { run, first };
    run.engine.close();
    notes.push(`${counted(epochs, 'epoch')} overfitted the held-out rows, so a run of ${shorter} was made.`);
    return begin(shorter);
  }

  const { run, first } = await begin(recipe.epochs ?? budgetedEpochs(problem.network, problem.data.rows, recipe));
  try {
    const heldOut = split && { rows: split.held, outputs: (await run.engine.score(split.heldData)).outputs };
    const { weights, stop, trace, rateScale } = await run.finish(first);
    const { epochs, batch, rate, dropout } = run.plan;
    const [inputDropout, hiddenDropout] = dropout;
    notes.push(`Adam ran in batches of ${counted(batch, 'row')}, at a rate that peaked at ${figure(rate)}.`);
    if (run.engine.setup.network !== problem.network && hiddenDropout + inputDropout > 0)
      notes.push(
        `Dropout took ${percent(inputDropout)} of the inputs and ${percent(hiddenDropout)} of the hidden units.`,
      );
    notes.push(...(run.engine.notes ?? []));
    if (rateScale < 1) notes.push(`Training diverged, and went back to go on at ${percent(rateScale)} of that rate.`);
    if (heldOut && first.stop.code === 'budget')
      notes.push(
        `The held-out rows were scored with ${percent(policy.batches.gentleShare)} of the run left, and were then learnt too.`,
      );
    const labels = heldOut && pick(prepared.examples.targets[0], heldOut.rows);
    return {
      encoding: heldOut && labels ? calibrated(prepared.encoding, heldOut.outputs, labels) : prepared.encoding,
      members: [problem.member(weights)],
      stop: stop.code === 'budget' ? { ...stop, message: `the budget of ${counted(epochs, 'epoch')} is spent.` } : stop,
      notes,
      trace,
      heldOut,
      fittedOutputs: (await run.engine.score()).outputs,
    };
  } finally {
    run.engine.close();
  }
};
