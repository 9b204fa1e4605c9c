import { describe, expect, test } from 'vitest';
import { millivolts } from '../../examples/type-k.mjs';
import { exportModel, fit } from '../../src/node/main.ts';
import { times } from '../support/cli.ts';
import { cortexCost, inCodeUnits, predictOnHost, runOnHost, unlistedMisraRules } from '../support/firmware.ts';

const fitted = (rows, options) => fit(rows, { threads: 1, effort: 'quick', ...options }).then(({ model }) => model);
const once = (make) => {
  const made = [];
  return () => {
    if (made.length === 0) made.push(make());
    return made[0];
  };
};
const spread = (count, make) => times(count, (i) => make(...[0.7549, 0.5698, 0.4142].map((step) => (i * step) % 1)));

const typeK = (celsius) => ({ mV: millivolts(celsius), T: celsius });
const thermocouple = once(() =>
  fitted(
    times(158, (i) => typeK(10 * i - 200)).map(({ mV, T }) => ({ mV: Number(mV.toFixed(3)), T })),
    { tolerance: 0.05, effort: 'normal' },
  ),
);

const CASES = {
  'a map with bent inputs': {
    row: (a, b) => ({ n: 500 + 9000 * a, t: 10 + 240 * b, y: 100 / (1 + 60 / (500 + 9000 * a) + 2 / (10 + 240 * b)) }),
    tolerance: 0.1,
    form: /network/,
  },
  'a target over decades': {
    row: (a, b) => ({ a, b, y: Math.exp(12 * a + Math.sin(5 * b + 3 * a)) }),
    options: { relative: true, log: 'y' },
    tolerance: 0.03,
    form: /network/,
    scale: 'a=1e6',
  },
  'a map with a trend': {
    row: (a, b) => ({ a, b, y: Math.tanh(3 * a) - b * b }),
    options: { increasing: 'a', decreasing: 'b' },
    tolerance: 0.02,
    form: /table/,
  },
  'categories, two targets and an idle input': {
    row: (a, b) => ({
      x: 4 * a,
      gas: b < 0.5 ? 'air' : 'argon',
      idle: 7,
      u: Math.sin(4 * a) + Math.floor(2 * b),
      v: 3 * a,
    }),
    options: { target: ['u', 'v'] },
    tolerance: 0.01,
    form: /piece|table/,
  },
};
const models = Object.fromEntries(
  Object.entries(CASES).map(([name, { row, options }]) => [name, once(() => fitted(spread(120, row), options))]),
);

test('the thermocouple in integers is right and monotone at every input, and clamps all others', async () => {
  const model = await thermocouple();
  const exported = await exportModel(model, { to: 'c', precision: 'fixed', scale: 'mV=1000,T=100', test: true });
  const { content, compiled } = exported;
  const inputs = times(54_819 + 5891 + 1, (i) => [i - 5891]);
  expect([compiled.proven, compiled.points]).toEqual([true, inputs.length]);
  const results = runOnHost(content, inputs);
  const expected = model.predict(inputs.map(([count]) => ({ mV: count / 1000 })));
  expect(results.reduce((worst, [, T], at) => Math.max(worst, Math.abs(T / 100 - expected[at].T)), 0)).toBeCloseTo(
    compiled.worstError.T,
    7,
  );
  expect(results.every(([status, T], at) => status === 0 && (at === 0 || T >= results[at - 1][1]))).toBe(true);
  const [lowest, highest] = [results[0][1], results.at(-1)[1]];
  expect(runOnHost(content, [[-(2 ** 31)], [-5892], [54_820], [2 ** 31 - 1]])).toEqual(
    [lowest, lowest, highest, highest].map((T) => [1, T]),
  );
  expect(unlistedMisraRules(content)).toEqual([]);
});

test.each([
  ['fixed', 'm0', 400, 100],
  ['float', 'm4f', 320, 50],
])(
  'the thermocouple in %s is within its tolerance of the truth, and small on the %s',
  async (precision, chip, bytes, instructions) => {
    const model = await thermocouple();
    const exported = await exportModel(model, { to: 'c', precision });
    const rows = times(2000, (i) => typeK(-199.9 + (1569.8 * i) / 1999));
    const errors = predictOnHost(exported, model, rows).map(([T], at) => Math.abs(T - rows[at].T));
    expect(Math.max(...errors)).toBeLessThan(0.05);
    const cost = cortexCost(
      exported.content,
      inCodeUnits(
        exported,
        model,
        rows.filter((_, at) => at % 20 === 0),
      ),
    )[chip];
    expect([cost.bytes <= bytes, cost.instructions <= instructions], JSON.stringify(cost)).toEqual([true, true]);
    expect(Math.abs(exported.compiled.bytes / cost.bytes - 1)).toBeLessThan(0.25);
  },
);

test.each(['float', 'double'])('a fault in %s does not look like a reading', async (precision) => {
  const [curve, map] = await Promise.all([
    exportModel(await thermocouple(), { to: 'c', precision, test: true }),
    exportModel(await models['a map with a trend'](), { to: 'c', precision, tolerance: 0.1 }),
  ]);
  const { NaN: gap, POSITIVE_INFINITY: infinity } = Number;
  const [nan, infinite, short, end] = runOnHost(curve.content, [[gap], [-infinity], [1000], [54.819]]);
  expect([nan, infinite, short]).toEqual([
    [2, gap],
    [2, gap],
    [1, end[1]],
  ]);
  expect(
    runOnHost(map.content, [
      [0.5, gap],
      [infinity, 9],
    ]),
  ).toEqual([
    [2, gap],
    [2, gap],
  ]);
  expect(unlistedMisraRules(curve.content)).toEqual([]);
});

describe.each(Object.keys(CASES))('%s', (name) => {
  test.each(['float', 'fixed'])(
    'in %s is within the tolerance, safe at any input, and builds for both chips',
    async (precision) => {
      const [model, { row, tolerance, options, form, scale }] = [await models[name](), CASES[name]];
      const exported = await exportModel(model, {
        to: 'c',
        precision,
        tolerance,
        test: true,
        ...(precision === 'fixed' && { scale }),
      });
      const { content, compiled } = exported;
      expect(Object.values(compiled.forms).join()).toMatch(form);
      const rows = spread(3000, row).filter((own) => model.review([own]).outside.length === 0);
      const expected = model.predict(rows).map(Object.values);
      const errors = predictOnHost(exported, model, rows).flatMap((values, at) =>
        values.map((value, j) => Math.abs(value - expected[at][j]) / (options?.relative ? expected[at][j] : 1)),
      );
      expect(Math.max(...errors)).toBeLessThan(tolerance);
      const { length } = model.data.encoding.inputs;
      const outlying = times(2 ** length, (bits) => times(length, (i) => ((bits >> i) & 1 ? 2 ** 31 - 1 : -(2 ** 31))));
      expect(runOnHost(content, outlying).map(([status]) => status)).toEqual(outlying.map(() => 1));
      expect(Object.keys(cortexCost(content, inCodeUnits(exported, model, rows.slice(0, 3))))).toEqual(['m0', 'm4f']);
      expect(unlistedMisraRules(content)).toEqual([]);
    },
  );
});
