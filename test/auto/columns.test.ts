import { expect, test } from 'vitest';
import { Model } from '../../src/api/model.ts';
import { Random } from '../../src/core/random.ts';
import { meanOutputs } from '../../src/engine/predict/predictor.ts';
import { denseNetwork, liveWeights, weightCount } from '../../src/network/network.ts';
import { sideBySide } from '../../src/network/side-by-side.ts';
import { fit, loadModel, prune } from '../../src/node/main.ts';
import { takenApart } from '../../src/pruning/apart.ts';
import { times } from '../support/cli.ts';
import { gap, normals } from '../support/reference.ts';

const quick = { threads: 1, effort: 'quick' };

function sample(rows, inputs, f, noise = 0, seed = 1) {
  const random = new Random(seed);
  const x = times(rows, () => times(inputs, () => random.uniform(-1, 1)));
  return { x, y: x.map((row) => [f(row)].flat().map((y) => y + noise * random.normal())) };
}

test('two inputs that matter only together are found among forty, at any thread count', async () => {
  const f = (x) => x[7] * x[31];
  const rows = sample(400, 40, f, 0.02);
  const { model, summary } = await fit(rows, quick);
  expect(summary.notes[0]).toMatch(/^Of the 40 inputs, the model reads only .*"x8", .*"x32"/);
  expect(model.evaluate(sample(500, 40, f, 0, 2)).rmse.y).toBeLessThan(0.01);
  expect(summary.heldOut.rmse.y).toBeGreaterThan(0.015);
  expect(Object.values(model.jacobian(rows.x[0]).y).filter((slope) => slope !== 0).length).toBeLessThan(6);
  expect(JSON.stringify((await fit(rows, { ...quick, threads: 3 })).model)).toBe(JSON.stringify(model));
});

test('an input that is a thousand times fainter than the others is kept', async () => {
  const f = (x) => Math.sin(2 * x[0]) + x[1] + 0.001 * x[19];
  const { model } = await fit(sample(400, 20, f), quick);
  expect(model.jacobian(times(20, () => 0.1)).y.x20).toBeCloseTo(0.001, 4);
});

test('choosing among inputs that are all idle does not flatter the held-out error', async () => {
  const { summary } = await fit(
    sample(150, 300, () => 0, 1),
    quick,
  );
  expect(summary.heldOut.rmse.y).toBeGreaterThan(0.85);
});

test.each(['tanh', 'silu', 'relu'])('%s networks of any depths are joined, and come apart again', (activation) => {
  const random = new Random(3);
  const members = [[4], [], [3, 2]].map((hidden) => {
    const network = denseNetwork([2, ...hidden, 1], activation);
    return { network, weights: normals(random, weightCount(network)) };
  });
  const x = normals(random, 2 * 9);
  const byRow = (parts) => times(9, (row) => parts.map((part) => meanOutputs([part], x, 9)[row])).flat();
  const joined = sideBySide(members);
  expect(gap(meanOutputs([joined], x, 9), byRow(members))).toBeLessThan(1e-8);
  expect(gap(byRow(takenApart(joined)), byRow(members))).toBeLessThan(1e-8);
});

test('targets that share a hidden unit are not taken apart', () => {
  const network = denseNetwork([1, 2, 2]);
  expect(takenApart({ network, weights: Float64Array.of(1, 1, 2, 2, 1, 0, 1, 1, 1, 1) })).toBeUndefined();
});

const unrelated = ([a, b]) => [Math.sin(3 * a) * b, 1000 * Math.exp(a - b), Math.abs(b) ** 3];

test('unrelated clean targets each get many digits, which saving and pruning keep', async () => {
  const [rows, unseen] = [sample(300, 2, unrelated), sample(300, 2, unrelated, 0, 2)];
  const { model, summary } = await fit(rows, quick);
  const pruned = (await prune(await loadModel(JSON.stringify(model)), rows)).model;
  expect(liveWeights(pruned.data.members)).toBeLessThan(0.75 * liveWeights(model.data.members));
  for (const { y1, y2, y3 } of [summary.heldOut.rmse, model.evaluate(unseen).rmse, pruned.evaluate(unseen).rmse])
    expect(Math.max(y1, y2 / 1000, y3)).toBeLessThan(3e-3);
});

test('a small network that leaves only noise is kept, with no average', async () => {
  const f = ([x]) => Math.sin(4 * x);
  const { model, summary } = await fit(sample(1000, 1, f, 0.1), { threads: 1 });
  expect([summary.stop, summary.networks.length, summary.weights < 40]).toEqual(['noise-floor', 1, true]);
  expect(model.evaluate(sample(500, 1, f, 0, 2)).rmse.y).toBeLessThan(0.02);
});

test.each([{}, { epochs: 150 }])('a fit of two targets with %j shows models of both on its way', async (options) => {
  const rows = sample(60, 2, ([a, b]) => [a * b, a + b * b]);
  const shown = [];
  await fit(rows, { ...quick, ...options, onProgress: ({ snapshot }) => snapshot && shown.push(snapshot) });
  const { y1, y2 } = new Model(shown.at(-1)).evaluate(rows).rmse;
  expect(shown.length).toBeGreaterThan(1);
  expect(Math.max(y1, y2)).toBeLessThan(0.1);
});
