import { describe, expect, test } from 'vitest';
import { DenseEngine, denseNetwork, losses, mean, NetworkObjective, nrae, rae } from '../../src/api/methods.ts';
import { allOutputs, differences, gap, numericalGradient, problemFor } from '../support/reference.ts';

const [rowLosses, even] = [Float64Array.of(0.5, 2, 1, 0.5), new Float64Array(4).fill(0.25)];
const valueAt = (criterion, lambda) => criterion(losses.squared, lambda).aggregate(rowLosses, even).value;
const problem = (rows = 7) => problemFor(denseNetwork([2, 3, 2]), rows, 1);
const objectiveOf = ({ network, data }, criterion) => new NetworkObjective(new DenseEngine(network, data), criterion);

test('NRAE runs from the minimum through the mean to the maximum', () => {
  expect([-1e20, 0, 1e20].map((lambda) => valueAt(nrae, lambda))).toEqual([0.5, 1, 2]);
  // The next term is λ times half the variance.
  expect(valueAt(nrae, 1e-12)).toBeCloseTo(1 + 0.1875e-12, 14);
  expect(valueAt(nrae, 1)).toBeCloseTo(Math.log((2 * Math.exp(0.5) + Math.exp(2) + Math.E) / 4), 14);
});

test('a cutoff takes shares away, and leaves the value as it is', () => {
  const { value, shares } = nrae(losses.squared, 1, -1.2).aggregate(rowLosses, even);
  expect(value).toBe(valueAt(nrae, 1));
  expect(gap(shares, [0, Math.E / (1 + Math.E), 1 / (1 + Math.E), 0])).toBeLessThan(1e-14);
});

test("RAE is the thesis's sum, shifted and scaled", () => {
  expect(valueAt(rae, 2)).toBeCloseTo(((2 * Math.E + Math.exp(4) + Math.exp(2)) / 4 - 1) / 2, 12);
  expect(valueAt(rae, 0)).toBe(1);
});

describe.each(Object.keys(losses))('on %s loss', (name) => {
  test.each([
    [nrae, 0],
    [nrae, 3],
    [nrae, -2],
    [rae, 0.7],
    [rae, -1],
    [rae, 400],
  ])('the gradient of %o at λ = %d is the slope of its value', (criterion, lambda) => {
    const { weights, ...given } = problem();
    const objective = objectiveOf(given, criterion(losses[name], lambda));
    expect(
      gap(
        objective.gradient(weights),
        numericalGradient((w) => objective.value(w), weights, 1e-6),
      ),
    ).toBeLessThan(1e-6);
  });

  test('value, gradient and curvature are finite at every λ', () => {
    const { weights, network, data } = problem();
    const engine = new DenseEngine(network, data);
    for (const criterion of [nrae, rae])
      for (const lambda of [-1e20, -5, 0, 1e-300, 1e-8, 1, 1e3, 1e10, 1e20]) {
        const objective = new NetworkObjective(engine, criterion(losses[name], lambda));
        const all = [
          objective.value(weights),
          ...objective.gradient(weights),
          ...objective.curvature(weights).whole().data,
        ];
        expect(all.every(Number.isFinite), `${criterion.name} at ${lambda}`).toBe(true);
      }
  });

  test.each([nrae, rae])('for a linear network, the curvature of %o is the Hessian', (criterion) => {
    const { weights, ...given } = problemFor(denseNetwork([2, 3]), 6, 2);
    const objective = objectiveOf(given, { ...criterion(losses[name], 0.8), smoothing: 0.3 });
    const hessian = differences((w) => objective.gradient(w), weights).flat();
    expect(gap(objective.curvature(weights).whole().data, hessian)).toBeLessThan(1e-7);
  });
});

test('eq. 8 is the Hessian at an exact fit, and not elsewhere', () => {
  const { weights, data, network } = problemFor(denseNetwork([2, 3, 3, 2], 'sigmoid', 'sigmoid'), 9, 3);
  const gapOn = (y) => {
    const objective = objectiveOf({ network, data: { ...data, y } }, { ...mean(losses['smooth-l1']), smoothing: 0.01 });
    return gap(objective.curvature(weights).whole().data, differences((w) => objective.gradient(w), weights).flat());
  };
  expect(gapOn(Float64Array.from(allOutputs(network, weights, data)))).toBeLessThan(1e-7);
  expect(gapOn(data.y)).toBeGreaterThan(1e-2);
});

test('Algorithm 5 gives the plain gradient for a fraction of the work', () => {
  const { weights, ...given } = problem(500);
  const [fast, plain] = [objectiveOf(given, nrae(losses.squared, 3000)), objectiveOf(given, mean(losses.squared))];
  const all = plain.losses(weights);
  const etas = all.map((loss) => Math.exp(3000 * (loss - Math.max(...all))));
  const total = etas.reduce((sum, eta) => sum + eta);
  const outputs = allOutputs(given.network, weights, given.data);
  const seeds = given.data.y.map((target, at) => (2 * (outputs[at] - target) * etas[at >> 1]) / total);
  const workOf = ({ engine }, run) => -engine.work + (run() && engine.work);
  fast.value(weights);
  expect(workOf(fast, () => fast.gradient(weights))).toBeLessThan(workOf(plain, () => plain.gradient(weights)) / 2);
  expect(gap(fast.gradient(weights), plain.engine.pullBack(weights, seeds))).toBeLessThan(1e-12);
});
