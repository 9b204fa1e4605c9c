// Models with kernel units, polynomials, mixes and transforms.
import { expect, test } from 'vitest';
import { loadModel, Model } from '../../src/api/model.ts';
import { times } from '../support/cli.ts';
import { blendedModel, plainForward } from '../support/models.ts';
import { differences, gap } from '../support/reference.ts';

const METALS = ['brass', 'iron', 'tin'];
const rows = times(37, (i) => ({ load: 2.7 * i, metal: METALS[i % 3], size: 1.2 ** i, fixed: 7 }));

function plainPrediction({ members }, { load, metal, size }) {
  const x = [
    (Math.sqrt((load + 20) / 50) - 1) / 0.4,
    0,
    ...METALS.map((own) => +(own === metal)),
    Math.log(size / 30) / 2,
  ];
  const [y, z] = [0, 1].map((j) => members.reduce((all, member) => all + plainForward(member, x)[j] / 3, 0));
  return [Math.max(0, -1 + 5 * (1 + 0.1 * y) ** (1 / -0.3)), Math.min(-3, -4 * Math.exp(0.5 * z))];
}

test.each(['gaussian', 'matern', 'exponential'])(
  '%s units predict as plain arithmetic does, once saved',
  async (profile) => {
    const data = blendedModel(profile);
    const model = await loadModel(JSON.stringify(new Model(data)));
    const batch = model.predict(rows);
    expect(
      gap(
        batch.flatMap(Object.values),
        rows.flatMap((row) => plainPrediction(data, row)),
      ),
    ).toBeLessThan(1e-13);
    expect(rows.map((row) => model.predict(row))).toEqual(batch);

    for (const row of rows.slice(1, 30)) {
      const slopes = differences(([load, size]) => plainPrediction(data, { ...row, load, size }), [row.load, row.size]);
      const { y, z } = model.jacobian(row);
      expect(gap([y.load, z.load, y.size, z.size], slopes.flat())).toBeLessThan(1e-6);
    }
  },
);

test("a value outside a transform's domain is flagged, and gives a finite prediction and slope", () => {
  const model = new Model(blendedModel());
  for (const change of [{ size: 0 }, { size: -5 }, { load: -1e9 }, { size: 1e300 }]) {
    const { y, z, out_of_range } = model.predict({ ...rows[3], ...change }, { flagRange: true });
    const slopes = Object.values(model.jacobian({ ...rows[3], ...change })).flatMap(Object.values);
    expect([y, z, ...slopes].every(Number.isFinite)).toBe(true);
    expect([out_of_range, y >= 0, z <= -3]).toEqual([1, true, true]);
  }
});

test.each([
  [(json) => json.members[1].network.basis.terms[0].push(6), /polynomial reads an input/],
  [(json) => json.members[0].mix.pop(), /sizes do not match/],
  [(json) => json.members[0].network.basis.units++, /weights do not match/],
  [(json) => Object.assign(json.encoding.inputs[2].transform, { origin: 5 }), /does not cover the trained range/],
])('a damaged file is refused', async (damage, message) => {
  const json = JSON.parse(JSON.stringify(new Model(blendedModel())));
  damage(json);
  await expect(loadModel(json)).rejects.toThrow(message);
});
