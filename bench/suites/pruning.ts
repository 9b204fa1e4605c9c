// `prune --keep` on MNIST, beside pruning by magnitude with the same rounds and the same retraining.

import { Model } from '../../src/api/model.ts';
import { indices, largest, sum } from '../../src/core/arrays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { crossEntropy } from '../../src/criteria/losses/cross-entropy.ts';
import { encode } from '../../src/data/encode.ts';
import { prepare } from '../../src/data/prepare.ts';
import { liveWeights, placeLayers } from '../../src/network/network.ts';
import { readModel } from '../../src/node/model-file.ts';
import { readTable, readTestImages } from '../../src/node/read-table.ts';
import { clearDeadUnits, withoutDeadUnits } from '../../src/pruning/dead-units.ts';
import { openPruner } from '../../src/pruning/pruners.ts';
import { pruneToSize } from '../../src/pruning/to-size.ts';
import { scratchFile, secondsPerCall, table, timedCli } from '../support/measure.ts';
import { dataPath, isChosen, repeats } from '../support/settings.ts';

const CASES = {
  '784-300-10': { options: ['--hidden', '300'], keep: 0.1 },
  lenet5: { options: ['--net', 'lenet5'], keep: 0.2 },
};

/** Han et al. (2015): the smallest weights go, whatever their layer. Biases stay. */
function byMagnitude(network) {
  const prunable = placeLayers(network).flatMap(({ offset, units, fanIn }) =>
    [...indices(units * fanIn)].map((i) => offset + i + Math.floor(i / fanIn)),
  );
  return async (given, { keep }) => {
    const weights = given.slice();
    const live = prunable.filter((at) => weights[at] !== 0).sort((a, b) => Math.abs(weights[a]) - Math.abs(weights[b]));
    for (const at of live.slice(0, Math.max(0, liveWeights([{ network, weights }]) - keep))) weights[at] = 0;
    return clearDeadUnits({ network, weights });
  };
}

async function prunedByMagnitude(model, training, share, seed) {
  const { encoding, members } = model.data;
  const [original] = members;
  const { network } = original;
  const data = encode(encoding, prepare(training, {}, encoding).examples, { single: true });
  const monitor = new Monitor();
  const pruner = await openPruner({ network, original, encoding, data, loss: crossEntropy, seed, monitor });
  const live = liveWeights(members);
  const size = { live, keep: Math.floor(share * live), monitor };
  const weights = await pruneToSize({ ...pruner, cut: byMagnitude(network) }, original.weights, size);
  return new Model({ ...model.data, members: [withoutDeadUnits({ network, weights })] });
}

export default async function () {
  const folder = dataPath('mnist');
  const [training, test] = [await readTable(folder), await readTestImages(folder)];
  const row = table('Network', 'Pruning', 'Weights', 'Mean error, %', 'Worst', 'File, kB', 'Rows per s', 'Pruning, s');
  for (const [name, { options, keep }] of Object.entries(CASES).filter(([name]) => isChosen(name))) {
    const runs = { none: [], [`--keep ${keep}`]: [], magnitude: [] };
    for (const seed of indices(repeats(3))) {
      const [whole, small] = ['whole.json', 'small.json'].map((file) => scratchFile(file));
      timedCli('fit', folder, ...options, '--seed', seed, '--out', whole);
      const { seconds } = timedCli('prune', whole, folder, '--keep', keep, '--seed', seed, '--out', small);
      const model = await readModel(whole);
      runs.none.push({ model });
      runs[`--keep ${keep}`].push({ model: await readModel(small), seconds });
      runs.magnitude.push({ model: await prunedByMagnitude(model, training, keep, seed) });
    }
    for (const [how, all] of Object.entries(runs)) {
      const errors = all.map(({ model }) => 100 * model.evaluate(test).errorRate);
      const [{ model, seconds }] = all;
      const { inputs, rows } = prepare(test, {}, model.data.encoding).examples;
      const speed = rows / (await secondsPerCall(() => model.predictColumns(inputs, rows)));
      const [weights, kilobytes] = [String(liveWeights(model.data.members)), JSON.stringify(model).length / 1000];
      row(name, how, weights, sum(errors) / errors.length, largest(errors), kilobytes, speed, seconds);
    }
  }
}
