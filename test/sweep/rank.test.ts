import { expect, test } from 'vitest';
import { failure } from '../../src/sweep/job.ts';
import { ranked, standingOf } from '../../src/sweep/rank.ts';
import { parseSpec } from '../../src/sweep/spec.ts';
import { sweep } from '../../src/sweep/sweep.ts';
import { times } from '../support/cli.ts';

const scored = (rows, ...errors) => ({
  kind: 'scored',
  rows,
  weights: 7,
  errors: errors.map((error) => ({ rmse: error, mae: error, maxError: error })),
});
const medianOf = (folds, rankBy) => standingOf({}, [folds], rankBy).score.median;

test('folds are pooled by their rows, and targets by the geometric mean', () => {
  const folds = [scored(3, 1), scored(1, 5)];
  expect(medianOf(folds, 'rmse')).toBeCloseTo(Math.sqrt(7), 12);
  expect([medianOf(folds, 'mae'), medianOf(folds, 'maxError')]).toEqual([2, 5]);
  expect(medianOf([scored(1, 0.01, 400, 0)], 'mae')).toBeCloseTo(2, 12);
  expect(
    medianOf(
      [
        { ...scored(1), errors: { errorRate: 1 } },
        { ...scored(3), errors: { errorRate: 0 } },
      ],
      'rmse',
    ),
  ).toBe(0.25);
});

test('the median seed ranks, not the luckiest, and one failure unranks a setting', () => {
  const of = (name, ...seeds) =>
    standingOf(
      { name },
      seeds.map((outcome) => [outcome]),
      'mae',
    );
  const standings = ranked([
    of('broken', scored(1, 0), failure('why')),
    of('lucky', scored(1, 0.1), scored(1, 5), scored(1, 9)),
    of('steady', scored(1, 2), scored(1, 3), scored(1, 4)),
  ]);
  expect(standings).toEqual([
    { setting: { name: 'steady' }, score: { median: 3, worst: 4, weights: 7 } },
    { setting: { name: 'lucky' }, score: { median: 5, worst: 9, weights: 7 } },
    { setting: { name: 'broken' }, problem: 'why' },
  ]);
});

const specOf = (parts) => parseSpec(JSON.stringify({ data: 't.csv', ...parts }), 's.json');

test('grids are expanded and joined, and a table may have options of its own', () => {
  const grid = [
    { hidden: [2, [3, 4]], goal: [null, 'worst'] },
    { hidden: [2], goal: ['worst', 'robust'] },
  ];
  const spec = specOf({
    grid,
    seeds: 2,
    options: { target: 'y', effort: 'quick' },
    data: ['a', { file: 'b', options: { target: 'z' } }],
  });
  expect(spec.settings.map(({ hidden, goal }) => `${hidden} ${goal}`)).toEqual([
    '2 null',
    '2 worst',
    '3,4 null',
    '3,4 worst',
    '2 robust',
  ]);
  expect([spec.seeds, spec.tables[1].options]).toEqual([[0, 1], { target: 'z', effort: 'quick' }]);
});

test('the longest fits go first, and all settings are split by the shared column options', async () => {
  const grid = [{ hidden: [2, [9, 9], 12], ignore: ['a'] }, { effort: ['quick', 'normal'] }];
  const jobs = [];
  await sweep(specOf({ grid, folds: 2, options: { group: 'run', epochs: 3 } }), [{}], async (all) => {
    jobs.push(...all.filter(({ fold }) => fold.index === 0));
  });
  expect(jobs.map(({ options }) => options.hidden ?? options.effort)).toEqual(['normal', [9, 9], 12, 2, 'quick']);
  for (const { fold } of jobs) expect(fold.options).toEqual({ group: 'run' });
});

test.each([
  [{ fold: 3 }, /s\.json is not a valid sweep: fold: a sweep has/],
  [{ folds: 1 }, /folds/],
  [{ grid: { hidden: 4 } }, /hidden: give a list/],
  [{ grid: { hiden: [4] } }, /Unknown option "hiden"/],
  [{ grid: { hidden: [4, 'wide'] } }, /not wide/],
  [{ grid: { target: ['a', 'b'] } }, /cannot be compared/],
  [{ grid: { group: [null, 'run'] } }, /cannot be compared/],
  [{ grid: { sheet: [1, 2] } }, /cannot be compared/],
  [{ options: { seed: 1 } }, /under "seeds"/],
  [{ options: { from: 'm.json' } }, /Unknown option "from"/],
  [{ seeds: [0.5] }, /seed/],
  [{ seeds: 1000, grid: { hidden: times(1000, (i) => i + 1) } }, /5,000,000 fits/],
])('a bad spec is refused (%#)', (parts, reason) => expect(() => specOf(parts)).toThrow(reason));
