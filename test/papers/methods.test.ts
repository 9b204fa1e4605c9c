import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Model } from '../../src/api/model.ts';
import { Random } from '../../src/core/random.ts';
import { meanOutputs } from '../../src/engine/predict/predictor.ts';
import { fit, prune } from '../../src/node/main.ts';
import { sampleProblem } from '../../src/papers/experiments/problems.ts';
import { times, workspace } from '../support/cli.ts';
import { gap } from '../support/reference.ts';

const wave = times(40, (i) => ({ x: i / 4, y: 20 + 5 * Math.sin(i / 12) }));
const small = { hidden: 3, threads: 1 };
const pairs = (methods, optimizers) => methods.flatMap((method) => optimizers.map((optimizer) => [method, optimizer]));

test.each(
  pairs(
    ['mse', 'rae', 'nrae', 'nrae-mse', 'gdc', 'egdc', 'newton'],
    ['gd', 'sgd', 'adam', 'bfgs', 'ssbfgs', 'lbfgs', 'lm', 'fixed-newton'],
  ),
)('%s by %s fits a wave', async (method, optimizer) => {
  const rate = { gd: 0.03, sgd: 0.03, adam: 0.03, 'fixed-newton': 0.02 }[optimizer];
  const damping = optimizer === 'fixed-newton' ? 1e-2 : undefined;
  const { summary } = await fit(wave, {
    ...small,
    method,
    optimizer,
    rate,
    damping,
    epochs: optimizer === 'lm' ? 200 : 500,
  });
  // The best straight line misses by 2.
  expect(summary.training.rmse.y).toBeLessThan(1.2);
});

test('a large λ lowers the worst error, and a negative one ignores an outlier', async () => {
  const rows = wave.with(20, { ...wave[20], y: 15 });
  const [average, worst, robust] = await Promise.all(
    [0, 100, -20].map((lambda) => fit(rows, { hidden: 2, threads: 1, method: 'nrae', lambda, epochs: 300 })),
  );
  expect(worst.summary.training.maxError.y).toBeLessThan(0.7 * average.summary.training.maxError.y);
  expect(robust.model.evaluate(wave).rmse.y).toBeLessThan(0.5 * average.model.evaluate(wave).rmse.y);
});

test('NRAE-MSE stops when it overfits, and reports its held-out rows', async () => {
  const random = new Random(1);
  const noisy = times(60, () => ({ a: random.normal(), b: random.normal(), y: random.normal() }));
  const { summary } = await fit(noisy, { method: 'nrae-mse', nraeEpochs: 2, mseEpochs: 500, threads: 1 });
  expect(summary.stop).toBe('overfitting');
  expect(summary.heldOut.rmse.y).toBeLessThan(2);
});

test('Newton steps on GDC leave no row of the four regions wrong', async () => {
  const { x, y } = sampleProblem('four-regions').training;
  const options = { method: 'gdc', optimizer: 'lm', lambda: 10, hidden: [10, 10], init: 'spread', epochs: 60 };
  const { summary } = await fit(
    { x: x.slice(0, 250), y: y.slice(0, 250) },
    { ...options, task: 'classify', threads: 1 },
  );
  expect(summary.training.errorRate).toBe(0);
});

test.each([
  { pca: 3, hidden: 4 },
  { layers: [{ kind: 'convolution', maps: 2, size: 3, padding: 0, activation: 'tanh' }] },
])('mini-batches learn images with %j', async (network) => {
  const random = new Random(2);
  const y = times(80, (row) => (row % 2 ? 'top' : 'bottom'));
  const x = y.map((label) => times(16, (pixel) => random.uniform() + Number(pixel < 8 === (label === 'top'))));
  const { summary } = await fit(
    { x, y },
    { ...network, shape: '4x4', method: 'egdc', batch: 8, epochs: 30, threads: 1 },
  );
  expect(summary.training.errorRate).toBe(0);
});

test('a run that diverges says so, and keeps finite weights', async () => {
  const { summary } = await fit(wave, { ...small, method: 'mse', optimizer: 'gd', rate: 1e6 });
  expect([summary.stop, summary.training.rmse.y < 100]).toEqual(['diverged', true]);
});

test.each([
  [{ method: 'gdc', optimizer: 'lm', batch: 4 }, /--batch does not go with lm/],
  [{ method: 'mse', rate: 0.1 }, /--rate does not go with ssbfgs/],
  [{ method: 'nrae', perturb: true, batch: 4 }, /Leave out --batch/],
  [{ lambda: 3 }, /--lambda has no effect with --method auto/],
  [{ method: 'egdc', lambda: 0 }, /--lambda must be above 0/],
  [{ method: 'nrae', lambda: 0, floatMin: 0.1 }, /--float-min has no effect/],
  [{ method: 'mse', smoothing: 0.1 }, /--smoothing belongs to the smooth-l1 loss/],
  [{ method: 'mse', batch: 1, decayEvery: 5 }, /Say by how much/],
  [{ method: 'mse', decayEvery: 5 }, /--decay-every does not go with ssbfgs/],
  [{ method: 'mse', effort: 'quick', epochs: 5 }, /--effort has no effect with --epochs/],
  [{ method: 'mse', init: 'spread', initRange: 5 }, /--init has no effect with --init-range/],
  [
    { method: 'mse', hidden: undefined, layers: [{ kind: 'dense', units: 2, activation: 'tanh' }], activation: 'relu' },
    /--activation has no effect with --layers/,
  ],
  [{ method: 'gdc', transform: 'auto' }, /--transform has no effect/],
  [{ method: 'gdc', tolerance: 0.1 }, /--tolerance has no effect/],
])('%j is refused', (options, message) => expect(fit(wave, { ...small, ...options })).rejects.toThrow(message));

test('options that a model to go on from has settled are named', async () => {
  const options = { ...small, method: 'mse', epochs: 2, scaling: 'standard' };
  const { summary } = await fit(wave, { ...options, from: (await fit(wave, options)).model });
  expect(summary.notes.join()).toContain('--scaling had no effect');
});

test('a way to hold out rows is named if none are held out', async () => {
  const notesWith = async (validation) =>
    (await fit(wave, { ...small, method: 'mse', epochs: 2, time: 'x', validation })).summary.notes.join();
  expect(await notesWith(undefined)).toContain('--time held out no rows');
  expect(await notesWith(0.2)).not.toContain('--time held out no rows');
});

const onBasis = (basis, weights) => ({
  network: {
    input: { height: 1, width: 1, channels: 1 },
    basis,
    layers: [{ kind: 'dense', units: 1, activation: 'linear' }],
  },
  weights: new Float64Array(weights).fill(0.5),
});

test.each([
  ['has a kernel layer', () => [onBasis({ kind: 'kernel', units: 2, profile: 'gaussian' }, 6)]],
  ['has a polynomial layer', () => [onBasis({ kind: 'polynomial', terms: [[0], [0, 0]] }, 3)]],
  ["mixes its network's outputs", (member) => [{ ...member, mix: [[2]] }]],
  ['has transforms', (member) => [{ ...member, plain: true }]],
  ['averages 2', (member) => [member, member]],
])('a model that %s is not gone on from', async (reason, membersOf) => {
  const { data } = (await fit(wave, { ...small, method: 'mse', epochs: 1 })).model;
  const from = new Model({ ...data, members: membersOf(data.members[0]), uncertainty: undefined });
  for (const options of [{ method: 'newton' }, { method: 'gdc', batch: 1 }])
    await expect(fit(wave, { ...options, from, threads: 1 })).rejects.toThrow(`the model ${reason}`);
});

test.each([undefined, 1, 8])('--float-min changes the steps and does not end the run, at batch %s', async (batch) => {
  const options = { ...small, method: 'nrae', optimizer: 'gd', lambda: 2, epochs: 300, batch };
  const [all, some] = [await fit(wave, options), await fit(wave, { ...options, floatMin: 0.7 })];
  expect(some.model.data.members[0].weights).not.toEqual(all.model.data.members[0].weights);
  expect(some.summary.stop).not.toBe('target-reached');
});

test('a line search goes on where the rows above --float-min show no way down', async () => {
  const { summary } = await fit(wave, { ...small, method: 'nrae', lambda: 10, floatMin: 0.9, epochs: 200 });
  expect(summary.training.rmse.y).toBeLessThan(0.1);
});

test.each([
  [{ scaling: 'thesis' }, 30, 20],
  [{ scaling: 'standard' }, 20, Math.sqrt(300)],
  [{ scaling: 'thesis', inputGain: 4 }, 30, 5],
])('with %j, all pixels share the centre %d and the scale %d', async (options, centre, scale) => {
  const y = times(8, (row) => row % 4);
  const x = y.map((lit) => times(4, (pixel) => (pixel === lit ? 50 : 10)));
  const { model } = await fit(
    { x, y },
    { ...small, ...options, shape: '2x2', task: 'classify', method: 'mse', epochs: 1 },
  );
  for (const input of model.data.encoding.inputs)
    expect(input).toMatchObject({ centre: expect.closeTo(centre), scale: expect.closeTo(scale) });
});

test("Gui's classes are 1 and -1, and pruning keeps them so", async () => {
  const rows = times(60, (i) => ({ x: i, kind: ['low', 'middle', 'high'][Math.floor(i / 20)] }));
  const { model } = await fit(rows, { hidden: 6, method: 'gdc', epochs: 300, threads: 1 });
  for (const own of [model, (await prune(model, rows, { keep: 0.8, threads: 1 })).model]) {
    const outputs = [...meanOutputs(own.data.members, [0], 1)].sort((a, b) => a - b);
    expect(gap(outputs, [-1, -1, 1])).toBeLessThan(0.3);
  }
});

test("on many rows, LMS's running loss follows the true one", async () => {
  const rows = times(10_000, (i) => ({ x: i, y: Math.sin(i / 3000) + 0.3 * Math.sin(i * i) }));
  const options = { ...small, method: 'mse', batch: 1, rate: 1e-3, epochs: 4 };
  const { model, trace, summary } = await fit(rows, options);
  const [{ scale }] = model.data.encoding.output.targets;
  expect((Math.sqrt(trace.at(-1).loss) * scale) / summary.training.rmse.y).toBeCloseTo(1, 1);
});

test('the problems have the stated sizes, and noise at 6 dB', () => {
  expect(['segments', 'square'].map((name) => sampleProblem(name).training.y.length)).toEqual([2100, 2785]);
  const [clean, noisy] = [false, true].map((own) => sampleProblem('three-notch', { noisy: own }).training.y);
  const power = (values) => values.reduce((total, value) => total + value ** 2, 0);
  expect(power(clean) / power(noisy.map((value, k) => value - clean[k]))).toBeCloseTo(4, 0);
});

test('reproduce lists its experiments, runs one and draws it', () => {
  const { tightfit, path, read } = workspace();
  expect(tightfit('reproduce').stdout).toContain('four-regions');
  expect(tightfit('reproduce nothing')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Choose from xor'),
  });
  const { tables, plots } = JSON.parse(tightfit('reproduce stagnation --json --threads 1').stdout);
  expect(tables[1].rows.map(({ MSE, rank }) => MSE > 0.1 === rank < 4)).toEqual(times(10, () => true));
  expect(readdirSync(path('plots'))).toHaveLength(plots.length);
  expect(read(plots[0])).toMatch(/^<svg[\s\S]*<path/);
});

test('the examples of docs/methods.md run', async () => {
  const blocks = [...readFileSync('docs/methods.md', 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  const { write, path } = workspace();
  const library = JSON.stringify(new URL('../../dist/methods.js', import.meta.url).href);
  write('examples.mjs', blocks.join('\n').replaceAll("'tightfit/methods'", library));
  const printed = execFileSync(process.execPath, [path('examples.mjs')], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(printed.map((line) => Number.parseFloat(line) < 1e-3)).toEqual([true, true, true]);
});
