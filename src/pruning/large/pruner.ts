/** Pruning for large and convolutional networks, with Adam on float32 mini-batches to retrain. */

import { indices } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { scattered } from '../../core/scattered.ts';
import type { Dataset } from '../../data/dataset.ts';
import { decodeOutputs } from '../../data/decode.ts';
import { misclassified } from '../../data/measures.ts';
import { maskOf } from '../../engine/batch.ts';
import { wasmEngine } from '../../engine/f32/engine.ts';
import { meanOutputs } from '../../engine/predict/predictor.ts';
import { dot, norm } from '../../linalg/vector.ts';
import { type Network, sizeOf } from '../../network/network.ts';
import type { Point } from '../../optimize/driver.ts';
import { adamRule } from '../../optimize/updates/adam.ts';
import { isSpatial, withDropout } from '../../training/minibatch/problem.ts';
import { triangle } from '../../training/minibatch/schedules.ts';
import { trainOn } from '../../training/minibatch/train.ts';
import type { ModelSetup, OpenPruner, Pruner } from '../pruner.ts';
import { kroneckerCut } from './cut.ts';

/** A retraining sees this many rows, in at most so many epochs. A thorough one is `longer` times that. */
const RETRAINING = { rows: 120_000, epochs: 12, longer: 15 };
/** Of a retraining, for Algorithm 7 to choose among. */
const POINTS = 5;
const BATCH = { most: 128, fewestSteps: 30 };
const RATE = 0.006;
const DECAY = 0.02;
/** Classifiers get dropout behind their convolutions, or else on their inputs if those are many. */
const DROPOUT = { hidden: 0.1, input: 0.08, fewestInputs: 256 };

/**
 * With more weights than the rows can determine, nearly every z is far below the thesis's first zc. A round retrains
 * only briefly, so its error may rise by a share that the last retraining wins back.
 */
const GRADUAL = { firstCritical: 0.005, criticalGrowth: 1.5, allowance: 0.25, patience: 2 };

/** Targets halfway to the unpruned network's outputs, which pass on some of what its own training taught it. */
function distilled({ encoding, original, data, loss }: ModelSetup): Dataset {
  const outputs = meanOutputs([original], data.x, data.rows);
  const halfway = (from: Float64Array, to: Float64Array) => ({ ...data, y: from.map((own, at) => (own + to[at]) / 2) });
  if (loss.hasNoiseScale || encoding.output.task === 'regress') return halfway(data.y, outputs);
  const probabilities = decodeOutputs({ ...encoding, output: { ...encoding.output, gain: 1 } }, outputs);
  // Labels that are only as sure as the network leave its outputs on the scale that the model's gain was set for.
  const sure = dot(probabilities, data.y) / data.rows;
  const labels = data.y.map((isClass) => (isClass ? sure : (1 - sure) / (data.outputs - 1)));
  return halfway(labels, probabilities);
}

/** Adam's steps have one size whatever the inputs', so inputs beyond the usual scale need a lower rate. */
function rateFor({ x }: Dataset): number {
  const sample = Float64Array.from(indices(1000), (i) => x[scattered(i, x.length)]);
  return RATE / Math.max(1, norm(sample) / Math.sqrt(sample.length));
}

function regularised(network: Network): Network {
  if (network.layers.some(isSpatial)) return withDropout(network, 0, DROPOUT.hidden);
  return withDropout(network, sizeOf(network.input) >= DROPOUT.fewestInputs ? DROPOUT.input : 0, 0);
}

export const openLargePruner: OpenPruner = async (setup) => {
  const { network, data, loss, monitor, pool } = setup;
  const classifies = setup.encoding.output.task === 'classify';
  const batch = Math.min(BATCH.most, Math.ceil(data.rows / BATCH.fewestSteps));
  const rule = adamRule({ decay: classifies ? DECAY : 0, beta2: 0.99 });
  const trained = classifies ? regularised(network) : network;
  const engine = await wasmEngine({ network: trained, data: distilled(setup), loss, rule, batch }, pool);
  const random = new Random(setup.seed);
  const rate = triangle(rateFor(data));
  const usualEpochs = setup.epochs ?? Math.min(RETRAINING.epochs, RETRAINING.rows / data.rows);

  const retrain: Pruner['retrain'] = async (start, thorough = false, onPoint) => {
    await engine.setMask(maskOf(start));
    await engine.restoreState();
    const epochs = thorough ? RETRAINING.longer * usualEpochs : usualEpochs;
    let points = 0;
    const onStretch = (fraction: number, { weights }: Point) => {
      if (thorough) monitor.report({ stage: 'Retraining', fraction });
      if (fraction * POINTS < points + 1) return;
      points++;
      onPoint?.(weights);
    };
    return (await trainOn(engine, { start, epochs, rate, seed: random.seed(), monitor, onStretch })).weights;
  };

  return {
    gradual: GRADUAL,
    cut: await kroneckerCut(setup),
    retrain,
    async errors(weights, rows) {
      await engine.setMask();
      await engine.setWeights(weights);
      const { outputs, losses } = await engine.score(rows);
      return classifies ? misclassified(outputs, rows) : losses;
    },
  };
};
