import { expect, test } from 'vitest';
import { fit, loadModel, optimize, prune } from '../../src/node/main.ts';
import { QUICK, randomRows } from '../support/polynomials.ts';

const rowsOf = (count, seed) =>
  randomRows(
    count,
    (random) => {
      const [a, b] = [random.uniform(-1, 1), random.uniform(-1, 1)];
      return { a, b, hot: a + b > 0 ? 'Yes' : 'No', far: a * a + b * b > 0.6, never: 'no' };
    },
    seed,
  );
const target = 'hot,far,never';

test('several yes/no targets give a label and a probability each, and an error rate each', async () => {
  const { model: fitted, summary } = await fit(rowsOf(60, 1), { ...QUICK, target });
  const model = await loadModel(JSON.stringify(fitted));
  expect(summary).toMatchObject({
    task: 'classify',
    noBetter: [],
    discounted: undefined,
    heldOut: { errorRates: { never: 0 } },
  });
  const fresh = rowsOf(300, 2);
  const { errorRate, errorRates } = model.evaluate(fresh);
  expect(errorRates.hot).toBe(model.predict(fresh).filter(({ hot }, row) => hot !== fresh[row].hot).length / 300);
  expect(errorRate).toBeCloseTo((errorRates.hot + errorRates.far) / 3, 12);
  expect(Math.max(errorRates.hot, errorRates.far)).toBeLessThan(0.15);
  const { model: smaller } = await prune(model, rowsOf(60, 1), { threads: 1 });
  expect(smaller.evaluate(fresh).errorRate).toBeLessThan(errorRate + 0.03);
  expect(model.predict({ a: 0.8, b: 0.8 })).toEqual({ hot: 'Yes', far: 'true', never: 'no' });
  const shares = model.predict(fresh, { probabilities: true }).flatMap((row) => [row.p_hot, row.p_far, row.p_never]);
  expect(shares.every((share) => share >= 0 && share <= 1)).toBe(true);
  expect((await optimize(model, { maximize: 'p_hot', require: 'far<=0.2' })).outputs.hot).toBeGreaterThan(0.8);
  expect(() => model.predict(fresh, { interval: 0.9 })).toThrow('no intervals');
});

test('zeros and ones are labels with --task classify, and a third value is refused', async () => {
  const rows = Array.from({ length: 15 }, (_, i) => ({
    x: i / 7,
    p: Number(i > 4),
    q: Number(i > 9),
    r: `kind ${i % 3}`,
  }));
  const { model } = await fit(rows, { ...QUICK, target: 'p,q', ignore: 'r', task: 'classify' });
  expect(model.predict({ x: 0 })).toEqual({ p: '0', q: '0' });
  await expect(fit(rows, { target: 'p,r' })).rejects.toThrow(/two values in each.*"r" has "kind 0"/);
  await expect(fit(rowsOf(9), { target, tolerance: 0.1 })).rejects.toThrow('--tolerance does not apply');
});
