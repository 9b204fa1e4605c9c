import { pick } from '../../core/arrays.ts';
import { counted, figure } from '../../core/words.ts';
import { losses } from '../../criteria/losses/index.ts';
import { encode } from '../../data/encode.ts';
import { type Prepared, validationSplit } from '../../data/prepare.ts';
import { flat, type Member } from '../../network/network.ts';
import { flagOf } from '../../options/option.ts';
import { lossNameOf } from '../../options/papers.ts';
import { calibrated } from '../../training/calibrate.ts';
import { type BatchProblem, batchProblem, networkFor, signedClasses } from '../../training/minibatch/problem.ts';
import { checkOneNetwork } from '../../training/start.ts';
import type { Trainer } from '../../training/trainer.ts';
import type { SessionOptions } from './session.ts';
import { encodingFor, networkDefaults, type Settings, signsClasses, withDefaults } from './settings.ts';
import { trainByMethod } from './train.ts';

const PROGRESS_STEP = 0.005;
/** What a model that is gone on from has settled already. */
const SETTLED_BY_START = ['init', 'initRange', 'scaling', 'inputGain', 'outputActivation'] as const;
const CHOOSE_HELD_ROWS = ['group', 'time', 'split'] as const;

/** The network and its scaled rows. They stay in float64 unless the options need the builder of large networks. */
async function problemOf(prepared: Prepared, settings: Settings, from?: readonly Member[]): Promise<BatchProblem> {
  if (from) checkOneNetwork(from, prepared, `--method ${settings.method}`);
  const defaults = networkDefaults(settings);
  if (settings.batch || settings.net || settings.layers || settings.pca)
    return batchProblem(prepared, settings, defaults, from);
  const data = encode(prepared.encoding, prepared.examples, settings);
  const network = from?.[0].network ?? networkFor(settings, flat(data.inputs), data.outputs, defaults);
  return { network, data, start: from?.[0].weights, notes: [], member: (weights) => ({ network, weights }) };
}

/** Trains by the papers' method that the recipe names. */
export const paperMethod: Trainer = async (prepared, recipe, context) => {
  const settings = withDefaults(recipe as Settings, prepared);
  const encoding = context.start ? prepared.encoding : encodingFor(prepared, settings);
  const problem = await problemOf({ ...prepared, encoding }, settings, context.start);
  const rows = signsClasses(settings, encoding, problem.network) ? signedClasses(problem.data) : problem.data;
  const split = validationSplit(prepared, rows, settings.validation, settings.seed);
  const [data, validation] = [split?.training ?? rows, split?.validation];
  const lossName = lossNameOf(settings, encoding.output.task);

  let reported = -Infinity;
  const onEpoch: SessionOptions['onEpoch'] = ({ spent, best }, { lambda }) => {
    if (spent < reported + PROGRESS_STEP) return;
    reported = spent;
    const snapshot = { encoding, members: [problem.member(best.weights)] };
    const stage = lambda === 0 ? 'Training' : `Training at λ = ${figure(lambda)}`;
    context.monitor.report({ stage, fraction: Math.min(spent, 1), loss: best.loss, snapshot });
  };
  const training = { ...problem, data, validation, loss: losses[lossName], settings, onEpoch };
  const trained = await trainByMethod(training, context);
  const { weights, stop, trace, epochs, outputs, notes: engineNotes = [] } = trained;

  const steps = settings.batch ? `in steps of ${counted(settings.batch, 'row')}` : 'each one step on all rows';
  const notes = [
    ...problem.notes,
    ...engineNotes,
    `${settings.method} took ${counted(epochs, 'epoch')}, ${steps}, on ${lossName} loss.`,
  ];
  const { rate, rateDecay, decayEvery } = trained.settings;
  if (rate && rateDecay && decayEvery && !recipe.rateDecay)
    notes.push(`The rate began at ${figure(rate)}, and halved every ${counted(decayEvery, 'epoch')}.`);
  for (const option of SETTLED_BY_START)
    if (context.start && recipe[option] !== undefined)
      notes.push(`${flagOf(option)} had no effect, since --from keeps the model's scaling, network and weights.`);
  if (split) notes.push(`${counted(split.held.length, 'row')} were held out, and chose the weights.`);
  else if (settings.validation) notes.push('There are too few rows to hold any out, so overfitting was not watched.');
  else
    for (const option of CHOOSE_HELD_ROWS)
      if (recipe[option] !== undefined) notes.push(`${flagOf(option)} held out no rows. Add --validation for that.`);
  const [labels] = prepared.examples.targets;
  return {
    // Outputs that were fitted to the classes' codes are no logits.
    encoding:
      lossName === 'cross-entropy'
        ? encoding
        : calibrated(encoding, outputs, split ? pick(labels, split.held) : labels),
    members: [problem.member(weights)],
    stop,
    notes,
    trace,
    heldOut: split && { rows: split.held, outputs },
  };
};
