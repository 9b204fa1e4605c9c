/** The settings of a mini-batch run. Those for images were chosen on 10,000 of MNIST's training rows. */

import { roundUp } from '../../core/arrays.ts';
import type { Dataset } from '../../data/dataset.ts';
import { multiplyAdds, type Network, weightCount } from '../../network/network.ts';
import type { Recipe } from '../../options/fit.ts';
import type { AdamOptions } from '../../training/adam.ts';
import { isSpatial } from '../../training/minibatch/problem.ts';

/** A run sees `rows` rows, if that is no more than `work` multiply-adds and no more than `epochs` epochs. */
const BUDGETS = {
  quick: { rows: 150e3, work: 3e11, epochs: 100 },
  normal: { rows: 3.6e6, work: 4e12, epochs: 300 },
  thorough: { rows: 12e6, work: 16e12, epochs: 1000 },
};
/** What Adam's update of one weight costs, in multiply-adds. It matters where a user asks for small batches. */
const UPDATE_WORK = 16;
/** Dropout and decay only slow a short run, so they grow in fifths with the epochs up to this many. */
const EPOCHS_FOR_FULL_STRENGTH = 25;

export type Plan = Required<Omit<AdamOptions, 'lasso'>>;

export function budgetedEpochs(
  network: Network,
  rows: number,
  { effort = 'normal', batch = Infinity }: Recipe,
): number {
  const budget = BUDGETS[effort];
  const seen = Math.min(
    budget.rows,
    budget.work / (multiplyAdds(network) + (UPDATE_WORK * weightCount(network)) / batch),
  );
  return Math.min(
    budget.epochs,
    Math.max(1, seen < 5 * rows ? Math.round((2 * seen) / rows) / 2 : Math.round(seen / rows)),
  );
}

export function planRun(network: Network, data: Dataset, images: boolean, epochs: number, recipe: Recipe): Plan {
  const convolutional = network.layers.some(isSpatial);
  const saturates = network.layers.some((layer) => 'activation' in layer && /tanh|sigmoid/.test(layer.activation));
  const widest = Math.max(...network.layers.map((layer) => (layer.kind === 'dense' ? layer.units : 0)));
  // A short run needs more steps than large batches give it, and larger ones.
  const isShort = epochs * data.rows < 1e6;
  const batch = Math.min(recipe.batch ?? Math.min(isShort ? 64 : 128, roundUp(data.rows / 10, 8)), data.rows);
  const usualRate = saturates && convolutional ? 0.002 : isShort ? 0.007 : 0.005;
  // Adam moves every weight of a unit by about the rate, so the more there are, the lower it must be.
  const breadth = Math.max(1, widest / 300, convolutional ? 0 : data.inputs / 784);
  const peakRate = usualRate * Math.sqrt(Math.min(1, batch / 64) / breadth);
  const strength = images ? Math.min(1, Math.floor((5 * epochs) / EPOCHS_FOR_FULL_STRENGTH) / 5) : 0;
  // Stated as how far an idle weight shrinks over the whole run, a decay suits runs of any length.
  const shrinkage = images ? 1.5 + 9 * strength : 0.3;
  // Over a long run, deep dense networks do better on smaller steps, with the same shrinkage.
  const depth = network.layers.filter(({ kind }) => kind === 'dense').length - 1;
  const caution = images && !convolutional && !isShort ? Math.max(0.4, 0.63 ** Math.max(0, depth - 1)) : 1;
  return {
    epochs,
    batch,
    rate: caution * peakRate,
    decay: Math.min(0.25, shrinkage / (peakRate * Math.ceil((epochs * data.rows) / batch))) / caution,
    beta2: convolutional && !isShort ? 0.999 : 0.99,
    dropout: [
      convolutional || recipe.pca ? 0 : (widest > 300 ? 0.25 : 0.2) * strength,
      recipe.dropout ?? (convolutional || widest > 300 ? 0.15 : 0.05) * strength,
    ],
    labelSmoothing: convolutional ? 0.03 : images ? 0.01 : 0,
    startScale: !images || saturates ? 1 : convolutional ? 0.6 : 0.4,
  };
}
