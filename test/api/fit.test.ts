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

test('a fit that goes on from a model measures error as that did, unless told otherwise', async () => {
  const rows = times(20, (i) => ({ x: i, w: 1 + (i % 2), y: 1 + i * i }));
  const brief = { threads: 1, maxTime: 1e-6 };
  const aim = { goal: 'worst', relative: true, weight: 'w' };
  const { model: from } = await fit(rows, { ...brief, ...aim, hidden: 2, target: 'y' });
  async function next(options, data = rows) {
    const { model, summary } = await fit(data, { ...brief, from, ...options });
    return [model.data.provenance.options, summary.relative, summary.notes.filter((note) => /earlier fit/.test(note))];
  }
  expect(await next({})).toEqual([aim, true, ['Kept from the earlier fit: --weight w, --goal worst, --relative.']]);
  const own = { goal: 'average', relative: false };
  expect(await next(own)).toEqual([{ ...own, weight: 'w' }, false, ['Kept from the earlier fit: --weight w.']]);
  const unweighted = rows.map(({ x, y }) => ({ x, y }));
  expect(await next({ method: 'mse' }, unweighted)).toEqual([
    { method: 'mse', relative: true },
    true,
    [expect.stringMatching(/^Kept.*: --relative/), expect.stringMatching(/^Not kept.*: --weight w, --goal worst/)],
  ]);
});
