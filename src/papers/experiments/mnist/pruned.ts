/** Algorithms 6 and 7 on a trained network, with the z of `prune` and the thesis's retraining by LMS (Gui 7.3.1). */

import { squared } from '../../../criteria/losses/squared.ts';
import { misclassified } from '../../../data/measures.ts';
import { maskOf } from '../../../engine/batch.ts';
import { liveWeights } from '../../../network/network.ts';
import { gradualPruning } from '../../../pruning/gradual.ts';
import { kroneckerCut } from '../../../pruning/large/cut.ts';
import type { Pruner } from '../../../pruning/pruner.ts';
import { statisticalPruning } from '../../../pruning/statistical.ts';
import type { Settings } from '../../algorithms/settings.ts';
import type { Bench } from '../experiment.ts';
import { percentWrong, type Setup } from './digits.ts';
import { outputsOn, type Run, train, trainingErrorOf } from './run.ts';

/** After one pass, and in each gradual round. `slower` is the share of the training's first rate. */
const RETRAINING = {
  printed: { once: { epochs: 100, slower: 1, decayEvery: 10 }, round: { epochs: 10, slower: 0.1, rateDecay: 1 } },
  short: { once: { epochs: 4, slower: 0.5, decayEvery: 1 }, round: { epochs: 2, slower: 0.1, rateDecay: 1 } },
};
/** A retraining's epochs hold for a training of so many. They shrink with a smaller --epochs. */
const USUAL_PASSES = 40;
/** In a large dense network, the thesis's first zc of 0.2 already takes most of the weights. */
const GRADUAL = { printed: { targetError: 0.008 }, short: { firstCritical: 0.02, criticalGrowth: 2, patience: 1 } };

async function prunerFor(bench: Bench, setup: Setup, { settings }: Run): Promise<Pruner> {
  const { once, round } = RETRAINING[bench.full ? 'printed' : 'short'];
  return {
    cut: await kroneckerCut({ ...setup, loss: squared, seed: bench.seed, monitor: bench.monitor }),
    async retrain(start, thorough, onPoint) {
      const { slower, ...schedule } = thorough ? once : round;
      const shortening = Math.min(1, (bench.epochs ?? Infinity) / USUAL_PASSES);
      const changes: Partial<Settings> = {
        ...settings,
        ...schedule,
        epochs: Math.ceil(shortening * schedule.epochs),
        method: 'mse',
        rate: slower * (settings.rate ?? 0),
      };
      let last = start;
      await train(bench, setup, changes, {
        start,
        mask: maskOf(start),
        validation: undefined,
        onEpoch({ latest }) {
          last = latest.weights;
          onPoint?.(last);
        },
      });
      return last;
    },
    errors: async (weights, data) => misclassified(await outputsOn(setup, weights, data), data),
  };
}

/** A row for each way to prune the run's network: by half, at each critical value, and gradually. */
export async function prunedRows(bench: Bench, setup: Setup, run: Run, criticals: readonly number[]) {
  const { network, validation = setup.data } = setup;
  const pruner = await prunerFor(bench, setup, run);
  const live = (weights: Float64Array) => liveWeights([{ network, weights }]);
  async function rowOf(pruning: string, prune: () => Promise<Float64Array>, zc: number | null = null) {
    const started = bench.cpuSeconds();
    const weights = await prune();
    const seconds = bench.cpuSeconds() - started;
    return {
      pruning,
      zc,
      'pruned %': 100 * (1 - live(weights) / live(run.weights)),
      'training %': await trainingErrorOf(setup, weights),
      'validation %': percentWrong(await outputsOn(setup, weights, validation), validation),
      'test %': setup.testError(weights),
      'CPU s': seconds,
    };
  }

  const half = { critical: Infinity, keep: Math.floor(live(run.weights) / 2) };
  const rows = [
    await rowOf('None', async () => run.weights),
    await rowOf('The half of lowest z', async () => pruner.retrain(await pruner.cut(run.weights, half), true)),
  ];
  for (const zc of criticals)
    rows.push(await rowOf('One pass', () => statisticalPruning(pruner, run.weights, zc, true), zc));
  const gradual = { ...GRADUAL[bench.full ? 'printed' : 'short'], validation, monitor: bench.monitor };
  return [...rows, await rowOf('Gradual', () => gradualPruning(pruner, run.weights, gradual))];
}
