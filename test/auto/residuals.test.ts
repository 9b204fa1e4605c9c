import { expect, test } from 'vitest';
import { hasPattern } from '../../src/auto/residuals.ts';
import { Random } from '../../src/core/random.ts';
import { datasetOf } from '../../src/data/dataset.ts';
import { times } from '../support/cli.ts';

/** Of twenty tables of 400 rows and four inputs, those in which a pattern is found. */
const found = (errorAt) =>
  times(20, (seed) => {
    const random = new Random(seed);
    const x = times(400, () => times(4, () => random.uniform(-1, 1)));
    const data = datasetOf(
      x,
      x.map((row) => [errorAt(row, random)]),
    );
    return hasPattern(data, data.y);
  }).filter(Boolean).length;

test('noise shows no pattern, even with heavy tails or a size that varies', () => {
  expect(found((_, random) => random.normal())).toBeLessThan(2);
  expect(found(([a], random) => Math.exp(2 * a) * random.normal() ** 3)).toBeLessThan(2);
});

test('a ripple along one input is found under noise, and so is a product that no one input shows', () => {
  expect(found(([a], random) => Math.sin(40 * a) + random.normal())).toBeGreaterThan(18);
  expect(found(([a, b], random) => 3 * a * b + random.normal())).toBeGreaterThan(18);
});
