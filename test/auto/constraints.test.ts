import { expect, test } from 'vitest';
import { thirdBound } from '../../src/auto/constraints/derivative-bounds.ts';
import { isMonotone } from '../../src/auto/constraints/proof.ts';
import { Random } from '../../src/core/random.ts';
import { meanOutputs } from '../../src/engine/predict/predictor.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { stagesOf } from '../../src/network/stages.ts';
import { exportModel, fit, InputError, loadModel, parseTable, prune } from '../../src/node/main.ts';
import { csv, times } from '../support/cli.ts';
import { basisNetwork, randomMember } from '../support/models.ts';
import { polynomialModel, QUICK, randomRows } from '../support/polynomials.ts';

/** How often a short step along an input takes a prediction the wrong way. */
function violations(model, name, trend, predict = (rows) => model.predict(rows).map(({ y }) => y)) {
  const { inputs } = model.data.encoding;
  const { min, max } = inputs.find((input) => input.name === name);
  const draw = (random) =>
    Object.fromEntries(
      inputs.map((own) => [
        own.name,
        own.categories?.[random.below(own.categories.length)] ?? random.uniform(own.min, own.max),
      ]),
    );
  const before = randomRows(3000, draw, 5);
  const after = before.map((row) => ({ ...row, [name]: Math.min(max, row[name] + (max - min) / 200) }));
  const [from, to] = [predict(before), predict(after)];
  return from.filter((value, at) => trend * (to[at] - value) < 0).length;
}

test.each([
  ['tanh', denseNetwork([2, 3, 2, 1])],
  ['scaled-tanh', denseNetwork([2, 1, 1], 'scaled-tanh')],
  ['sigmoid', denseNetwork([2, 1, 1], 'sigmoid')],
  ['silu', denseNetwork([2, 1, 1], 'silu')],
  ['gaussian', basisNetwork(2, { kind: 'kernel', units: 1, profile: 'gaussian' })],
  ['several gaussian', basisNetwork(2, { kind: 'kernel', units: 30, profile: 'gaussian' })],
  ['matern', basisNetwork(2, { kind: 'kernel', units: 1, profile: 'matern' })],
  [
    'polynomial',
    basisNetwork(2, {
      kind: 'polynomial',
      terms: [
        [0, 1, 1],
        [0, 0, 0, 1],
      ],
    }),
  ],
])('no third derivative of %s units exceeds its bound', (_, network) => {
  const member = randomMember(network, 3);
  if (network.basis?.kind === 'kernel') member.weights.set([1.3, 0.8, 0.9, 0.6]);
  const [bound, random, h] = [thirdBound(stagesOf(member), [3.1, 3.1]), new Random(0), 0.005];
  for (const j of [0, 1]) {
    const stencil = [-1, 1].flatMap((side) =>
      [-1, 0, 1].map((step) => ({ side, step, factor: (side * (step ? 1 : -2)) / (2 * h ** 3) })),
    );
    const centres = times(1000, () => [random.uniform(-3, 3), random.uniform(-3, 3)]);
    const x = centres.flatMap(([a, b]) =>
      stencil.flatMap(({ side, step }) => [a + h * (side + (j ? 0 : step)), b + h * (j ? step : 0)]),
    );
    const values = meanOutputs([member], x, x.length / 2);
    const most = Math.max(
      ...centres.map((_, at) => Math.abs(stencil.reduce((all, { factor }, k) => all + factor * values[6 * at + k], 0))),
    );
    expect(most).toBeLessThanOrEqual(bound(0, j)[0] + 1e-6);
    expect(most).toBeGreaterThan(bound(0, j)[0] / 100);
  }
});

test('the proof holds for a slope that nearly vanishes, and not for a dip between any probes', () => {
  const rising = (least) => {
    const { data } = polynomialModel({ a: [-1, 1.3], b: [-1, 1.2] }, { y: { 'a a a': 1, 'a b b': 1, a: least } });
    return {
      ...data,
      encoding: { ...data.encoding, inputs: data.encoding.inputs.with(0, { ...data.encoding.inputs[0], trend: 1 }) },
    };
  };
  expect([isMonotone(rising(1e-3)), isMonotone(rising(-1e-6))]).toEqual([true, false]);
});

const step = (x) => Math.tanh(12 * (x - 0.5));
const noisySteps = randomRows(40, (random) => {
  const x = random.uniform();
  return { x, y: step(x) + 0.1 * random.normal() };
});

test('a noisy step becomes monotone at no cost, and stays so in a file, in code, pruned and refitted', async () => {
  const errorOf = (model) =>
    model.evaluate(times(100, (i) => ({ x: 0.05 + 0.009 * i, y: step(0.05 + 0.009 * i) }))).rmse.y;
  const [free, { model }] = [
    await fit(noisySteps, QUICK),
    await fit(noisySteps, { ...QUICK, increasing: 'x', max: 0.9 }),
  ];
  expect(violations(free.model, 'x', 1)).toBeGreaterThan(0);
  const clipped = {
    ...model.data.encoding.output,
    targets: [{ ...model.data.encoding.output.targets[0], atMost: undefined }],
  };
  expect(
    errorOf(new model.constructor({ ...model.data, encoding: { ...model.data.encoding, output: clipped } })),
  ).toBeLessThan(1.05 * errorOf(free.model));
  const { content } = await exportModel(model, { to: 'js' });
  const code = await import(`data:text/javascript,${encodeURIComponent(content)}`);
  expect(violations(model, 'x', 1, (rows) => rows.map((row) => code.predict([row.x])[0]))).toBe(0);
  const opened = await loadModel(JSON.stringify(model));
  for (const own of [
    opened,
    (await prune(opened, noisySteps, { threads: 1 })).model,
    (await fit(noisySteps, { ...QUICK, from: opened })).model,
  ]) {
    expect(violations(own, 'x', 1)).toBe(0);
    expect(own.predict({ x: 0.9 }).y).toBeLessThanOrEqual(0.9);
  }
});

test('a shape that was asked for is kept, and is monotone by its signs', async () => {
  const { model, summary } = await fit(noisySteps, { ...QUICK, decreasing: 'x', hidden: 3 });
  expect([summary.networks, violations(model, 'x', -1)]).toEqual([['1-3-1'], 0]);
  expect(summary.heldOut.rmse.y).toBeGreaterThan(0.6);
});

test('trends hold through transforms that turn a column round, beside a category', async () => {
  const rows = randomRows(30, (random) => {
    const [r, t, kind] = [random.logUniform(1, 100), random.uniform(-9, -1), ['p', 'q'][random.below(2)]];
    return { r, t, kind, y: (-(kind === 'p' ? 1 : 2) * t * t * (1 + 0.01 * random.normal())) / r };
  });
  const { model, summary } = await fit(rows, { ...QUICK, increasing: 'r,t', log: 'r,t,y' });
  expect([violations(model, 'r', 1), violations(model, 't', 1)]).toEqual([0, 0]);
  expect(summary.notes.join()).not.toContain('contradict');
  expect(model.predict({ r: 10, t: -5, kind: 'q' }).y).toBeCloseTo(-5, 0);
});

test('a model within a tolerance is monotone too', async () => {
  const rows = times(30, (x) => ({ x, y: Math.sqrt(x + 5) }));
  const { model, summary } = await fit(rows, { ...QUICK, increasing: 'x', tolerance: 0.01 });
  expect([summary.stop, violations(model, 'x', 1), summary.weights < 15]).toEqual(['tolerance-met', 0, true]);
});

test('rows that contradict a trend or a bound are named by line, and intervals keep to the bounds', async () => {
  const table = await parseTable(
    csv(
      ['x', 'y'],
      times(12, (x) => [x, x === 6 ? 4.5 : x]),
    ),
  );
  const { model, summary } = await fit(table, { ...QUICK, increasing: 'x', min: 0.5, max: 11 });
  expect(summary.notes).toContain('--min 0.5 is contradicted by 1 row: line 2, where "y" is 0.');
  expect(summary.notes.join()).toContain('1 pair of rows, the worst first: "y" falls by 0.5 from line 7 to line 8.');
  const [low, high] = model.predict([{ x: 0 }, { x: 30 }], { interval: 0.99 });
  expect([low.y, low.y_low, high.y_high]).toEqual([0.5, 0.5, 11]);
});

test.each([
  [{ increasing: 'z' }, /no column "z"/],
  [{ increasing: 'y' }, /not a target/],
  [{ increasing: 'x', decreasing: 'x' }, /cannot be both/],
  [{ increasing: 'x', categories: 'x' }, /holds categories/],
  [{ increasing: 'x', method: 'gdc' }, /cannot keep a model monotone/],
  [{ increasing: 'x', task: 'classify' }, /need numeric targets/],
  [{ min: 1, max: 0 }, /must be below/],
  [{ min: 50 }, /no row is within/],
])('refuses %j', async (options, message) => {
  const error = await fit(
    times(9, (x) => ({ x: x % 5, y: x % 2 })),
    options,
  ).catch((own) => own);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
