// Mini-batch training in rows per second, beside PyTorch, scikit-learn and JavaScript libraries.
import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { indices } from '../../src/core/arrays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { Random } from '../../src/core/random.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { encode } from '../../src/data/encode.ts';
import { prepare } from '../../src/data/prepare.ts';
import { wasmEngine } from '../../src/engine/f32/engine.ts';
import { fanInWeights } from '../../src/network/initialise.ts';
import { namedNetworks } from '../../src/network/lenet.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { readTable } from '../../src/node/read-table.ts';
import { momentumRule } from '../../src/optimize/updates/momentum.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { shuffledOrder } from '../../src/training/minibatch/order.ts';
import { problemFor } from '../../test/support/reference.ts';
import { secondsPerCall, table } from '../support/measure.ts';
import { python } from '../support/python.ts';
import { dataPath, isChosen, withPeers } from '../support/settings.ts';

const JS_FOLDER = '.cache/js-peers';
const JS_PEERS = ['TensorFlow.js', 'jax-js', 'brain.js', 'ConvNetJS'];
const JS_PACKAGES = {
  '@jax-js/jax': '0.1.25',
  '@tensorflow/tfjs': '4.22.0',
  '@tensorflow/tfjs-backend-wasm': '4.22.0',
  'brain.js': '2.0.0-beta.24',
  convnetjs: '0.3.0',
};

const MLP = [784, 300, 10];
/** The model, the batch, the activation, and whether the inputs are MNIST's pixels rather than dense random numbers. */
const CASES = [
  [MLP, 1, 'tanh', true],
  [MLP, 32, 'tanh', true],
  [MLP, 128, 'tanh', true],
  ['lenet5', 1, 'relu', true],
  ['lenet5', 32, 'relu', true],
  ['lenet5-classic', 1, 'tanh', true],
  ['lenet5-classic', 32, 'tanh', true],
  [[8, 32, 32, 1], 32, 'tanh', false],
  [[1, 16, 1], 2000, 'tanh', false],
  [MLP, 128, 'tanh', false],
  [[9, 256, 256, 1], 128, 'relu', false],
  [[1024, 1024, 1024, 10], 256, 'tanh', false],
].map(([model, batch, activation, pixels]) => ({
  name: `${[model].flat().join('-')}, ${activation}, batch ${batch}${pixels ? '' : ', dense inputs'}`,
  task: { model, batch, activation },
  pixels,
}));

function bestJsPeer(task) {
  if (!existsSync(`${JS_FOLDER}/node_modules`)) {
    mkdirSync(JS_FOLDER, { recursive: true });
    writeFileSync(`${JS_FOLDER}/package.json`, JSON.stringify({ private: true, dependencies: JS_PACKAGES }));
    execFileSync('npm', ['install', '--ignore-scripts', '--silent'], { cwd: JS_FOLDER });
  }
  copyFileSync('bench/peers/js-batches.mjs', `${JS_FOLDER}/run.mjs`);
  const rateOf = (peer) =>
    JSON.parse(execFileSync(process.execPath, [`${JS_FOLDER}/run.mjs`, peer, JSON.stringify(task)], { stdio: 'pipe' }));
  return JS_PEERS.map((peer) => ({ peer, rate: rateOf(peer) })).sort((a, b) => b.rate - a.rate)[0];
}

/** Shuffling and the copying of rows are counted. */
async function rowsPerSecond({ task: { model, batch, activation }, pixels }, mnist, threads = 1) {
  const network = Array.isArray(model)
    ? denseNetwork(model, activation)
    : namedNetworks[model](mnist.shape, 10, activation);
  const data = pixels ? mnist.data : problemFor(network, 4096, 0).data;
  const pool = new Pool(new Monitor(), nodePlatform, threads);
  const setup = { network, data: { ...data, x: pixels ? data.x : Float32Array.from(data.x) }, batch };
  const engine = await wasmEngine({ ...setup, loss: losses.squared, rule: momentumRule(0.9) }, pool);
  await engine.setWeights(fanInWeights(network, new Random(0)));
  const [order, count] = [shuffledOrder(indices(data.rows), 0), batch * Math.ceil(4096 / batch)];
  let done = 0;
  const seconds = await secondsPerCall(async () => {
    const loss = await engine.train({ rows: order(count * done++, count), rate: () => 1e-4 * Math.sqrt(batch) });
    if (!Number.isFinite(loss)) throw new Error('Training diverged');
  });
  pool.close();
  return count / seconds;
}

export default async function () {
  const { encoding, examples, shape } = prepare(await readTable(dataPath('mnist')), {});
  const mnist = { shape, data: encode(encoding, examples, { single: true }) };
  const cases = CASES.filter(({ name }) => isChosen(name));
  const row = table(
    'One thread, rows/s',
    'tightfit',
    'PyTorch',
    'scikit-learn',
    'Ours / faster',
    'Best in JavaScript',
    'Its rate',
    'Ours / it',
  );
  for (const chosen of cases) {
    const ours = await rowsPerSecond(chosen, mnist);
    const [peers] = withPeers ? python('torch_batches.py', ['throughput', JSON.stringify([chosen.task])]) : [];
    const js = withPeers ? bestJsPeer(chosen.task) : undefined;
    const ratio = peers && ours / Math.max(peers.torch, peers.sklearn);
    row(chosen.name, ours, peers?.torch, peers?.sklearn, ratio, js?.peer, js?.rate, js && ours / js.rate);
  }

  const threaded = table('Two threads, against one', 'Idle machine', 'Another process holds a core');
  const lenet128 = {
    name: 'lenet5, relu, batch 128',
    task: { model: 'lenet5', batch: 128, activation: 'relu' },
    pixels: true,
  };
  for (const chosen of [CASES[2], CASES[4], lenet128].filter(({ name }) => isChosen(name))) {
    const gain = async () => (await rowsPerSecond(chosen, mnist, 2)) / (await rowsPerSecond(chosen, mnist));
    const idle = await gain();
    const rival = spawn(process.execPath, ['-e', 'for (const end = Date.now() + 60e3; Date.now() < end; );']);
    threaded(chosen.name, idle, await gain().finally(() => rival.kill()));
  }
}
