import { expect, test } from 'vitest';
import { fit, InputError, optimize } from '../../src/node/main.ts';
import { workspace } from '../support/cli.ts';
import { polynomialModel, QUICK, randomRows } from '../support/polynomials.ts';

const near = (value, digits = 3) => expect.closeTo(value, digits);
/** Two wells in a, of which that at a = -1.0356 is deeper. */
const wells = polynomialModel(
  { a: [-2, 2], b: [-1, 3] },
  { y: { 'a a a a': 1, 'a a': -2, a: 0.3, 'b b': 1, b: -2 }, sum: { a: 1, b: 1 }, r: { 'a a': 1, 'b b': 1 } },
);

test('finds the deeper of two wells from any seed, and a maximum in a corner', async () => {
  for (const seed of [0, 1, 2])
    expect((await optimize(wells, { minimize: 'y', seed })).inputs).toEqual({ a: near(-1.0356), b: near(1) });
  expect((await optimize(wells, { maximize: 'sum' })).inputs).toEqual({ a: 2, b: 3 });
});

test('obeys fixed inputs, ranges and steps, as text or as objects', async () => {
  for (const space of [
    { fix: 'b=2', range: 'a=0:2' },
    { fix: { b: 2 }, range: { a: [0, 2] } },
  ])
    expect((await optimize(wells, { minimize: 'y', ...space })).inputs).toEqual({ a: near(0.9601), b: 2 });
  expect((await optimize(wells, { minimize: 'y', range: 'a=-2:2:0.3,b=0:3:0.7' })).inputs).toEqual({ a: -1.1, b: 0.7 });
  const outside = await optimize(wells, { maximize: 'sum', range: 'a=0:5' });
  expect(outside).toMatchObject({ inputs: { a: 5, b: 3 }, supported: false });
  expect(outside.notes.join()).toContain('outside the trained range in "a"');
});

test('ends on the boundary of a condition, on its allowed side', async () => {
  const { inputs, outputs } = await optimize(wells, { maximize: 'sum', require: ['r<=2', 'y>=-100'] });
  expect(inputs).toEqual({ a: near(1), b: near(1) });
  expect(outputs.r).toBeLessThanOrEqual(2);
  expect((await optimize(wells, { minimize: 'r', match: 'sum=3' })).inputs).toEqual({ a: near(1.5), b: near(1.5) });
});

test('chooses among categories', async () => {
  const model = polynomialModel(
    { x: [0, 4], metal: ['iron', 'tin', 'zinc'] },
    { y: { 'x x': 1, 'x iron': -2, 'x tin': -6, 'x zinc': -4, tin: 2 } },
  );
  expect((await optimize(model, { minimize: 'y' })).inputs).toEqual({ x: near(3), metal: 'tin' });
  expect((await optimize(model, { minimize: 'y', range: 'metal=iron|zinc' })).inputs).toEqual({
    x: near(2),
    metal: 'zinc',
  });
  expect((await optimize(model, { minimize: 'y', fix: 'metal=Iron' })).inputs).toEqual({ x: near(1), metal: 'iron' });
});

test('lists each solution of a match once, and says when they form a family', async () => {
  const { solutions } = await optimize(wells, { match: { r: 2.5, sum: 1 } });
  expect(solutions.map(({ inputs }) => inputs.a).sort((a, b) => a - b)).toEqual([near(-0.5, 6), near(1.5, 6)]);
  const family = await optimize(wells, { match: 'r=1', count: 4 });
  expect(family.solutions.map(({ outputs }) => outputs.r)).toEqual(new Array(4).fill(near(1, 6)));
  expect(family.notes.join()).toContain('family');
});

test.each([
  [{}, /--minimize, --maximize or --match/],
  [{ minimize: 'y', maximize: 'r' }, /not both/],
  [{ minimize: 'a' }, /"a", which is no target/],
  [{ minimize: 'y', fix: 'c=1' }, /"c", which is no input/],
  [{ minimize: 'y', fix: 'a=big' }, /"big", which is not a number/],
  [{ minimize: 'y', fix: 'a' }, /NAME=VALUE/],
  [{ minimize: 'y', range: 'a=2:1' }, /"a" is empty/],
  [{ minimize: 'y', range: 'a=0:1:0' }, /step/],
  [{ minimize: 'y', range: 'a=0:1', fix: 'a=1' }, /named twice/],
  [{ minimize: 'y', require: 'r=1' }, /such as 'U<=3'/],
  [{ minimize: 'y', require: 'sum>=6' }, /no solution.*"sum" >= 6.*"sum" = 5/],
  [{ match: 'r=-1' }, /no solution.*"r" = -1/],
])('refuses %j', async (options, message) => {
  const error = await optimize(wells, options).catch((own) => own);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('stays in the band that the rows form unless told otherwise, and gives an interval', async () => {
  const rows = randomRows(50, (random) => {
    const a = random.uniform();
    const b = a + random.uniform(-0.1, 0.1);
    return { a, b, y: a - b + 0.001 * random.normal() };
  });
  const { model } = await fit(rows, QUICK);
  const kept = await optimize(model, { maximize: 'y' });
  expect(kept.outputs.y).toBeGreaterThan(0.08);
  expect(kept.outputs.y).toBeLessThan(0.2);
  const { y_low: low, y_high: high } = model.predict(kept.inputs, { interval: 0.95 });
  expect(kept).toMatchObject({ supported: true, intervals: { y: { low: near(low, 9), high: near(high, 9) } } });
  expect(kept.notes.join()).toContain('--extrapolate');
  expect(await optimize(model, { maximize: 'y', extrapolate: true })).toMatchObject({
    supported: false,
    outputs: { y: near(1, 0) },
  });
  await expect(optimize(model, { match: 'y=0.6' })).rejects.toThrow(/near the rows.*--extrapolate/);
});

test('the command prints words or JSON, adds up repeated flags, and gives status 2 for no solution', () => {
  const { tightfit } = workspace({ 'm.json': JSON.stringify(wells) });
  const { inputs } = JSON.parse(
    tightfit('optimize m.json --maximize sum --require r<=2 --require sum<=9 --json').stdout,
  );
  expect(inputs).toEqual({ a: near(1), b: near(1) });
  expect(tightfit('optimize m.json --match r=1 --fix b=0').stdout).toMatch(/Solution 2 of 2\nInputs: +"a" = -?1\n/);
  expect(tightfit('optimize m.json --match r=-1')).toMatchObject({ status: 2, stdout: '' });
});
