import { indices, sum } from '../core/arrays.ts';
import { scattered } from '../core/scattered.ts';
import { type Dataset, subset } from '../data/dataset.ts';
import { meanOutputs } from '../engine/predict/predictor.ts';
import { denseLayers, liveWeights, type Member } from '../network/network.ts';
import { signedClasses } from '../training/minibatch/problem.ts';
import { openLargePruner } from './large/pruner.ts';
import type { ModelSetup, OpenPruner } from './pruner.ts';
import { WaldPruner } from './wald.ts';

/** The most weights whose covariance is worth inverting again and again. */
const LARGEST_WALD = 2000;
const SAMPLE_ROWS = 200;

export const isLarge = (member: Member): boolean =>
  !denseLayers(member.network) || liveWeights([member]) > LARGEST_WALD || member.weights.length > 10 * LARGEST_WALD;

/** Whether a classifier was fitted to 1 and -1, as Gui's methods do. A model file does not say, but its outputs show it. */
function hasSignedClasses({ encoding, loss, original, data }: ModelSetup): boolean {
  if (encoding.output.task !== 'classify' || !loss.hasNoiseScale) return false;
  const sample = subset(
    data,
    indices(Math.min(data.rows, SAMPLE_ROWS)).map((i) => scattered(i, data.rows)),
  );
  const outputs = meanOutputs([original], sample.x, sample.rows);
  // Least squares gives the outputs the mean of their targets: 1 / classes, or twice that less 1.
  return sum(outputs) / outputs.length < 1.5 / data.outputs - 0.5;
}

/** The kind of pruner that suits the unpruned network. It retrains on the targets that the network was fitted to. */
export const openPruner: OpenPruner = async (setup) => {
  const open: OpenPruner = async (own) => (isLarge(own.original) ? openLargePruner(own) : new WaldPruner(own));
  if (!hasSignedClasses(setup)) return open(setup);
  const pruner = await open({ ...setup, data: signedClasses(setup.data) });
  const signed = new Map<Dataset, Dataset>();
  return {
    gradual: pruner.gradual,
    cut: (...args) => pruner.cut(...args),
    retrain: (...args) => pruner.retrain(...args),
    errors(weights, data) {
      const own = signed.get(data) ?? signedClasses(data);
      signed.set(data, own);
      return pruner.errors(weights, own);
    },
  };
};
