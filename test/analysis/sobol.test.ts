import { expect, test } from 'vitest';
import { indices } from '../../src/core/arrays.ts';
import { Random } from '../../src/core/random.ts';
import { gapsToEnds } from '../../src/data/region.ts';
import { inspect } from '../../src/node/main.ts';
import { workspace } from '../support/cli.ts';
import { polynomialModel, randomRows } from '../support/polynomials.ts';

// With inputs even over ±1, the variances of a, 2b and 3ac are 1/3, 4/3 and 1.
const model = polynomialModel(
  { a: [-1, 1], b: [-1, 1], c: [-1, 1], kind: ['p', 'q'] },
  { y: { a: 1, b: 2, 'a c': 3, '': 1e6 }, z: { a: 3, p: 2 } },
);
const indicesOf = async (options) => (await inspect(model, undefined, { sobol: true, ...options })).sobol.indices;

test('gives the known indices, within the stated errors', async () => {
  const indices = await indicesOf();
  const known = {
    y: { a: [1 / 8, 1 / 2], b: [1 / 2, 1 / 2], c: [0, 3 / 8], kind: [0, 0] },
    z: { a: [3 / 4, 3 / 4], kind: [1 / 4, 1 / 4] },
  };
  for (const [target, byInput] of Object.entries(known))
    for (const [input, [first, total]] of Object.entries(byInput)) {
      const own = indices[target][input];
      expect(Math.max(own.firstError, own.totalError)).toBeLessThan(0.002);
      expect(Math.abs(own.first - first)).toBeLessThanOrEqual(5 * own.firstError + 1e-9);
      expect(Math.abs(own.total - total)).toBeLessThanOrEqual(5 * own.totalError + 1e-9);
    }
});

test('follows --fix and --range, which need --sobol', async () => {
  const { y } = await indicesOf({ fix: 'c=0', range: 'b=0:1' });
  expect(Object.keys(y)).toEqual(['a', 'b', 'kind']);
  expect(y.a.first).toBeCloseTo(0.5, 2);
  await expect(inspect(model, undefined, { fix: 'c=0' })).rejects.toThrow('only with --sobol');
});

test('warns of correlated inputs, and of no others', async () => {
  const warningsOn = async (link) => {
    const rows = randomRows(80, (random) => {
      const [a, b, c] = [0, 1, 2].map(() => random.uniform(-1, 1));
      return { a, b, c: link * a + (1 - link) * c, kind: 'p' };
    });
    return (await inspect(model, rows, { sobol: true })).sobol.warnings;
  };
  expect(await warningsOn(0)).toEqual([]);
  expect((await warningsOn(0.7)).join()).toMatch(/correlated in the rows: "a" with "c" \(0\.9\d?\)\./);
});

test('a sample is taken to stop short of its range by a gap if random, by half if a Latin hypercube, and not on a grid', () => {
  const random = new Random(1);
  const even = Float64Array.from(indices(30));
  expect([gapsToEnds(even.map(() => random.uniform()).sort(), 30), gapsToEnds(even, 30), gapsToEnds(even, 90)]).toEqual(
    [1, 0.5, 0],
  );
});

test('the command prints each index with its error', () => {
  const { stdout } = workspace({ 'm.json': JSON.stringify(model) }).tightfit('inspect m.json --sobol');
  expect(stdout).toMatch(/first-order 0\.(49|50)\d ± 0\.00\d, total 0\.(49|50)\d ± 0\.00\d: "b"/);
});
