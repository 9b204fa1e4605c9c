import { expect, test } from 'vitest';
import { logImprovement } from '../../src/analysis/suggest/improvement.ts';
import { explore, InputError, suggest } from '../../src/node/main.ts';
import { csv, times, workspace } from '../support/cli.ts';
import { randomRows } from '../support/polynomials.ts';

const bowl = ({ a, b }) => (a - 0.3) ** 2 + (2 * (b - 7) ** 2) / 100;
const bowlRows = (count) =>
  randomRows(count, (random) => ({ b: random.uniform(0, 10), a: random.uniform() })).map((row) => ({
    ...row,
    y: bowl(row),
  }));
const leastGap = (points) =>
  Math.min(...points.flatMap((p, i) => points.slice(0, i).map((q) => Math.hypot(...p.map((own, k) => own - q[k])))));

test('the expected improvement is right far into its tail', () => {
  // From φ(z) + z Φ(z), in SciPy.
  const known = [
    [0, 0.3989422804014327],
    [1, 1.0833154705876864],
    [-2, 0.008490702616829637],
    [-3, 0.0003821543170477],
    [-10, 7.47456025458e-25],
  ];
  for (const [z, value] of known) expect(logImprovement(z)).toBeCloseTo(Math.log(value), 5);
});

test('a first design is a Latin hypercube whose points lie apart, over numbers, decades, steps and categories', async () => {
  const { runs, inputs } = await suggest([], {
    range: 'a=0:1,k=1:1e4,n=2:8:2,metal=tin|zinc',
    fix: 'g=9.8',
    log: 'k',
    count: 20,
  });
  expect(inputs).toEqual(['a', 'k', 'n', 'metal', 'g']);
  const sorted = (of) => runs.map(of).sort((p, q) => p - q);
  expect(sorted(({ a }) => Math.floor(20 * a))).toEqual(times(20, (i) => i));
  expect(sorted(({ k }) => Math.floor(5 * Math.log10(k)))).toEqual(times(20, (i) => i));
  expect(sorted(({ n }) => n)).toEqual(times(20, (i) => 2 + 2 * Math.floor(i / 5)));
  expect(runs.filter(({ metal, g }) => metal === 'tin' && g === 9.8)).toHaveLength(10);
  const plain = await suggest([], { range: { a: [0, 1], b: [0, 1] } });
  expect(plain.runs).toHaveLength(20);
  expect(leastGap(plain.runs.map(Object.values))).toBeGreaterThan(0.15);
});

test('heads for the optimum, with a batch that is spread out', async () => {
  const [best] = (await suggest(bowlRows(15), { minimize: 'y' })).runs;
  expect(Object.keys(best)).toEqual(['b', 'a']);
  expect(bowl(best)).toBeLessThan(0.003);
  const { runs } = await suggest(bowlRows(8), { maximize: 'y', count: 4, range: 'a=0:1,b=0:10' });
  expect(leastGap(runs.map(({ a, b }) => [a, b / 10]))).toBeGreaterThan(0.05);
  expect(Math.max(...runs.map(bowl))).toBeGreaterThan(1.2);
});

test('fills a hole, and gathers at a spike', async () => {
  const rowsOf = (xs, f) => xs.map((x) => ({ x, y: f(x) }));
  const holed = rowsOf([0, 1, 2, 3, 7, 8, 9, 10], Math.sin);
  expect(Math.abs((await suggest(holed)).runs[0].x - 5)).toBeLessThan(1.2);
  const spiked = rowsOf(
    times(21, (i) => i),
    (x) => x / 10 + Math.exp(-((x - 14.2) ** 2)),
  );
  const { runs } = await suggest(spiked, { count: 4 });
  for (const { x } of runs) expect(Math.abs(x - 14.2)).toBeLessThan(3);
});

test('repeats no run, finished or not, and says when none is left', async () => {
  const rows = [1, 2, 3, 5, 6].map((n) => ({ n, y: n === 6 ? null : n * n }));
  const { runs, notes } = await suggest(rows, { minimize: 'y', range: 'n=1:7:1', count: 5 });
  expect(runs.map(({ n }) => n).sort()).toEqual([4, 7]);
  expect(notes.join()).toContain('Only 2 new runs');
  await expect(suggest(rows, { range: 'n=1:3:1' })).rejects.toThrow('is in the table');
  const [next] = (await suggest(rows.slice(0, 4), { minimize: 'y' })).runs;
  expect(Math.min(...rows.map(({ n }) => Math.abs(n - next.n)))).toBeGreaterThan(1e-4);
});

test.each([
  [{ minimize: 'cost' }, /no column "cost"/],
  [{ fix: 'a=1,b=2' }, /nothing to choose/],
  [{ range: 'a=3:2' }, /"a" is empty/],
  [{ minimize: 'y', range: 'y=0:1' }, /"y", which is no input/],
  [{ minimize: 'a', target: 'y' }, /not among those of --target/],
  [{ log: 'a', range: 'a=0:1' }, /one sign/],
])('refuses %j', async (options, message) => {
  const error = await suggest(bowlRows(6), options).catch((own) => own);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test.each([{ split: 'rows' }, { time: 'a' }, { group: 'a' }])('%o is refused, since no rows are held out', (option) =>
  expect(suggest(bowlRows(8), option)).rejects.toThrow(Object.keys(option)[0]),
);

test('the command prints the inputs as CSV in the order of the table, which may be a header alone', () => {
  const { tightfit } = workspace({
    'new.csv': 'b,a,y\n',
    'runs.csv': csv(['b', 'a', 'y'], bowlRows(8).map(Object.values)),
  });
  expect(tightfit('suggest new.csv --range a=0:4,b=0:8 --count 2').stdout).toMatch(/^b,a\n([26],[13]\n){2}$/);
  expect(tightfit('suggest new.csv --range a=0:4')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('range of "b"'),
  });
  expect(tightfit('suggest runs.csv --minimize y --fix a=0.5').stdout).toMatch(/^b,a\n[\d.]+,0.5\n$/);
});

const range = { a: [0, 1], b: [0, 10] };

test('the loop stops at a run that is good enough, and steers clear of runs that fail', async () => {
  const seen = [];
  const simulate = async (inputs) => (inputs.a > 0.8 ? null : { loss: bowl(inputs) });
  const found = await explore(simulate, {
    range,
    minimize: 'loss',
    until: 1e-3,
    budget: 30,
    threads: 1,
    onRun: (row) => seen.push(row),
  });
  expect(found).toMatchObject({ stop: 'target-reached', best: found.rows.at(-1), summary: { targets: ['loss'] } });
  expect(found.best.loss).toBeLessThanOrEqual(1e-3);
  expect(found.rows).toHaveLength(seen.length);
  expect(found.rows.some(({ loss }) => loss === null)).toBe(true);
});

test('the loop stops once new runs are predicted within the tolerance', async () => {
  const { stop, rows, model } = await explore(({ x }) => Math.sin(x), {
    range: 'x=0:6',
    tolerance: 0.01,
    budget: 40,
    batch: 5,
    threads: 1,
  });
  expect([stop, rows.length < 40]).toEqual(['tolerance', true]);
  expect(model.predict({ x: 2.2 }).y).toBeCloseTo(Math.sin(2.2), 2);
});

test('the loop keeps to its budget, and keeps its runs when the function throws', async () => {
  expect(await explore(bowl, { range, budget: 1 })).toMatchObject({ stop: 'budget', rows: [{}] });
  let calls = 0;
  const error = new Error('no licence');
  const failing = (inputs) => (++calls > 1 ? Promise.reject(error) : bowl(inputs));
  expect(await explore(failing, { range, budget: 9 })).toMatchObject({ stop: 'failed', error, rows: [{}] });
  await expect(explore(() => 'high', { range, budget: 9 })).rejects.toThrow('must give a number');
  await expect(explore(bowl, { range })).rejects.toThrow('needs a budget');
});
