import { expect, test } from 'vitest';
import { rawJacobian } from '../../src/analysis/jacobian.ts';
import { rankInputs } from '../../src/analysis/sensitivity.ts';
import { Random } from '../../src/core/random.ts';
import { predictColumns } from '../../src/engine/predict/columns.ts';
import { Tape } from '../../src/engine/predict/tape.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { stagesOf } from '../../src/network/stages.ts';
import { times } from '../support/cli.ts';
import { classify, mixedModel, plainForward, plainModel, randomMember, regress } from '../support/models.ts';
import { differences, gap, normals, numericalGradient } from '../support/reference.ts';

function expectDifferences(model, raw, numbers) {
  const predict = predictColumns(model);
  const expected = differences(
    (row) =>
      predict(
        row.map((value) => [value]),
        1,
      ),
    raw,
  );
  const slopes = rawJacobian(model)(raw);
  for (const input of numbers)
    expect(
      gap(
        slopes.map((own) => own[input]),
        expected[input],
      ),
    ).toBeLessThan(1e-6);
}

test('derivatives are in raw units, through scaling, averaging and the softmax', () => {
  for (const output of [regress('y', 'z'), classify('a', 'b', 'c')])
    for (const size of [12, -3]) expectDifferences(mixedModel(output), [30, 1, size, 7], [0, 2, 3]);
});

test('derivatives pass through convolution and pooling', () => {
  const layers = [
    { kind: 'convolution', maps: 3, size: 3, padding: 1, activation: 'silu' },
    { kind: 'max-pool', size: 2 },
    { kind: 'average-pool', size: 2, activation: 'tanh' },
    { kind: 'dense', units: 2, activation: 'linear' },
  ];
  const model = plainModel([randomMember({ input: { height: 5, width: 4, channels: 2 }, layers })], regress('y', 'z'));
  expectDifferences(model, [...normals(new Random(1), 40)], times(40, Number));
});

test('derivatives with respect to weights follow the order of the weights', () => {
  const { network, weights } = randomMember(denseNetwork([2, 4, 3, 2]));
  const tape = new Tape(stagesOf({ network, weights }), 2);
  tape.forward([0.3, -1]);
  tape.backward(1);
  const expected = numericalGradient((moved) => plainForward({ network, weights: moved }, [0.3, -1])[1], weights);
  expect(gap(tape.weightSlopes(weights.slice()), expected)).toBeLessThan(1e-8);
});

test.each([3, 150])('among %i inputs, effects are standard deviations in the units of the target', (inputs) => {
  const weights = new Float64Array(inputs + 1);
  weights.set([1, 0, -2]);
  const random = new Random(2);
  const columns = times(inputs, () => normals(random, 3000));
  const [first, second, third] = rankInputs(
    plainModel([{ network: denseNetwork([inputs, 1]), weights }]),
    columns,
    3000,
  );
  expect([first.name, second.name, third.share]).toEqual(['x3', 'x1', 0]);
  expect(first.share).toBeCloseTo(0.8, 1);
  expect(gap([...first.effects, ...second.effects], [4, 2])).toBeLessThan(0.05);
});

test('a category is ranked like any other input', () => {
  const weights = Float64Array.of(0.01, 0, 1, 0, -1, 0, 0);
  const model = { ...mixedModel(regress('y')), members: [{ network: denseNetwork([6, 1]), weights }] };
  const columns = [(row) => row, (row) => row % 3, () => 5, () => 7].map((cell) => Float64Array.from(times(90, cell)));
  expect(rankInputs(model, columns, 90).map(({ name }) => name)).toEqual(['metal', 'load', 'size', 'fixed']);
});
