// Prediction on one thread, beside brain.js and onnxruntime-web.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import * as ort from 'onnxruntime-web';
import { exportModel } from '../../src/api/export.ts';
import { Model } from '../../src/api/model.ts';
import { Random } from '../../src/core/random.ts';
import { denseNetwork, outputCount, sizeOf } from '../../src/network/network.ts';
import { csv, times } from '../../test/support/cli.ts';
import { lenet5, plainModel, randomMember, regress } from '../../test/support/models.ts';
import { gap, normals } from '../../test/support/reference.ts';
import { scratchFile, secondsPerCall, table, timedCli } from '../support/measure.ts';
import { isChosen, withPeers } from '../support/settings.ts';

const BRAIN = '.cache/brain';

function modelOf(network, kept = 1) {
  const targets = times(outputCount(network), (j) => `y${j + 1}`);
  return new Model(plainModel([randomMember(network, 0, kept)], regress(...targets)));
}

/** Install scripts would build a GPU binding, which is not needed. */
function loadBrain() {
  if (!existsSync(`${BRAIN}/node_modules/brain.js`))
    execFileSync('npm', ['install', '--ignore-scripts', '--prefix', BRAIN, 'brain.js']);
  const require = createRequire(resolve(BRAIN, 'index.js'));
  return { brain: require('brain.js'), version: require('brain.js/package.json').version };
}

async function oneRow() {
  const random = new Random(0);
  const lists = times(1000, () => [...normals(random, 8)]);
  const objects = lists.map((list) => Object.fromEntries(list.map((value, i) => [`x${i + 1}`, value])));
  const microseconds = async (rows, call) => {
    return (1e6 / rows.length) * (await secondsPerCall(() => rows.map(call)));
  };
  const model = modelOf(denseNetwork([8, 32, 32, 1]));
  const { brain, version } = withPeers ? loadBrain() : {};
  const row = table('One row of 8-32-32-1 as', 'tightfit, µs', `brain.js ${version ?? ''}, µs`, 'Our time / its time');
  for (const [form, rows, output] of [
    ['an object', objects, { y: 0.5 }],
    ['an array', lists, [0.5]],
  ]) {
    const ours = await microseconds(rows, (own) => model.predict(own));
    const network = brain && new brain.NeuralNetwork({ hiddenLayers: [32, 32], activation: 'tanh' });
    network?.train([{ input: rows[0], output }], { iterations: 1 });
    const theirs = network && (await microseconds(rows, (own) => network.run(own)));
    row(form, ours, theirs, theirs && ours / theirs);
  }
}

/** Seconds for one run of the exported model. */
async function onnxSeconds(model, x, rows, precision, expected) {
  ort.env.wasm.numThreads = 1;
  const { content } = await exportModel(model, { to: 'onnx', precision });
  const session = await ort.InferenceSession.create(content);
  const values = precision === 'float' ? Float32Array.from(x) : x;
  const feeds = { [session.inputNames[0]]: new ort.Tensor(values, [rows, x.length / rows]) };
  const { data } = (await session.run(feeds))[session.outputNames[0]];
  if (!(gap(data, expected) < 1e-3)) throw new Error(`onnxruntime-web in ${precision} disagrees with tightfit`);
  const seconds = await secondsPerCall(() => session.run(feeds));
  await session.release();
  return seconds;
}

const BATCHES = [
  ['8-32-32-1', denseNetwork([8, 32, 32, 1]), 100_000],
  ['20-256-256-1 ReLU', denseNetwork([20, 256, 256, 1], 'relu'), 5000],
  ['784-300-10', denseNetwork([784, 300, 10]), 1000],
  ['784-300-10, a tenth kept', denseNetwork([784, 300, 10]), 1000, 0.1],
  ['LeNet-5', lenet5, 256],
  ['LeNet-5, a tenth kept', lenet5, 256, 0.1],
];

async function batches() {
  const row = table(
    'Batch',
    'Rows',
    'tightfit float64, µs a row',
    'onnxruntime-web float32',
    'Our rate / its rate',
    'onnxruntime-web float64',
    'Our rate / its rate',
  );
  for (const [name, network, rows, kept] of BATCHES.filter(([name]) => isChosen(name))) {
    const [model, inputs] = [modelOf(network, kept), sizeOf(network.input)];
    const x = normals(new Random(1), rows * inputs);
    const columns = times(inputs, (i) => new Float64Array(rows).map((_, at) => x[at * inputs + i]));
    const ours = await secondsPerCall(() => model.predictColumns(columns, rows));
    const cells = [];
    for (const precision of withPeers ? ['float', 'double'] : []) {
      const theirs = await onnxSeconds(model, x, rows, precision, model.predictColumns(columns, rows));
      cells.push((1e6 * theirs) / rows, theirs / ours);
    }
    row(name, rows, (1e6 * ours) / rows, ...cells);
  }
}

function command() {
  const model = scratchFile('model.json', JSON.stringify(modelOf(denseNetwork([8, 32, 32, 1]))));
  const random = new Random(2);
  const row = table('tightfit predict, rows', 'Seconds', 'MB');
  for (const rows of [1, 100_000]) {
    const cells = times(rows, () => times(8, () => random.normal().toFixed(5)));
    const data = scratchFile(
      'rows.csv',
      csv(
        times(8, (i) => `x${i + 1}`),
        cells,
      ),
    );
    const [best] = times(5, () => timedCli('predict', model, data)).sort((a, b) => a.seconds - b.seconds);
    row(rows, best.seconds, best.megabytes);
  }
}

export default async function () {
  if (isChosen('one row')) await oneRow();
  await batches();
  if (isChosen('command')) command();
}
