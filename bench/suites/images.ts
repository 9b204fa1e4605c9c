// Whole runs of the CLI on MNIST, on all cores: the time to a good model beside PyTorch, and the default's test error.
import { mkdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { gunzipSync, gzipSync } from 'node:zlib';
import { quantile, sum } from '../../src/core/arrays.ts';
import { scratchFile, table, timedCli } from '../support/measure.ts';
import { python } from '../support/python.ts';
import { dataPath, isChosen, repeats, withPeers } from '../support/settings.ts';

const NETWORKS = {
  '784-300-10': ['--hidden', '300'],
  '784-1000-10': ['--hidden', '1000'],
  '784-500-500-1000-10': ['--hidden', '500,500,1000'],
  lenet5: ['--net', 'lenet5'],
};

const [SIDE, HEADER_BYTES, HALO] = [28, 16, 3];

/** Gives each digit a faint halo: a pixel becomes the mean of the 7 by 7 round it, if that is more. */
function withHalos(file) {
  const result = Buffer.from(file);
  for (let image = HEADER_BYTES; image < file.length; image += SIDE ** 2) {
    const sums = new Int32Array(SIDE ** 2);
    for (let at = 0; at < sums.length; at++) {
      if (file[image + at] === 0) continue;
      const [y, x] = [Math.floor(at / SIDE), at % SIDE];
      for (let i = Math.max(0, y - HALO); i <= Math.min(SIDE - 1, y + HALO); i++)
        for (let j = Math.max(0, x - HALO); j <= Math.min(SIDE - 1, x + HALO); j++)
          sums[i * SIDE + j] += file[image + at];
    }
    for (let at = 0; at < sums.length; at++)
      result[image + at] = Math.max(file[image + at], Math.ceil(sums[at] / (2 * HALO + 1) ** 2));
  }
  return result;
}

/** MNIST with 56% of its pixels not 0, in place of 19%. */
function halfFilled() {
  mkdirSync(scratchFile('half-filled'));
  for (const set of ['train', 't10k'])
    for (const name of [`${set}-images-idx3-ubyte.gz`, `${set}-labels-idx1-ubyte.gz`]) {
      const bytes = readFileSync(dataPath(`mnist/${name}`));
      scratchFile(`half-filled/${name}`, name.includes('images') ? gzipSync(withHalos(gunzipSync(bytes))) : bytes);
    }
  return scratchFile('half-filled');
}

function fitSeeds(name, effort, folder = dataPath('mnist')) {
  const runs = Array.from({ length: repeats(3) }, (_, seed) => {
    const options = [...NETWORKS[name], '--effort', effort, '--seed', seed, '--out', scratchFile('mnist.json')];
    return timedCli('fit', folder, ...options, '--json');
  });
  const errors = runs.map(({ json }) => 100 * json.test.errorRate);
  return {
    errors: [sum(errors) / errors.length, Math.max(...errors)],
    seconds: runs.map(({ seconds }) => seconds),
    megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
  };
}

/** With as many threads as suit it best. */
function timedTorch(name, folder) {
  const runs = [...new Set([1, availableParallelism()])].map((threads) => {
    const start = performance.now();
    const [{ errorRate }] = python('torch_batches.py', ['accuracy', name, folder], threads);
    return { error: 100 * errorRate, seconds: (performance.now() - start) / 1000 };
  });
  return runs.sort((a, b) => a.seconds - b.seconds)[0];
}

export default function () {
  const quick = table(
    '--effort quick',
    'Mean error, %',
    'Worst',
    'Median s',
    'PyTorch error, %',
    'PyTorch s',
    'Our time / its time',
  );
  const cases = [
    ['784-300-10', '784-300-10', () => dataPath('mnist')],
    ['784-300-10, half filled', '784-300-10', halfFilled],
    ['lenet5', 'lenet5', () => dataPath('mnist')],
  ];
  for (const [title, name, folderOf] of cases.filter(([title]) => isChosen(`quick ${title}`))) {
    const folder = folderOf();
    const { errors, seconds } = fitSeeds(name, 'quick', folder);
    const [median, torch] = [quantile(seconds, 0.5), withPeers ? timedTorch(name, folder) : undefined];
    quick(title, ...errors, median, torch?.error, torch?.seconds, torch && median / torch.seconds);
  }
  const normal = table('Default effort', 'Mean error, %', 'Worst', 'Longest, s', 'Most memory, MB');
  for (const name of Object.keys(NETWORKS).filter((name) => isChosen(`normal ${name}`))) {
    const { errors, seconds, megabytes } = fitSeeds(name, 'normal');
    normal(name, ...errors, Math.max(...seconds), megabytes);
  }
}
