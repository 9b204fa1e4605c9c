/** The settings of a mini-batch run, from the network's shape and the data's size. */

import type { Dataset } from '../../data/dataset.ts';
import { multiplyAdds, type Network, placeLayers, weightCount } from '../../network/network.ts';
import type { Recipe } from '../../options/fit.ts';
import { type AdamOptions, usualBatch, usualRate } from '../../training/adam.ts';
import { isSpatial } from '../../training/minibatch/problem.ts';
import { policy } from '../policy.ts';
import { PIXEL_SIZE } from './pixels.ts';

/** What Adam's update of one weight costs, in multiply-adds. It matters where a user asks for small batches. */
const UPDATE_WORK = 16;
/** The budget is stated for float64, and a vector holds twice as many numbers in float32. */
const FLOAT32_GAIN = 2;

export type Plan = Required<Omit<AdamOptions, 'lasso'>>;

/** A run sees a set number of rows, unless that takes too much work or too many epochs. */
export function budgetedEpochs(
  network: Network,
  rows: number,
  { effort = 'normal', batch = Infinity }: Recipe,
): number {
  const { rowsSeen, quickRowsSeen } = policy.batches;
  const factor = effort === 'normal' ? 1 : policy.budget.efforts[effort];
  const rowWork = (multiplyAdds(network) + (UPDATE_WORK * weightCount(network)) / batch) / FLOAT32_GAIN;
  const seen = Math.min(
    effort === 'quick' ? quickRowsSeen : factor * rowsSeen,
    (factor * policy.budget.most) / rowWork,
  );
  const epochs = Math.min(seen / rows, factor * policy.ensemble.epochs);
  return Math.max(1, Number(epochs.toPrecision(2)));
}

/** The most inputs that any unit has. Pixels count for less, since they are smaller than other inputs. */
function widestFanIn(network: Network, readsPixels: boolean): number {
  const [first, ...later] = placeLayers(network).filter(({ units }) => units > 0);
  return Math.max(first.fanIn * (readsPixels ? PIXEL_SIZE : 1), ...later.map(({ fanIn }) => fanIn));
}

/** Images can be learnt by heart from their many inputs, so they get decay, dropout and smoothed labels. */
function imagePlan(network: Network, data: Dataset, epochs: number, recipe: Recipe) {
  const convolutional = network.layers.some(isSpatial);
  // In a dense network, each hidden layer's step adds to the change in the outputs.
  const depth = convolutional ? 1 : Math.max(1, network.layers.filter(({ kind }) => kind === 'dense').length - 1);
  // A short run is limited by how far it gets, so its best rate goes as one over the square root of its length.
  const shortness = Math.max(1, policy.batches.longRunEpochs / epochs);
  const rate = usualRate(widestFanIn(network, !recipe.pca)) * Math.sqrt(shortness / depth);
  const dropout = shortness > 1 ? 0 : policy.ensemble.dropout;
  const weights = weightCount(network);
  return {
    rate,
    // Whatever the rate, a step shrinks the weights by the same share.
    decay: (policy.ensemble.decay * policy.ensemble.rate) / rate,
    // Where inputs can be dropped, hidden units need it only as far as the weights outnumber the target values.
    dropout: convolutional ? [0, dropout] : [recipe.pca ? 0 : dropout, (dropout * weights) / (weights + data.y.length)],
    // As the minimax estimate of a probability does, from the rows of one class.
    labelSmoothing: 1 / (1 + Math.sqrt(data.rows / data.outputs)),
  } as const;
}

/** A table may be clean, and then any lasting decay costs accuracy. So it takes the whole run to shrink an idle weight. */
function tablePlan(network: Network, data: Dataset, epochs: number) {
  const rate = usualRate(widestFanIn(network, false));
  const steps = (epochs * data.rows) / usualBatch(data.rows);
  return {
    rate,
    decay: Math.min(policy.ensemble.decay, 1 / (rate * steps)),
    dropout: [0, 0],
    labelSmoothing: 0,
  } as const;
}

export function planRun(network: Network, data: Dataset, images: boolean, epochs: number, recipe: Recipe): Plan {
  const { rate, decay, dropout, ...rest } = images
    ? imagePlan(network, data, epochs, recipe)
    : tablePlan(network, data, epochs);
  const batch = Math.min(recipe.batch ?? usualBatch(data.rows), data.rows);
  // Smaller batches make more steps, and noisier ones.
  const scale = Math.sqrt(Math.min(1, batch / usualBatch(data.rows)));
  return {
    ...rest,
    epochs,
    batch,
    rate: scale * rate,
    decay: scale * decay,
    dropout: [dropout[0], recipe.dropout ?? dropout[1]],
  };
}
