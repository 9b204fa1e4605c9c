import { expect, test } from 'vitest';
import { summaryLines } from '../../src/cli/summary.ts';
import { fit, loadModel } from '../../src/node/main.ts';
import { times } from '../support/cli.ts';
import { gridOf, levels, scattered, withTarget } from '../support/designs.ts';

const one = { threads: 1 };
const quick = { ...one, effort: 'quick' };
const widthAt = (model, row) => {
  const { y_low, y_high } = model.predict(row, { interval: 0.95 });
  return y_high - y_low;
};

test.each([undefined, 3])('four rows of XOR are fitted, with hidden units of %s', async (hidden) => {
  const rows = withTarget(gridOf({ a: [0, 1], b: [0, 1] }), ({ a, b }) => a ^ b);
  for (const seed of [0, 1]) {
    expect((await fit(rows, { ...quick, hidden, seed, task: 'classify' })).summary.training.errorRate).toBe(0);
    expect((await fit(rows, { ...quick, hidden, seed, task: 'regress' })).summary.training.maxError.y).toBeLessThan(
      0.1,
    );
  }
});

test.each([undefined, 5])('ten points of a sine give the sine, with hidden units of %s', async (hidden) => {
  const sine = (count) => withTarget(gridOf({ a: levels(count, 0, 6.3) }), ({ a }) => Math.sin(a));
  expect((await fit(sine(10), { ...quick, hidden })).model.evaluate(sine(200)).rmse.y).toBeLessThan(0.01);
});

const law = ({ a, b }) => (3 * a ** 2.5) / Math.sqrt(b);
const decades = (count, seed) =>
  withTarget(
    scattered(count, 'ab', seed).map(({ a, b }) => ({ a: 10 ** (3 * a - 2), b: 10 ** (2 * b) })),
    law,
  );

test('a power law is learnt over eight decades, and users see raw units everywhere', async () => {
  const { model: fitted, summary } = await fit(decades(40, 1), one);
  const model = await loadModel(JSON.stringify(fitted));
  expect(Object.values(summary.transforms).join()).toMatch(/log.*"a".*log.*"b".*log.*"y"/);
  for (const row of decades(100, 2)) expect(model.predict(row).y / row.y).toBeCloseTo(1, 4);
  const row = { a: 0.7, b: 12 };
  expect(model.jacobian(row).y.a / ((2.5 * law(row)) / row.a)).toBeCloseTo(1, 4);
  for (const a of [0, -5]) {
    const outside = model.predict({ a, b: 12 }, { interval: 0.95, flagRange: true });
    expect(outside.out_of_range).toBeTruthy();
    expect(Math.min(outside.y, outside.y_low, outside.y_high)).toBeGreaterThanOrEqual(0);
  }
});

test('transforms can be forced or refused, and a positive target stays so without one', async () => {
  const rows = withTarget(gridOf({ a: levels(20, 1, 5) }), ({ a }) => Math.exp(-3 * a));
  const plain = await fit(rows, { ...quick, transform: 'none' });
  expect(plain.summary.transforms).toEqual({});
  for (const a of levels(200, -2, 12))
    expect(plain.model.predict({ a }, { interval: 0.99 }).y_low).toBeGreaterThanOrEqual(0);
  expect((await fit(rows, { ...quick, log: 'a' })).summary.transforms.a).toMatch(/^log/);
  await expect(fit(rows.with(3, { a: 0, y: 1 }), { ...quick, log: 'a' })).rejects.toThrow(/"a", which is 0 at row 4/);
});

test('intervals are wide in a hole, which is flagged', async () => {
  const ring = scattered(160, 'ab').filter(({ a, b }) => Math.hypot(a - 0.5, b - 0.5) > 0.3);
  const { model } = await fit(
    withTarget(ring, ({ a, b }) => Math.sin(7 * a) * Math.cos(6 * b)),
    quick,
  );
  const [hole, around] = [{ a: 0.5, b: 0.5 }, ring[0]];
  expect(widthAt(model, hole)).toBeGreaterThan(3 * widthAt(model, around));
  expect([hole, around].map((row) => Boolean(model.predict(row, { flagRange: true }).out_of_range))).toEqual([
    true,
    false,
  ]);
});

test('kernel units take categories, gaps and weights', async () => {
  const f = ({ a, b, kind }) => Math.sin(5 * a + b) * { p: 1, q: -1, r: 2 }[kind];
  const table = (count, seed) =>
    withTarget(
      scattered(count, 'ab', seed).map((row, at) => ({ kind: 'pqr'[at % 3], ...row })),
      f,
    );
  const rows = table(90, 1).map((row, at) => ({ w: 1 + (at % 2), ...row, b: at % 30 ? row.b : null }));
  const { model, summary } = await fit(rows, { ...quick, weight: 'w' });
  expect(summary.networks.join()).toContain('kernel units');
  expect(model.evaluate(table(300, 2)).rmse.y).toBeLessThan(0.1);
});

test('sixty columns of a curve are fitted through a few components, and named by a pattern', async () => {
  const curves = (count, seed) =>
    scattered(count, 'ab', seed).map(({ a, b }) => ({
      ...Object.fromEntries(times(60, (at) => [`y${at}`, Math.exp((-(1 + a) * at) / 40) + b * Math.sin(at / 12)])),
      a,
      b,
    }));
  const { model, summary } = await fit(curves(30, 1), { ...quick, target: 'y*' });
  expect(summary.notes.join()).toMatch(/60 targets are fitted through \d principal components/);
  expect(summaryLines(summary).length).toBeLessThan(20);
  expect(Math.max(...Object.values(model.evaluate(curves(100, 2)).rmse))).toBeLessThan(1e-3);
});

test('a model that cannot be trained on is fitted anew, or refused in mini-batches', async () => {
  const rows = withTarget(scattered(30, 'ab'), ({ a, b }) => Math.exp(5 * a) * (1 + Math.sin(3 * b)));
  const lowered = rows.map((row) => ({ ...row, y: row.y - 20 }));
  for (const [options, obstacle] of [
    [{}, /layer, which is solved for/],
    [{ hidden: 2, log: 'y' }, /cannot take the new values of "y"/],
  ]) {
    const from = (await fit(rows, { ...quick, ...options })).model;
    const { summary } = await fit(lowered, { ...quick, from });
    expect(summary.notes.join()).toMatch(obstacle);
    expect(summary.training.rmse.y).toBeLessThan(1);
    await expect(fit(lowered, { ...one, from, epochs: 2 })).rejects.toThrow(/trains one ordinary network/);
  }
});

test('a line stays a line, and a quadratic a quadratic, whatever transforms the evidence finds', async () => {
  const line = await fit(
    withTarget(scattered(80, 'a'), ({ a }) => 2 * a + 1),
    quick,
  );
  expect([line.summary.networks, line.summary.transforms]).toEqual([['1-1'], {}]);
  const { summary } = await fit(
    withTarget(scattered(40, 'ab'), ({ a, b }) => 1 + a * b + 3 * a * a),
    quick,
  );
  expect([summary.stop, summary.transforms]).toEqual(['exact', {}]);
});
