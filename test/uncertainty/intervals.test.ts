import { expect, test } from 'vitest';
import { loadModel, Model } from '../../src/api/model.ts';
import { indices } from '../../src/core/arrays.ts';
import { Random } from '../../src/core/random.ts';
import { meanOutputs } from '../../src/engine/predict/predictor.ts';
import { Cholesky } from '../../src/linalg/cholesky.ts';
import { multiply, timesVector, transpose } from '../../src/linalg/matrix.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { fit } from '../../src/node/main.ts';
import { estimateUncertainty } from '../../src/uncertainty/estimate.ts';
import { times } from '../support/cli.ts';
import { mixedModel, modelData, numberInput, plainModel, randomMember, regress } from '../support/models.ts';

const random = new Random(5);
const uniform = (count, inputs) => times(count, () => times(inputs, () => random.uniform(-3, 3)));
const columnsOf = (rows) => rows[0].map((_, i) => Float64Array.from(rows, (row) => row[i]));

/** Rows whose targets are the model's own predictions, disturbed by `noisy`. */
function draw(data, count, noisy = (y) => y + 0.1 * random.normal()) {
  const x = uniform(count, data.encoding.inputs.length);
  return { x, y: new Model(data).predict(x).map((own, row) => Object.values(own).map((y, j) => noisy(y, j, row))) };
}

function withIntervals(data, { x, y, weights }, trained = {}, recipe = {}) {
  const examples = { rows: x.length, inputs: columnsOf(x), targets: columnsOf(y), weights };
  return new Model({ ...data, uncertainty: estimateUncertainty(examples, { ...data, ...trained }, recipe) });
}

function coverage(model, { x, y }, interval = 0.95, name = 'y', j = 0) {
  const covered = model
    .predict(x, { interval })
    .filter((own, row) => own[`${name}_low`] <= y[row][j] && y[row][j] <= own[`${name}_high`]);
  return covered.length / x.length;
}

function widthAt(model, row) {
  const { y_low, y_high } = model.predict(row, { interval: 0.95 });
  return y_high - y_low;
}

const small = plainModel([randomMember(denseNetwork([2, 4, 1]))]);

test.each([
  ['all-weights', [[2, 4, 2]]],
  ['last-layer', [[2, 150, 2]]],
])('intervals from %s cover what they promise, for each target', async (basis, shapes) => {
  const data = plainModel(
    shapes.map((sizes) => randomMember(denseNetwork(sizes))),
    regress('y', 'z'),
  );
  const noisy = (y, j) => y + (j ? 1 : 0.01) * random.normal();
  const training = draw(data, 3000, noisy);
  const heldOut = { rows: indices(3000), outputs: meanOutputs(data.members, training.x.flat(), 3000) };
  const model = await loadModel(JSON.stringify(withIntervals(data, training, { heldOut })));
  expect(model.data.uncertainty).toMatchObject({ basis, errors: 'held-out' });
  expect(JSON.stringify(model.data.uncertainty).length).toBeLessThan(50_000);
  const fresh = draw(data, 2000, noisy);
  for (const [j, name] of ['y', 'z'].entries())
    for (const [level, slack] of [
      [0.6, 0.05],
      [0.95, 0.02],
      [0.999, 0.003],
    ])
      expect(Math.abs(coverage(model, fresh, level, name, j) - level)).toBeLessThan(slack);
});

test('without held-out rows, leave-one-out errors undo the optimism of a fit with many weights', () => {
  const truth = plainModel([randomMember(denseNetwork([40, 1]))]);
  const covered = times(8, () => {
    const training = draw(truth, 80);
    const design = { rows: 80, columns: 41, data: Float64Array.from(training.x.flatMap((x) => [...x, 1])) };
    const scaled = Float64Array.from(training.y, ([y]) => (y - 10) / 2);
    const weights = Cholesky.of(multiply(transpose(design), design)).solve(timesVector(transpose(design), scaled));
    return coverage(withIntervals(plainModel([{ ...truth.members[0], weights }]), training), draw(truth, 200), 0.9);
  });
  // The residuals alone would cover about 0.6.
  expect(Math.abs(covered.reduce((a, b) => a + b) / covered.length - 0.9)).toBeLessThan(0.05);
});

test('a fit through every row, with more weights than rows, is not taken to be exact', () => {
  const truth = plainModel([randomMember(denseNetwork([100, 1]))]);
  const training = draw(truth, 50);
  const design = { rows: 50, columns: 101, data: Float64Array.from(training.x.flatMap((x) => [...x, 1])) };
  const pulls = Cholesky.of(multiply(design, transpose(design))).solve(
    Float64Array.from(training.y, ([y]) => (y - 10) / 2),
  );
  const exact = plainModel([{ ...truth.members[0], weights: timesVector(transpose(design), pulls) }]);
  const covered = coverage(withIntervals(exact, training), draw(truth, 300), 0.8);
  expect(Math.abs(covered - 0.8)).toBeLessThan(0.15);
});

test('intervals widen in a gap of the data, and without limit outside it', () => {
  const weights = Float64Array.of(4, -1, 4, 1, 1, 0, 1, -1, 1, 0.1);
  const data = plainModel([{ network: denseNetwork([1, 3, 1]), weights }]);
  const { x, y } = draw(data, 600, (value) => value + 1e-3 * random.normal());
  const apart = (_, row) => Math.abs(x[row][0]) > 1.5;
  const model = withIntervals(data, { x: x.filter(apart), y: y.filter(apart) });
  const [inside, gap, outside, far] = [2.2, 0, 6, 30].map((value) => widthAt(model, [value]));
  expect(inside).toBeLessThan(0.006);
  expect(gap).toBeGreaterThan(10 * inside);
  expect(outside).toBeGreaterThan(2);
  expect(far).toBeGreaterThan(10 * outside);
});

test('members that disagree widen the interval', () => {
  const members = [1, -1].map((sign) => ({
    network: denseNetwork([1, 1, 1], 'relu'),
    weights: Float64Array.of(1, -2, sign, 0),
  }));
  const model = withIntervals(plainModel(members), draw(plainModel(members), 400));
  expect(widthAt(model, [3])).toBeGreaterThan(10 * widthAt(model, [0]));
});

test('an unseen category and a missing number widen the interval', () => {
  const mixed = mixedModel(regress('y'));
  const data = { ...mixed, members: mixed.members.slice(0, 1) };
  const x = times(300, (row) => [random.uniform(0, 100), row % 3, random.logUniform(1, 1000), 7]);
  const y = Array.from(new Model(data).predictColumns(columnsOf(x), 300), (value) => [value + 1e-3 * random.normal()]);
  const model = withIntervals(data, { x, y });
  const [usual, unseen, missing] = [
    ['tin', 9],
    ['gold', 9],
    ['tin', null],
  ].map((cells) => widthAt(model, [50, ...cells, 7]));
  expect(Math.min(unseen, missing)).toBeGreaterThan(10 * usual);
});

/** The coverage of new rows whose first input is low, and of those where it is high. */
const coverageBySide = (model, { x, y }) =>
  [(first) => first < -1.5, (first) => first > 1.5].map((isOnSide) => {
    const isKept = (_, row) => isOnSide(x[row][0]);
    return coverage(model, { x: x.filter(isKept), y: y.filter(isKept) }, 0.8);
  });
const about = (share) => expect.toSatisfy((value) => Math.abs(value - share) < 0.09);
const line = { network: denseNetwork([1, 1]), weights: Float64Array.of(1, 0) };

test('where noise is a share of the target, relative intervals cover small and large targets alike', () => {
  const data = plainModel([line], {
    task: 'regress',
    targets: [{ name: 'y', min: 1, max: 601, centre: 301, scale: 100 }],
  });
  const noisy = (y) => y * (1 + 0.01 * random.normal());
  const model = withIntervals(data, draw(data, 95, noisy), {}, { relative: true });
  expect(coverageBySide(model, draw(data, 4000, noisy))).toEqual([about(0.8), about(0.8)]);
});

test('where noise changes with the prediction, intervals cover the quiet side and the noisy one alike', () => {
  const [data, noisy] = [plainModel([line]), (y) => y + (y > 10 ? 1 : 0.1) * random.normal()];
  const model = withIntervals(data, draw(data, 1000, noisy));
  expect(coverageBySide(model, draw(data, 4000, noisy))).toEqual([about(0.8), about(0.8)]);
});

test('discounted rows and rows of no weight do not widen the intervals', () => {
  const training = draw(small, 400, (y, _, row) => y + (row < 80 ? 50 : 0.1 * random.normal()));
  const weights = Float64Array.from(training.x, (_, row) => Number(row >= 40));
  const model = withIntervals(small, { ...training, weights }, { discounted: indices(40).map((row) => row + 40) });
  expect(coverage(model, draw(small, 2000), 0.8)).toEqual(about(0.8));
});

test.each([
  ['a method of the papers', 300, { method: 'mse', optimizer: 'lm', hidden: 8, epochs: 30 }],
  ['mini-batches on a long table', 4000, { hidden: 40, epochs: 8 }],
])('after %s, intervals cover the share of new rows that they promise', async (_, rows, options) => {
  const table = (count) => {
    const x = uniform(count, 2);
    return { x, y: x.map(([a, b]) => [Math.sin(a) + b / 2 + 0.2 * random.normal()]) };
  };
  const { model } = await fit(table(rows), { ...options, threads: 1 });
  expect(coverage(model, table(2000), 0.8)).toEqual(about(0.8));
});

test('a constant target has an interval of no width', () => {
  const output = { task: 'regress', targets: [{ name: 'y', min: 4, max: 4, centre: 4, scale: 0 }] };
  const data = modelData([numberInput('x', { scale: 0 })], output, [
    { network: denseNetwork([0, 1]), weights: Float64Array.of(0) },
  ]);
  expect(withIntervals(data, { x: [[1], [1]], y: [[4], [4]] }).predict([9], { interval: 0.95 })).toEqual({
    y: 4,
    y_low: 4,
    y_high: 4,
  });
});

test('intervals that are absent or belong to another network are refused', () => {
  expect(() => widthAt(new Model(small), [0, 0])).toThrow('Fit it again');
  const { uncertainty } = withIntervals(small, draw(small, 30)).data;
  const other = new Model({ ...plainModel([randomMember(denseNetwork([2, 5, 1]))]), uncertainty });
  expect(() => widthAt(other, [0, 0])).toThrow('damaged');
});
