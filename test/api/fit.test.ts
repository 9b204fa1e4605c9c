import { expect, test } from 'vitest';
import { fit, loadModel } from '../../src/node/main.ts';
import { times } from '../support/cli.ts';

const quick = { hidden: [4], effort: 'quick', threads: 1 };

test('a saved and loaded model predicts identically, on several targets', async () => {
  const rows = times(60, (i) => ({ x: i, u: Math.sqrt(i + 1), v: 1e4 * Math.cos(i / 30) }));
  const { model, summary } = await fit(rows, { ...quick, target: ['u', 'v'] });
  expect(summary.training.rmse.u).toBeLessThan(0.02);
  expect((await loadModel(JSON.stringify(model))).predict(rows)).toEqual(model.predict(rows));
});

test('text targets are classified, and progress is reported', async () => {
  const rows = times(60, (i) => ({ x: i, band: ['low', 'middle', 'high'][Math.floor(i / 20)] }));
  const seen = [];
  const { model } = await fit(rows, { ...quick, onProgress: ({ fraction }) => seen.push(fraction) });
  expect([5, 30, 55].map((x) => model.predict({ x }).band)).toEqual(['low', 'middle', 'high']);
  expect(seen.at(-1)).toBeGreaterThan(0);
});

test('rows may be arrays', async () => {
  const { model } = await fit({ x: times(30, (i) => [i, i % 4]), y: times(30, (i) => 2 * i - (i % 4)) }, quick);
  expect(model.predict({ x1: 10.5, x2: 1 }).y).toBeCloseTo(20, 2);
});

test('cross-entropy on numeric targets is refused in mini-batches too', async () => {
  const rows = { x: [1, 2, 3], y: [0.5, 1.5, 4] };
  await expect(fit(rows, { batch: 2, loss: 'cross-entropy' })).rejects.toThrow(/needs classes/);
});
