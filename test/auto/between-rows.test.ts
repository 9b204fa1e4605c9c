import { expect, test } from 'vitest';
import { summaryLines } from '../../src/cli/summary.ts';
import { Random } from '../../src/core/random.ts';
import { fit, loadModel } from '../../src/node/main.ts';
import { times } from '../support/cli.ts';
import { gridOf, levels, scattered, withTarget } from '../support/designs.ts';

const quick = { threads: 1, effort: 'quick' };
const knee = ({ a, b }) => Math.sqrt(0.002 + (a - 0.43) ** 2) * (1 + b);
const wave = ({ a, b = 0, t = 0 }) => Math.sin(4 * a + 2 * t) * Math.exp(-b);
const textOf = ({ summary }) => summaryLines(summary).join('\n');

async function expectHonest({ model, summary }, rows) {
  const saved = await loadModel(JSON.stringify(model));
  expect(summary.heldOut.rmse.y).toBeGreaterThan(saved.evaluate(rows).rmse.y / 2);
  const covered = saved
    .predict(rows, { interval: 0.95 })
    .filter(({ y_low, y_high }, at) => y_low <= rows[at].y && rows[at].y <= y_high);
  expect(covered.length / rows.length).toBeGreaterThan(0.85);
}

test.each([1, 2, 3])('noisy scattered rows give a true error and intervals that cover, from seed %d', async (seed) => {
  const fitted = await fit(withTarget(scattered(90, 'ab', seed), wave, 0.05, seed + 10), quick);
  await expectHonest(fitted, withTarget(scattered(500, 'ab', 9), wave, 0.05));
  expect(fitted.summary.heldOut.rmse.y).toBeLessThan(0.075);
});

test('a grid that misses a knee reports the error between its levels, beside that on them', async () => {
  const fitted = await fit(withTarget(gridOf({ a: levels(7), b: levels(9) }), knee), quick);
  await expectHonest(fitted, withTarget(scattered(500, 'ab'), knee));
  expect(fitted.summary.known.rmse.y).toBeLessThan(fitted.summary.heldOut.rmse.y / 10);
  expect(textOf(fitted)).toMatch(/at new settings\nKnown: .*whole levels of "a", "b"/s);
  expect(textOf(fitted)).not.toMatch(/exact|noise|ten-millionth/);
});

test('set-points with noisy readings are not fitted as a staircase', async () => {
  const random = new Random(1);
  const reading = (y) => 2 + 0.04 * y + 1e-4 * y * y;
  const rows = times(48, (row) => 20 * (row % 6)).map((y) => ({ a: reading(y) + 0.003 * random.normal(), y }));
  const { model } = await fit(rows, quick);
  expect(model.evaluate(levels(101, 0, 100).map((y) => ({ a: reading(y), y }))).maxError.y).toBeLessThan(0.2);
});

test('runs in long form are judged on new runs', async () => {
  const runs = (count, seed) =>
    withTarget(
      scattered(count, 'ab', seed).flatMap((run) => levels(10).map((t) => ({ ...run, t }))),
      wave,
    );
  await expectHonest(await fit(runs(12, 1), quick), runs(50, 2));
});

test('three levels get a smooth model, a note, and intervals that widen between them', async () => {
  const bowl = ({ a, b }) => (a - 0.3) ** 2 + Math.exp(b) + a * b;
  const fitted = await fit(withTarget(gridOf({ a: levels(3), b: levels(3), c: levels(3) }), bowl), quick);
  await expectHonest(fitted, withTarget(scattered(300, 'abc'), bowl));
  expect(fitted.model.evaluate(withTarget(scattered(300, 'abc'), bowl)).rmse.y).toBeLessThan(0.05);
  expect(textOf(fitted)).toContain('cannot show the error between the levels');
  const [on, between] = [0.5, 0.25].map((b) => fitted.model.predict({ a: b, b, c: b }, { interval: 0.95 }));
  expect(between.y_high - between.y_low).toBeGreaterThan(3 * (on.y_high - on.y_low));
});

test('labels that only their visit predicts are no better than the baseline', async () => {
  const random = new Random(5);
  const rows = scattered(40, 'abc').flatMap(({ a, b, c }) => {
    const y = random.uniform() < 0.5 ? 'ill' : 'well';
    return times(6, () => ({ a: a + 1e-3 * random.normal(), b, c: c + 1e-3 * random.normal(), y }));
  });
  const fitted = await fit(rows, quick);
  expect(fitted.summary.heldOut.errorRate).toBeGreaterThan(0.3);
  expect(Object.keys(fitted.summary.recall).sort()).toEqual(['ill', 'well']);
});

test('tuning does not make a pattern of pure noise', async () => {
  const fits = [];
  for (const seed of [1, 2, 3, 4, 5, 6, 7, 8])
    fits.push(
      await fit(
        withTarget(scattered(30, 'abcde', seed), () => 0, 1, seed + 10),
        quick,
      ),
    );
  expect(fits.filter((fitted) => textOf(fitted).includes('no better than the mean')).length).toBeGreaterThan(6);
});

test('with a date among the inputs, the error on the latest rows is given too', async () => {
  const random = new Random(3);
  let y = 0;
  const rows = times(150, (day) => {
    y += random.normal();
    return { day: new Date(Date.UTC(2024, 0, 1 + day)).toISOString().slice(0, 10), y };
  });
  const { summary } = await fit(rows, quick);
  expect(summary.latest.rmse.y).toBeGreaterThan(2 * summary.heldOut.rmse.y);
});

test.each([{ y: 40 }, { a: 1e12 }, { b: -999 }])(
  'one cell of %j is named, and harms neither the fit nor the range',
  async (cell) => {
    const rows = withTarget(scattered(120, 'ab'), wave, 0.02);
    const fitted = await fit(rows.with(30, { ...rows[30], ...cell }), quick);
    expect(fitted.summary.notes.join()).toContain('row 31');
    expect(fitted.model.evaluate(withTarget(scattered(300, 'ab', 2), wave)).rmse.y).toBeLessThan(0.015);
    for (const { min, max } of fitted.model.data.encoding.inputs) expect(max - min).toBeLessThan(1);
  },
);

test('a true spike is kept, and --goal worst keeps even an outlying cell', async () => {
  const spike = withTarget(gridOf({ a: levels(101) }), ({ a }) => a + 30 / (1 + ((a - 0.4) / 0.006) ** 2));
  expect((await fit(spike, quick)).summary.discounted).toBeUndefined();
  const outlying = withTarget(scattered(40, 'a'), wave, 0.02).with(9, { a: 0.5, y: 40 });
  expect((await fit(outlying, { ...quick, goal: 'worst' })).summary.discounted).toBeUndefined();
});

test('a robust fit says which figures leave rows out, and gives the one over all rows', async () => {
  const rows = withTarget(scattered(80, 'a'), wave, 0.02).map((row, at) => (at % 10 ? row : { ...row, y: row.y + 2 }));
  expect(textOf(await fit(rows, { ...quick, goal: 'robust' }))).toMatch(
    /Training: .*RMSE 0\.0.*without the discounted rows\)\nAll rows: .*RMSE 0\.6.*\nHeld out: .*without the discounted/,
  );
});

test('two separate ranges of an input are curves, and not two levels', async () => {
  const rows = scattered(40, 'a').map(({ a }) => ({ a: a < 0.5 ? a : a + 1.5 }));
  const { model } = await fit(withTarget(rows, wave), quick);
  expect(model.evaluate(withTarget([{ a: 0.27 }, { a: 2.31 }], wave)).maxError.y).toBeLessThan(1e-4);
});
