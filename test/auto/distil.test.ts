import { expect, test } from 'vitest';
import { policy } from '../../src/auto/policy.ts';
import { Random } from '../../src/core/random.ts';
import { fit, loadModel } from '../../src/node/main.ts';
import { times } from '../support/cli.ts';

const curve = (a, b, c) => Math.sin(3 * a) + a * b + Math.exp(c) / 2;

/** `tie` is how closely b follows a. */
function drawn(count, seed, tie, target) {
  const random = new Random(seed);
  return times(count, () => {
    const [a, own, c] = times(3, () => random.uniform(-1, 1));
    const b = tie * a + (1 - tie) * own;
    return { a, b, c, ...target(curve(a, b, c), random) };
  });
}

async function withoutDistilling(rows, options) {
  const { small } = policy.distil;
  policy.distil.small = Infinity;
  return fit(rows, options).finally(() => Object.assign(policy.distil, { small }));
}

test('a model of noisy rows sheds most of its weights, and agrees with its teacher even where there are no rows', async () => {
  const rows = drawn(350, 1, 0.7, (y, random) => ({ y: y + 0.2 * random.normal() }));
  const [student, teacher] = [await fit(rows, { threads: 1 }), await withoutDistilling(rows, { threads: 1 })];
  expect(student.summary.weights).toBeLessThan(teacher.summary.weights / 5);
  const saved = await loadModel(JSON.stringify(student.model));
  const fresh = drawn(2000, 2, 0.7, (y) => ({ y }));
  expect(saved.evaluate(fresh).rmse.y).toBeLessThan(1.05 * teacher.model.evaluate(fresh).rmse.y);
  const anywhere = drawn(2000, 3, 0, () => ({})).map((row) => ({ ...row, b: 0.85 * row.b }));
  const taught = teacher.model.predict(anywhere).map(({ y }, at) => ({ ...anywhere[at], y }));
  expect(saved.evaluate(taught).rmse.y).toBeLessThan(0.2 / 5);
});

test('each of two targets keeps its own scale, with one of them spanning decades', async () => {
  const both = (noise) => (y, random) => ({
    u: 50 - 9 * (y + noise * random.normal()),
    v: Math.exp(2 * (y + noise * random.normal())),
  });
  const [rows, options] = [drawn(200, 4, 0, both(0.1)), { threads: 1, target: ['u', 'v'] }];
  const [student, teacher] = [await fit(rows, options), await withoutDistilling(rows, options)];
  expect(student.summary.weights).toBeLessThan(teacher.summary.weights / 2);
  const [after, before] = [student, teacher].map(({ model }) => model.evaluate(drawn(2000, 5, 0, both(0))).rmse);
  for (const name of options.target) expect(after[name]).toBeLessThan(1.1 * before[name]);
});
