import { expect, test } from 'vitest';
import { fitOn } from '../../src/api/fit.ts';
import { parseTable } from '../../src/api/read.ts';
import { report } from '../../src/api/report.ts';
import { Random } from '../../src/core/random.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { times } from '../support/cli.ts';
import { read } from './read.ts';

async function reported(rows, options = {}) {
  const result = await fitOn(nodePlatform, rows, { effort: 'quick', threads: 1, ...options });
  return { result, model: result.model, ...read(await report(result, rows)) };
}

function drawn(count, make, seed = 1) {
  const random = new Random(seed);
  return times(count, () => make(...times(5, () => random.uniform(-1, 1))));
}

test("a regression's figures are those of new rows, and not of the training rows", async () => {
  const make = (a, b, c, d) => ({ a, b, c, d, y: Math.abs(a + b) + Math.abs(c - d) + Math.sin(3 * a * c) });
  const [rows, fresh] = [drawn(150, make), drawn(4000, make, 2)];
  const { result, model, document, section, cells } = await reported(rows);
  const errors = model.predict(fresh).map(({ y }, row) => Math.abs(y - fresh[row].y));
  const { rmse } = model.evaluate(fresh);
  expect(result.summary.training.rmse.y).toBeLessThan(rmse.y / 2);

  const [label, typical] = cells(document)[0];
  expect(label).toBe('Held-out rows');
  // 150 errors with heavy tails give their RMSE to about a sixth.
  expect(Math.abs(Math.log(Number(typical) / rmse.y))).toBeLessThan(Math.log(1.4));
  const [, ...limits] = cells(section('Errors'))[0];
  for (const [at, share] of [0.5, 0.75, 0.9, 0.95].entries())
    expect(Math.abs(errors.filter((error) => error <= Number(limits[at])).length / errors.length - share)).toBeLessThan(
      0.1,
    );

  const onNew = read(await report(result, fresh));
  expect(Number(onNew.cells(onNew.document).find(([own]) => own === 'Supplied rows')[1]) / rmse.y).toBeCloseTo(1, 1);
  expect(onNew.texts('figcaption', onNew.section('Errors'))[0]).toContain('4,000 supplied rows');
});

test("a classifier's recall is that of new rows, and a class that it misses is in the verdict", async () => {
  const make = (a, b, c, chance) => ({ a, b, c, y: chance > 0.8 ? 'crack' : a * b > 0 ? 'pass' : 'rework' });
  const [rows, fresh] = [drawn(250, make), drawn(4000, make, 2)];
  const { model, section, cells, tone, verdict } = await reported(rows);
  const given = model.predict(fresh);
  for (const [name, , recall] of cells(section('Errors'))) {
    const own = given.filter((_, row) => fresh[row].y === name);
    expect(
      Math.abs(Number.parseFloat(recall) / 100 - own.filter(({ y }) => y === name).length / own.length),
    ).toBeLessThan(0.12);
  }
  expect([tone, verdict]).toEqual(['warn', expect.stringContaining('mostly misses “crack”')]);
});

test('each of several yes/no targets is judged as a classifier', async () => {
  const rows = drawn(60, (x, chance) => ({ x, hot: x > 0 ? 'yes' : 'no', odd: chance > 0.6 ? 'yes' : 'no' }));
  const { texts, section, verdict } = await reported(rows, { target: ['hot', 'odd'], hidden: 2 });
  expect(texts('.matrix', section('Errors'))).toHaveLength(2);
  expect(verdict).toMatch(/^Do not use this model for “odd”.*mostly misses “odd: yes”/s);
});

test('the verdict tells a useless model from a good one, and from an unchecked one', async () => {
  const good = drawn(40, (x, noise) => ({ x, y: x + noise / 100 }));
  const useless = await reported(drawn(60, (x, y) => ({ x, y })));
  expect([useless.tone, useless.verdict]).toEqual(['bad', expect.stringMatching(/^Do not use/)]);
  expect((await reported(good)).tone).toBe('good');
  const unchecked = await reported(good, { method: 'mse', hidden: 2 });
  expect([unchecked.tone, unchecked.verdict]).toEqual(['warn', expect.stringContaining('unchecked')]);
  const repeated = await reported(
    drawn(40, (side, noise) => ({ level: Math.sign(side), y: Math.sign(side) + noise / 100 })),
  );
  expect([repeated.tone, repeated.verdict]).toEqual(['warn', expect.stringContaining('between the levels of “level”')]);
});

test('every outlier is listed with its value and marked, and none sets a scale', async () => {
  const rows = drawn(200, (x, noise) => ({ x, y: x * x + noise / 100 }));
  const outlying = times(25, (at) => 8 * at);
  for (const row of outlying) rows[row].y = (row % 16 ? 1 : -1) * (100 + row);
  const { section, cells, texts } = await reported(rows, { goal: 'robust', hidden: 3 });
  expect(cells(section('Rows left out')).map((line) => line.slice(0, 2))).toEqual(
    outlying.map((row) => [`row ${row + 1}`, String(rows[row].y)]),
  );
  expect(section('The fit').querySelector('.rings')).not.toBeNull();
  expect(Math.max(...texts('.up span', section('The fit')).map(Number))).toBe(1);
});

test('the cells of a lookup table that miss a tolerance are named', async () => {
  const loads = [0, 20, 40, 60, 80];
  const lines = times(6, (at) => [
    at + 1,
    ...loads.map((load) => at + load / 10 + (at === 3 && load === 40 ? 0.5 : 0)),
  ]);
  const table = await parseTable([['rpm \\ load', ...loads], ...lines, lines[3].with(3, 6.5)].join('\n'));
  const { section, cells, tone } = await reported(table, { tolerance: 0.3 });
  expect(tone).toBe('bad');
  expect(
    cells(section('The tolerance'))
      .slice(0, 2)
      .map(([place]) => place)
      .sort(),
  ).toEqual(['line 5 under 40', 'line 8 under 40']);
});

test('more rows are asked for in a hole', async () => {
  const rows = drawn(40, (x) => ({ x: x + Math.sign(x), y: Math.sin(3 * x + 3 * Math.sign(x)) }));
  const { section, cells } = await reported(rows);
  expect(Math.abs(Number(cells(section('Where more rows would help most'))[0][0]))).toBeLessThan(0.9);
});
