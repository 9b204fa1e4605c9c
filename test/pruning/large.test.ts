import { expect, test } from 'vitest';
import { Monitor } from '../../src/core/monitor.ts';
import { Random } from '../../src/core/random.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { datasetOf } from '../../src/data/dataset.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { fit, loadModel, prune } from '../../src/node/main.ts';
import { inputSpans } from '../../src/pruning/large/covariance.ts';
import { kroneckerCut } from '../../src/pruning/large/cut.ts';
import { informationMeter } from '../../src/pruning/large/information.ts';
import { times } from '../support/cli.ts';
import { lines } from '../support/images.ts';

const [training, unseen] = [lines(450), lines(300, 1)];
const fitted = async (options) =>
  (await fit(training, { task: 'classify', epochs: 30, threads: 1, shape: '8x8', ...options })).model;

/** y = a + b + 0.3 c + 1 ± 0.5, where b is nearly a, but for a shift. */
function twins() {
  const random = new Random(0);
  const x = times(4000, () => random.normal()).map((a) => [a, a + 1 + 0.01 * random.normal(), random.normal()]);
  const y = x.map(([a, b, c]) => [a + b + 0.3 * c + 1 + 0.5 * random.normal()]);
  return { network: denseNetwork([3, 1]), data: datasetOf(x, y), weights: Float64Array.of(1, 1, 0.3, 1) };
}

test('the information in a weight is its mean squared input over the noise, or times p(1 - p)', async () => {
  const { network, data, weights } = twins();
  const linear = await (await informationMeter(network, data, losses.squared, new Random(0)))(weights);
  for (const [at, square] of [1, 2, 1, 1].entries()) expect(linear[at] / (square / 0.25)).toBeCloseTo(1, 0);
  const classes = { ...data, outputs: 2, y: new Float64Array(2 * data.rows) };
  const meter = await informationMeter(denseNetwork([3, 2]), classes, losses['cross-entropy'], new Random(0));
  const logistic = await meter(Float64Array.of(0, 0, 0, Math.log(9), 0, 0, 0, 0));
  expect(logistic[3] / 0.09).toBeCloseTo(1, 0);
});

test('a large weight goes before a small one if another input can stand in for it', async () => {
  const { weights, ...problem } = twins();
  const cut = await kroneckerCut({ ...problem, loss: losses.squared, seed: 0, monitor: new Monitor() });
  const start = Float64Array.of(1.1, 0.9, 0.4, 1);
  const [a, b, c, bias] = await cut(start, { critical: Infinity, keep: 3 });
  expect(b).toBe(0);
  expect(a).toBeCloseTo(2, 1);
  expect(c).toBeCloseTo(0.4, 1);
  expect(bias).toBeCloseTo(1.9, 1);
  expect(await cut(start, { critical: 2, keep: 1 })).toEqual(start);
});

test('the windows of a convolution take in its padding, channel by channel', () => {
  const layer = { kind: 'convolution', maps: 1, size: 3, padding: 1, activation: 'linear' };
  const network = { input: { height: 1, width: 1, channels: 2 }, layers: [layer] };
  const data = datasetOf(
    times(2, (row) => [2 * row, 5]),
    [[0], [0]],
  );
  const [{ mean, covariance }] = inputSpans({ network, weights: new Float64Array(19) }, data);
  expect([...mean]).toEqual(times(18, (i) => ({ 8: 1, 9: 5 })[i] ?? 0));
  expect(covariance.data[8 * 18 + 8]).toBeCloseTo(1, 12);
});

const CONVOLUTION = [
  { kind: 'convolution', maps: 8, size: 3, padding: 1, activation: 'relu' },
  { kind: 'average-pool', size: 2, activation: 'linear' },
  { kind: 'dense', units: 16, activation: 'relu' },
];

test.each([
  ['dense', { hidden: 80 }],
  ['convolutional', { layers: CONVOLUTION }],
])('a %s network keeps its share of the weights, and its accuracy', async (_, options) => {
  const model = await fitted(options);
  const { model: small, summary } = await prune(model, training, { keep: 0.25, epochs: 2, threads: 1 });
  expect(summary.weights).toBeLessThanOrEqual(0.25 * summary.before.weights);
  expect(summary.weights).toBeGreaterThan(0.2 * summary.before.weights);
  await expect(prune(model, training, { keep: 0.01 })).rejects.toThrow('Keep a larger share');
  const [before, after] = [model, small].map((own) => JSON.stringify(own.toJSON().members).length);
  expect(after).toBeLessThan(0.45 * before);
  const again = await loadModel(JSON.stringify(small));
  expect(again.evaluate(unseen).errorRate).toBeLessThan(model.evaluate(unseen).errorRate + 0.03);
});

test('gradual pruning thins an oversized regression, and predicts as well', async () => {
  const random = new Random(0);
  const [rows, others] = times(2, () => {
    const x = times(600, () => times(6, () => random.normal()));
    return { x, y: x.map(([a, b]) => Math.sin(a) + b + 0.1 * random.normal()) };
  });
  const { model } = await fit(rows, { hidden: [48, 48], epochs: 40, threads: 1 });
  const { model: small, summary } = await prune(model, rows, { epochs: 4, threads: 1 });
  expect(summary.weights).toBeLessThan(0.5 * summary.before.weights);
  expect(small.evaluate(others).rmse.y).toBeLessThan(1.1 * model.evaluate(others).rmse.y);
});

test('one pass gives the same model at any thread count', async () => {
  const model = await fitted({ hidden: 80 });
  const [one, two] = await Promise.all(
    [1, 2].map((threads) => prune(model, training, { critical: 0.1, epochs: 1, threads })),
  );
  expect(one.summary.weights).toBeLessThan(0.7 * one.summary.before.weights);
  expect(JSON.stringify(one.model)).toBe(JSON.stringify(two.model));
});
