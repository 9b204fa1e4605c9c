import { expect, test } from 'vitest';
import { fit } from '../../src/node/main.ts';
import { SlopeProcess } from '../../src/training/slopes/process.ts';
import { QUICK, randomRows } from '../support/polynomials.ts';

test.each(['gaussian', 'matern'])('the gradient of the evidence with slopes is exact for %s units', (profile) => {
  const seen = {
    points: [Float64Array.of(0, 0.7, -1.1), Float64Array.of(0.3, -0.5, 1)],
    starts: Int32Array.of(0, 3, 5, 8),
    along: Int32Array.of(-1, 0, 1, -1, 1, -1, 0, 1),
    values: Float64Array.of(0.5, 1, -0.3, -1, 0.2, 0.4, 2, 0.1),
  };
  const at = (h0 = 0, h1 = 0, h2 = 0) =>
    new SlopeProcess(
      { profile, steepness: [0.8 * Math.exp(h0), 1.3], shares: [0.6, 0.4 + h1] },
      seen,
      seen.values.map((_, k) => 0.01 + (k === 4 ? h2 : 0)),
    );
  const { bySteepness, byShare, byNoise } = at().gradients();
  const numeric = [0, 1, 2].map(
    (k) => (at(...[0, 0, 0].with(k, 1e-6)).value - at(...[0, 0, 0].with(k, -1e-6)).value) / 2e-6,
  );
  expect([bySteepness[0], byShare[1], byNoise[4]]).toEqual(numeric.map((own) => expect.closeTo(own, 5)));
});

const truth = (a, t) => 100 * Math.sin(3 * a) * Math.cos(t / 20);
const rowsOf = (count, seed) =>
  randomRows(
    count,
    (random) => {
      const [a, t] = [random.uniform(0, 2), random.uniform(0, 60)];
      return {
        a,
        't (m/s)': t,
        y: truth(a, t),
        'dy/da': 300 * Math.cos(3 * a) * Math.cos(t / 20),
        'dy/dt (m/s)': random.uniform() < 0.25 ? null : -5 * Math.sin(3 * a) * Math.sin(t / 20),
      };
    },
    seed,
  );

test('slopes with gaps are neither inputs nor targets, cut the error, and are those of the model', async () => {
  const [rows, fresh] = [rowsOf(14, 1), rowsOf(200, 2)];
  const [without, { model, summary }] = [await fit(rows, { ...QUICK, ignore: 'd*/d*' }), await fit(rows, QUICK)];
  expect(summary).toMatchObject({ inputs: ['a', 't (m/s)'], targets: ['y'] });
  expect(model.evaluate(fresh).rmse.y).toBeLessThan(without.model.evaluate(fresh).rmse.y / 3);
  expect(model.jacobian(rows[0]).y.a / rows[0]['dy/da']).toBeCloseTo(1, 2);
});

test('slopes go through logarithms, for one of two targets, on too few rows to hold any out', async () => {
  const rows = [1, 30, 1000].map((x) => ({ x, other: x, y: x / (20 + x), 'dy/dx': 20 / (20 + x) ** 2 }));
  const { model } = await fit(rows, { ...QUICK, target: 'other,y', log: 'x,y' });
  for (const row of rows) expect(model.jacobian(row).y.x / row['dy/dx']).toBeCloseTo(1, 1);
});

test('the slope of one input in another is an input, and a method that cannot use slopes says so', async () => {
  const rows = [1, 2, 3].map((t) => ({ t, x: t * t, 'dx/dt': 2 * t, y: t }));
  expect((await fit(rows, QUICK)).summary.inputs).toContain('dx/dt');
  await expect(fit(rowsOf(6), { method: 'gdc' })).rejects.toThrow('--method gdc cannot use the slopes in "dy/da"');
});

test('the large weights of a smooth sum of curves do not spoil the units that stand for slopes', async () => {
  const rowsAt = (count, seed) =>
    randomRows(
      count,
      (random) => {
        const [a, b] = [random.uniform(-2, 2), random.uniform(-1, 1)];
        return {
          a,
          b,
          y: a ** 6 / 3 - 2 * a ** 4 + a * b + 4 * b ** 4,
          'dy/da': 2 * a ** 5 - 8 * a ** 3 + b,
          'dy/db': a + 16 * b ** 3,
        };
      },
      seed,
    );
  const { summary } = await fit(rowsAt(16, 1), QUICK);
  expect(summary.training.rmse.y).toBeLessThan(0.01);
});
