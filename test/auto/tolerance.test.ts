import { expect, test } from 'vitest';
import { fit, loadModel, prune } from '../../src/node/main.ts';
import { withoutDeadUnits } from '../../src/pruning/dead-units.ts';
import { csv, times, workspace } from '../support/cli.ts';

const quick = { threads: 1, effort: 'quick', target: 'y' };
const curve = (count, f) => times(count, (i) => ({ x: i / (count - 1), y: f(i / (count - 1)) }));
const wave = (x) => Math.sin(5 * x) + x;
const worstOf = (model, f) => model.evaluate(curve(1001, f)).maxError.y;

test('the tolerance holds between the rows, after saving and pruning too, and no dead unit is kept', async () => {
  const { model, summary } = await fit(curve(30, wave), { ...quick, tolerance: 0.01 });
  expect([summary.stop, summary.weights <= 13]).toEqual(['tolerance-met', true]);
  expect(worstOf(model, wave)).toBeLessThan(0.01);
  expect(withoutDeadUnits(model.data.members[0]).network).toEqual(model.data.members[0].network);

  const saved = await loadModel(JSON.stringify(model));
  const pruned = await prune(saved, curve(30, wave), { threads: 1 });
  expect([pruned.summary.stop, pruned.model.data.provenance.options.tolerance]).toEqual(['tolerance-met', 0.01]);
  expect(pruned.model.data.margin).toEqual(model.data.margin);
  expect(worstOf(pruned.model, wave)).toBeLessThan(0.01);
  const { tightfit } = workspace({
    'm.json': JSON.stringify(model),
    't.csv': csv(['x', 'y'], curve(30, wave).map(Object.values)),
  });
  const forced = tightfit('prune m.json t.csv --keep 0.4 --threads 1');
  expect([forced.status, /does not hold/.test(forced.stdout)]).toEqual([3, true]);
});

test('a line needs no hidden unit, and noise above the tolerance misses it', async () => {
  const line = await fit(
    curve(20, (x) => 2 * x + 1),
    { ...quick, tolerance: 0.01, transform: 'none' },
  );
  expect([line.summary.stop, line.summary.networks]).toEqual(['tolerance-met', ['1-1']]);
  const noisy = await fit(
    curve(40, (x) => x + 0.1 * Math.sin(1e5 * x * x)),
    { ...quick, tolerance: 0.01 },
  );
  expect([noisy.summary.stop, noisy.model.data.margin]).toEqual(['tolerance-not-met', undefined]);
});

test('a table with a hole gives the best model and the place, unless only the rows are asked for', async () => {
  const rows = curve(41, (x) => Math.sin(9 * x * x)).filter(({ x }) => x < 0.5 || x > 0.9);
  const { model, summary } = await fit(rows, { ...quick, tolerance: 0.02 });
  const place = Number(/Add rows near "x" = ([\d.]+\d)/.exec(summary.stopReason)[1]);
  expect([summary.stop, place > 0.5 && place < 0.9]).toEqual(['tolerance-not-met', true]);
  expect(model.data.members).toEqual((await fit(rows, quick)).model.data.members);
  const rowsAlone = (await fit(rows, { ...quick, tolerance: 0.02, split: 'rows' })).summary;
  expect([rowsAlone.stop, rowsAlone.training.maxError.y <= 0.02]).toEqual(['tolerance-met', true]);
});

test("a divider's reading at even temperatures is fitted in that direction, and inverted", async () => {
  const reading = (y) => ({ x: 4096 / (1 + Math.exp(3900 / 298 - 3900 / (y + 273))), y });
  const { model, summary } = await fit(
    times(36, (i) => reading(5 * i - 50)),
    { ...quick, tolerance: 1e-9 },
  );
  expect([summary.stop, summary.notes.join()]).toEqual(['tolerance-not-met', expect.stringContaining('inverted')]);
  expect(model.evaluate(times(700, (i) => reading(i / 4 - 50))).maxError.y).toBeLessThan(0.01);
});

test('a relative tolerance holds in every decade, and --hidden limits the size', async () => {
  const f = (x) => Math.exp(9 * x + Math.sin(4 * x));
  const { model, summary } = await fit(curve(30, f), { ...quick, tolerance: 0.01, relative: true });
  const shares = curve(500, f).map(({ x, y }) => Math.abs(model.predict({ x }).y / y - 1));
  expect([summary.stop, Math.max(...shares) < 0.01]).toEqual(['tolerance-met', true]);
  const narrow = await fit(curve(30, wave), { ...quick, tolerance: 0.001, hidden: 1 });
  expect([narrow.summary.stop, narrow.summary.stopReason]).toEqual([
    'tolerance-not-met',
    expect.stringContaining('--hidden 1'),
  ]);
});

test('--goal worst lowers the worst error of a given size, and prune keeps that goal', async () => {
  const f = (x) => Math.abs(x - 0.3) ** 1.5 + Math.sin(6 * x);
  const [rows, options] = [curve(100, f), { ...quick, hidden: 3 }];
  const [average, worst] = [await fit(rows, options), await fit(rows, { ...options, goal: 'worst' })];
  expect(worstOf(worst.model, f)).toBeLessThan(0.8 * worstOf(average.model, f));
  const { summary, model } = await prune(worst.model, rows, { keep: 0.8, threads: 1 });
  // A minimax fit's errors are level, and a least-squares fit's are not.
  expect(summary.training.maxError.y).toBeLessThan(1.6 * summary.training.rmse.y);
  expect(model.data.provenance.options.goal).toBe('worst');
});

test.each([
  ['kernel', (a, b) => Math.sin(4 * a) * Math.exp(-3 * b * b)],
  ['polynomial', (a, b) => a * a - 2 * b + 1],
])('prune takes units from a default model of %s units', async (kind, f) => {
  const rows = times(49, (i) => [(i % 7) / 6, Math.floor(i / 7) / 6]).map(([a, b]) => ({ a, b, y: f(a, b) }));
  const { model, summary } = await fit(rows, quick);
  expect(summary.networks.join()).toContain(kind);
  const pruned = await prune(model, rows, { threads: 1, ...(kind === 'kernel' && { keep: 0.8 }) });
  expect(pruned.summary.weights).toBeLessThan(summary.weights);
  const fresh = times(200, (i) => [(0.618 * i) % 1, i / 200]).map(([a, b]) => ({ a, b, y: f(a, b) }));
  expect((await loadModel(JSON.stringify(pruned.model))).evaluate(fresh).maxError.y).toBeLessThan(0.01);
});
