import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { prepare } from '../../src/data/prepare.ts';
import { tableOfRows } from '../../src/data/rows.ts';
import { describeSplit } from '../../src/data/split/find.ts';
import { times } from '../support/cli.ts';
import { gridOf, levels, scattered, withTarget } from '../support/designs.ts';

const splitterOf = (rows, options = {}) => prepare(tableOfRows(rows).table, options).splitter();
const smooth = ({ a, b = 0, t = 0 }) => Math.sin(3 * a) + b * b + t;
const kindsOf = ({ factors }) => factors.map(({ kind, names, count }) => [kind, ...names, count].join(' '));

/** For each fold, the values of a column among the rows that are held out in this way, and among those learnt from. */
const valuesByFold = (splitter, rows, name, factor = 0) =>
  splitter.folds(new Random(0)).map(({ held, rest, factors }) => ({
    held: new Set(
      Array.from(
        held.filter((_, at) => factors[at] === factor),
        (row) => rows[row][name],
      ),
    ),
    rest: new Set(Array.from(rest, (row) => rows[row][name])),
  }));

function expectApart(folds) {
  expect(folds.some(({ held }) => held.size > 0)).toBe(true);
  for (const { held, rest } of folds) expect([...held].filter((value) => rest.has(value))).toEqual([]);
}

test('rows with the same inputs are never parted, and no row is held out twice', () => {
  const tables = fc.record({
    settings: fc.integer({ min: 8, max: 90 }),
    repeats: fc.integer({ min: 1, max: 4 }),
    seed: fc.nat(99),
  });
  const holds = fc.property(tables, ({ settings, repeats, seed }) => {
    const rows = withTarget(times(repeats, () => scattered(settings, 'ab', seed)).flat(), smooth, 0.1);
    const splitter = splitterOf(rows);
    expectApart(valuesByFold(splitter, rows, 'a'));
    const held = splitter.folds(new Random(seed)).flatMap((fold) => [...fold.held]);
    expect(new Set(held).size).toBe(held.length);
  });
  fc.assert(holds, { seed: 1, numRuns: 30 });
});

test('scattered rows have no structure, though their values are rounded', () => {
  for (const seed of [1, 2, 3, 4, 5]) {
    const rows = scattered(150, 'abc', seed).map((row) => ({ ...row, c: Number(row.c.toFixed(2)) }));
    expect(kindsOf(splitterOf(withTarget(rows, smooth)))).toEqual(['rows 150']);
  }
});

test('a grid loses whole inner levels, in any order of its rows, unless single rows are asked for', () => {
  const grid = withTarget(gridOf({ a: levels(7), b: [1, 2, 5, 10, 20] }), smooth);
  const rows = Array.from(new Random(3).shuffle(Int32Array.from(grid.keys())), (row) => grid[row]);
  const splitter = splitterOf(rows);
  expect(describeSplit(splitter)).toBe('Rows were held out as whole levels of "a", "b".');
  const folds = valuesByFold(splitter, rows, 'b', 1);
  expectApart(folds);
  expect(folds.flatMap(({ held }) => [...held]).sort((a, b) => a - b)).toEqual([2, 5, 10]);
  expect(kindsOf(splitterOf(rows, { split: 'rows' }))).toEqual(['rows 35']);
});

test('three levels cannot be checked', () => {
  const { layout } = splitterOf(withTarget(gridOf({ a: levels(3, 2, 9), b: levels(6) }), smooth));
  expect([layout.unchecked, layout.factors].map((own) => own.flatMap(({ names }) => names))).toEqual([['a'], ['b']]);
});

test('noisy readings of one set-point stay together', () => {
  const random = new Random(2);
  const rows = times(60, (row) => ({ a: (row % 6) + 0.004 * random.normal(), y: (row % 6) ** 2 }));
  expectApart(valuesByFold(splitterOf(rows), rows, 'y'));
});

test('runs in long form are held out whole', () => {
  const rows = withTarget(
    scattered(15, 'ab').flatMap((run) => levels(12).map((t) => ({ ...run, t }))),
    smooth,
  );
  const splitter = splitterOf(rows);
  expect(kindsOf(splitter)[0]).toBe('runs a b 15');
  expectApart(valuesByFold(splitter, rows, 'a'));
});

test('a group is no input, and is held out whole, also for validation', () => {
  const rows = withTarget(
    scattered(120, 'a').map((row, at) => ({ unit: at % 10, ...row })),
    smooth,
  );
  const prepared = prepare(tableOfRows(rows).table, { group: 'unit' });
  expect(prepared.encoding.inputs.map(({ name }) => name)).toEqual(['a']);
  expectApart(valuesByFold(prepared.splitter(), rows, 'unit'));
  const { held, rest } = prepared.splitter().holdOut(0.2, new Random(0));
  expect([held, rest].map((own) => new Set(own.map((row) => row % 10)).size)).toEqual([2, 8]);
});

test('with a time, every held row is later than every row that is learnt from', () => {
  const rows = withTarget(scattered(100, 'at'), smooth);
  const folds = valuesByFold(splitterOf(rows, { time: 't' }), rows, 't');
  expect(folds.length).toBeGreaterThan(1);
  for (const { held, rest } of folds) expect(Math.min(...held)).toBeGreaterThan(Math.max(...rest));
  expect(() => splitterOf(rows, { time: 't', group: 'a' })).toThrow('different ways to hold rows out');
});

const inputsOf = (rows) => prepare(tableOfRows(rows).table, {}).encoding.inputs.map(({ name }) => name);
const numbered = (rows) => rows.map((row, at) => ({ n: 5001 + at, ...row }));

test('a counter is no input beside sorted classes, a sorted target or an unrelated one', () => {
  const rows = withTarget(scattered(80, 'ab'), smooth, 0.3);
  const sorted = rows.toSorted((a, b) => a.y - b.y);
  for (const own of [rows, sorted, sorted.map((row, at) => ({ ...row, y: at < 40 ? 'low' : 'high' }))])
    expect(inputsOf(numbered(own))).toEqual(['a', 'b']);
});

test.each([({ n, a }) => Math.sin(n / 9) + a, ({ n, a }) => n + a, ({ n, a }) => 2 * n - 2 * a])(
  'a counter is an input where the target is %s',
  (f) => {
    expect(inputsOf(withTarget(numbered(scattered(80, 'a')), f))).toEqual(['n', 'a']);
  },
);
