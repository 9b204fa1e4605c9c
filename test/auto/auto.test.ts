import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { fit } from '../../src/node/main.ts';
import { times } from '../support/cli.ts';

const one = { threads: 1 };
const quick = { ...one, effort: 'quick' };

function curve(count, f, noise = 0, seed = 1) {
  const random = new Random(seed);
  return times(count, (i) => {
    const x = i < 2 ? 2 * i - 1 : random.uniform(-1, 1);
    return { x, y: f(x) + noise * random.normal() };
  });
}
const between = (f) => times(1001, (i) => ({ x: i / 500 - 1, y: f(i / 500 - 1) }));

test.each([0, 1])('a target that a small network represents is fitted exactly from seed %d', async (seed) => {
  const f = (x) => Math.tanh(9 * x - 4) - 2 * Math.tanh(20 * x + 7) + Math.tanh(x);
  const { model, summary } = await fit(curve(150, f), { ...one, hidden: 3, seed });
  expect(summary.stop).toBe('exact');
  expect(model.evaluate(between(f)).maxError.y).toBeLessThan(1e-9);
});

test('clean data gets many digits and noisy data is not overfitted, with no hint of which is which', async () => {
  const f = (x) => Math.sin(5 * x);
  const [clean, noisy] = [await fit(curve(120, f), one), await fit(curve(120, f, 0.2), one)];
  expect(clean.model.evaluate(between(f)).rmse.y).toBeLessThan(1e-5);
  expect(noisy.model.evaluate(between(f)).rmse.y).toBeLessThan(0.1);
  expect(noisy.summary.heldOut.rmse.y).toBeGreaterThan(0.16);
  expect(noisy.summary.heldOut.rmse.y).toBeLessThan(noisy.summary.linear.rmse.y / 2);
});

test.each([0, 1, 2])('the curve stays tame between the rows of a kink, from seed %d', async (seed) => {
  const f = (x) => Math.abs(x - 0.2);
  const { model } = await fit(curve(100, f, 0, seed), { ...one, seed });
  expect(model.evaluate(between(f)).maxError.y).toBeLessThan(0.06);
});

test('nine rows have a held-out error, and of three the summary says that they have none', async () => {
  expect((await fit(curve(9, Math.exp), quick)).summary.heldOut.rmse.y).toBeLessThan(0.01);
  const { summary } = await fit(curve(3, Math.exp), quick);
  expect(summary.heldOut).toBeUndefined();
  expect(summary.notes.join()).toMatch(/no held-out error/);
});

test('a model is the same at any thread count', async () => {
  const rows = curve(200, (x) => Math.sin(5 * x), 0.3);
  const [alone, together] = [await fit(rows, quick), await fit(rows, { ...quick, threads: 3 })];
  expect(JSON.stringify(together.model)).toBe(JSON.stringify(alone.model));
});

test('a weight of 2 is a repeated row, and a weight of 0 an absent one', async () => {
  const rows = curve(60, Math.exp, 0.1).map((row, i) => ({ ...row, count: i % 3 }));
  const repeated = rows.flatMap(({ x, y, count }) => times(count, () => ({ x, y })));
  const options = { ...quick, hidden: 2, target: 'y' };
  const [weighted, plain] = [await fit(rows, { ...options, weight: 'count' }), await fit(repeated, options)];
  expect(weighted.model.data.members).toEqual(plain.model.data.members);
});

test('the worst-case goal lowers the largest error', async () => {
  const rows = between((x) => Math.exp(3 * x) + Math.sin(7 * x)).filter((_, i) => i % 4 === 0);
  const worstOf = async (goal) => (await fit(rows, { ...one, hidden: 4, goal })).summary.training.maxError.y;
  expect(await worstOf('worst')).toBeLessThan(0.6 * (await worstOf('average')));
});

test('the robust goal lists exactly the spoilt rows, however wrong they are', async () => {
  const f = (x) => Math.sin(3 * x);
  const rows = curve(150, f, 0.02).map((row, i) => (i % 5 === 4 ? { ...row, y: i % 2 ? -9999 : row.y + 3 } : row));
  const { model, summary } = await fit(rows, { ...one, goal: 'robust' });
  expect(summary.discounted).toEqual(times(30, (i) => `row ${5 * i + 5}`));
  expect(model.evaluate(between(f)).rmse.y).toBeLessThan(0.015);
});

test('relative errors are small where the target is', async () => {
  const rows = curve(150, (x) => 0.01 + x ** 2 + x ** 8);
  const worstShare = ({ model }) => Math.max(...rows.map((row) => Math.abs(model.predict(row).y / row.y - 1)));
  const [relative, absolute] = [
    await fit(rows, { ...one, hidden: 2, relative: true }),
    await fit(rows, { ...one, hidden: 2 }),
  ];
  expect(relative.summary.training.maxError.y).toBeCloseTo(worstShare(relative), 9);
  expect(worstShare(relative)).toBeLessThan(worstShare(absolute));
});

test.each([undefined, [10, 10]])('two spirals are not taken for noise, with hidden layers of %j', async (hidden) => {
  const spirals = (offset) =>
    times(192, (i) => {
      const [step, side] = [Math.floor(i / 2) + offset, i % 2 ? -1 : 1];
      const [radius, angle] = [(side * 6.5 * (104 - step)) / 104, (step * Math.PI) / 16];
      return { u: radius * Math.sin(angle), v: radius * Math.cos(angle), arm: side > 0 ? 'a' : 'b' };
    });
  const { model, summary } = await fit(spirals(0), { hidden });
  expect(summary.training.errorRate).toBe(0);

  expect(model.evaluate(spirals(0.5)).errorRate).toBeLessThan(0.15);
});
