import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indices, pick } from '../../src/core/arrays.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { nrae } from '../../src/criteria/nrae.ts';
import { subset } from '../../src/data/dataset.ts';
import { DenseEngine } from '../../src/engine/f64/engine.ts';
import { NetworkObjective } from '../../src/engine/f64/objective.ts';
import { submatrix } from '../../src/linalg/matrix.ts';
import { denseNetwork } from '../../src/network/network.ts';
import {
  allOutputs,
  denseProblems,
  differences,
  gap,
  normals,
  numericalGradient,
  problemFor,
  rowOf,
} from '../support/reference.ts';

const SMOOTH = ['tanh', 'scaled-tanh', 'sigmoid', 'silu', 'linear'];
const total = (values) => values.reduce((a, b) => a + b, 0);
const plainLosses = {
  squared: (y, t) => total(y.map((value, j) => (value - t[j]) ** 2)),
  'cross-entropy': (y, t) => Math.log(total(y.map(Math.exp))) - total(y.map((value, j) => value * t[j])),
};

function plainCriterion(name, lambda, data, outputs) {
  const rows = Array.from({ length: data.rows }, (_, row) =>
    plainLosses[name](outputs.slice(row * data.outputs, (row + 1) * data.outputs), rowOf(data.y, data.outputs, row)),
  );
  if (lambda === 0) return total(rows) / data.rows;
  return Math.log(total(rows.map((loss) => Math.exp(lambda * loss))) / data.rows) / lambda;
}

const objectiveOf = ({ network, data }, name = 'squared', lambda = 0) =>
  new NetworkObjective(new DenseEngine(network, data), nrae(losses[name], lambda));
const cases = Object.keys(plainLosses).flatMap((name) => [0, 0.05].map((lambda) => [name, lambda]));

test('outputs match the reference on any shape', () => {
  fc.assert(
    fc.property(denseProblems(undefined, 400, 21), ({ network, data, weights }) => {
      const outputs = new DenseEngine(network, data).outputs(weights);
      expect(gap(outputs, allOutputs(network, weights, data))).toBeLessThan(1e-13);
    }),
  );
});

test.each(cases)('the value and gradient of %s at λ = %d are right', (name, lambda) => {
  fc.assert(
    fc.property(denseProblems(undefined, 260, 6), (problem) => {
      const { network, data, weights } = problem;
      const objective = objectiveOf(problem, name, lambda);
      const expected = plainCriterion(name, lambda, data, allOutputs(network, weights, data));
      expect(gap([objective.value(weights)], [expected])).toBeLessThan(1e-10);
      const numerical = numericalGradient((w) => objective.value(w), weights, 1e-7);
      expect(gap(objective.gradient(weights), numerical)).toBeLessThan(1e-5);
    }),
  );
});

test.each(cases)('the curvature of %s at λ = %d is that of the linearised network', (name, lambda) => {
  fc.assert(
    fc.property(denseProblems(SMOOTH, 130, 5), (problem) => {
      const { network, data, weights, random } = problem;
      const [u, v] = [0, 1].map(() => normals(random, weights.length, 0.3));
      const outputs = allOutputs(network, weights, data);
      const along = (t) => weights.map((w, i) => w + t[0] * u[i] + t[1] * v[i]);
      const [du, dv] = differences((t) => allOutputs(network, along(t), data), [0, 0]);
      const moved = (t) => outputs.map((y, i) => y + t[0] * du[i] + t[1] * dv[i]);
      const linearised = (t) => plainCriterion(name, lambda, data, moved(t));
      const [[, mixed]] = differences((t) => numericalGradient(linearised, t, 1e-3), [0, 0], 1e-3);
      const product = objectiveOf(problem, name, lambda).curvature(weights).times(v);
      expect(gap([total(product.map((value, i) => value * u[i]))], [mixed], 0.1)).toBeLessThan(1e-4);
    }),
  );
});

test.each(cases)('the bend of %s at λ = %d is zero for a network that is linear in its weights', (name, lambda) => {
  const problem = problemFor(denseNetwork([4, 3]), 150, 1);
  const bend = objectiveOf(problem, name, lambda).bend(problem.weights, normals(problem.random, 15));
  expect(Math.max(...bend.map(Math.abs))).toBeLessThan(1e-10);
});

test('the bend is JᵀW times the second derivative of the outputs', () => {
  const problem = problemFor(denseNetwork([2, 4, 2]), 30, 1);
  const { network, data, weights, random } = problem;
  const step = normals(random, weights.length, 1e-3);
  const at = (t) =>
    allOutputs(
      network,
      weights.map((w, i) => w + t * step[i]),
      data,
    );
  const [before, here, after] = [-1, 0, 1].map(at);
  const expected = differences((w) => allOutputs(network, w, data), weights).map((column) =>
    total(column.map((slope, k) => (2 / data.rows) * slope * (before[k] - 2 * here[k] + after[k]))),
  );
  expect(gap(objectiveOf(problem).bend(weights, step), expected, 0)).toBeLessThan(1e-3);
});

test('row space holds the same curvature as the whole matrix', () => {
  const problem = problemFor(denseNetwork([30, 9, 2]), 11, 2);
  const repeated = Array.from({ length: 11 * 30 }, (_, row) => row % 11);
  const [few, many] = [problem, { ...problem, data: subset(problem.data, repeated) }].map(
    (own) => objectiveOf(own, 'squared', 0.1).curvature(problem.weights).whole().data,
  );
  expect(gap(few, many)).toBeLessThan(1e-12);
});

test.each([3, 60])('the curvature of some weights is that part of the whole, on %d rows', (rows) => {
  const problem = problemFor(denseNetwork([30, 12, 2]), rows, 7);
  const { weights } = problem;
  const free = indices(weights.length).filter((i) => i % 3 !== 1);
  const step = weights.map((_, i) => (i % 3 !== 1 ? 0.01 * Math.sin(i) : 0));
  const objective = objectiveOf(problem, 'squared', 0.1);
  const [whole, bend] = [objective.curvature(weights).whole(), objective.bend(weights, step)];
  expect(gap(objective.curvature(weights, free).whole().data, submatrix(whole, free, free).data)).toBeLessThan(1e-12);
  expect(gap(objective.bend(weights, step, free), pick(bend, free))).toBeLessThan(1e-9);
});

test('a curvature keeps its values after its engine has computed another', () => {
  const problem = problemFor(denseNetwork([2, 3, 2]), 40, 4);
  const objective = objectiveOf(problem, 'cross-entropy', 0.1);
  const first = objective.curvature(problem.weights);
  const expected = first.whole().data;
  const other = objective.curvature(problem.weights.map((weight) => weight + 0.5));
  expect(gap(other.whole().data, expected)).toBeGreaterThan(1e-3);
  expect(first.whole().data).toEqual(expected);
});

test('an engine that takes over the memory of one that overflowed gives what a new one does', () => {
  const [large, small] = [problemFor(denseNetwork([3, 9, 2]), 130, 5), problemFor(denseNetwork([2, 3, 1]), 37, 6)];
  const spent = objectiveOf(large);
  spent.curvature(large.weights.map(() => Number.NaN));
  const heir = new NetworkObjective(new DenseEngine(small.network, small.data, spent.engine), spent.criterion);
  expect(heir.curvature(small.weights).whole()).toEqual(objectiveOf(small).curvature(small.weights).whole());
  expect(heir.gradient(small.weights)).toEqual(objectiveOf(small).gradient(small.weights));
});

test('a weight of 2 is a repeated row, and a weight of 0 an absent one', () => {
  const problem = problemFor(denseNetwork([2, 3, 1]), 3, 3);
  const [weighted, listed] = [
    { ...problem.data, weights: Float64Array.of(2, 0, 1) },
    subset(problem.data, [0, 0, 2]),
  ].map((data) => objectiveOf({ ...problem, data }, 'squared', 2).gradient(problem.weights));
  expect(gap(weighted, listed)).toBeLessThan(1e-14);
});

test('a table too long to keep its forward pass gives the same gradient', () => {
  const problem = problemFor(denseNetwork([1, 60, 1]), 7, 4);
  const long = subset(
    problem.data,
    Array.from({ length: 7 * 15_000 }, (_, row) => row % 7),
  );
  const [short, repeated] = [problem.data, long].map((data) =>
    objectiveOf({ ...problem, data }).gradient(problem.weights),
  );
  expect(gap(repeated, short)).toBeLessThan(1e-11);
});
