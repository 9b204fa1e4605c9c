import { expect, test } from 'vitest';
import { behindKnots, placeKnots, throughKnots } from '../../src/auto/candidates/knots.ts';
import { datasetOf } from '../../src/data/dataset.ts';
import { neighbourTree } from '../../src/data/neighbours.ts';
import { multiply, transpose } from '../../src/linalg/matrix.ts';
import { SubsetRegression } from '../../src/linalg/subset.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { times } from '../support/cli.ts';
import { allOutputs, gap, problemFor } from '../support/reference.ts';

test('subset regression adds and drops columns as least squares would', () => {
  // The target is 2a + b, where a and b overlap in one row.
  const columns = { rows: 3, columns: 3, data: Float64Array.of(1, 0, 2, 1, 1, 3, 0, 1, 1) };
  const regression = new SubsetRegression(multiply(transpose(columns), columns), 1);
  expect([regression.effect(0), regression.pairEffect(0, 1)]).toEqual([12.5, 14]);
  for (const column of [0, 1]) regression.toggle(column);
  expect(
    gap([regression.coefficient(0, 0), regression.coefficient(1, 0), regression.effect(1)], [2, 1, 1.5]),
  ).toBeLessThan(1e-14);
  regression.toggle(1);
  expect(regression.coefficient(0, 0)).toBeCloseTo(2.5, 13);
});

test('a member behind its knots computes what it was trained to', () => {
  const { data } = problemFor(denseNetwork([3, 1]), 50, 0);
  const knots = placeKnots(data, 4);
  const member = problemFor(denseNetwork([knots.length, 5, 1], 'relu'), 1, 1);
  const joined = behindKnots(member, knots, 3);
  const expected = allOutputs(member.network, member.weights, throughKnots(data, knots));
  expect(gap(allOutputs(joined.network, joined.weights, data), expected)).toBeLessThan(1e-5);
});

test('the tree spans the gap between two clusters', () => {
  const data = datasetOf(
    [
      [0, 0],
      [9, 0],
      [1, 0],
      [10, 0],
    ],
    [[0], [1], [0], [1]],
  );
  const edges = neighbourTree(data);
  expect(times(3, (i) => [...edges.subarray(2 * i, 2 * i + 2)].sort().join()).sort()).toEqual(['0,2', '1,2', '1,3']);
});
