// Putting a model to work, beside SMT. --case takes search, learning, slopes, optimize, sobol or monotone.
// SMT's EGO takes about four minutes a seed; --repeats limits the seeds.
import { fitOn } from '../../src/api/fit.ts';
import { inspect, optimize, suggest } from '../../src/api/index.ts';
import { quantile } from '../../src/core/arrays.ts';
import { Random } from '../../src/core/random.ts';
import { figure } from '../../src/core/words.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { times } from '../../test/support/cli.ts';
import { engineering } from '../support/engineering.ts';
import { deviationOf, inRanges, latinHypercube, uniformPoints } from '../support/generated.ts';
import { scratchFile, table } from '../support/measure.ts';
import { firstRuns, goalOf, MOST_RUNS, optima } from '../support/optima.ts';
import { python } from '../support/python.ts';
import { isChosen, repeats, withPeers } from '../support/settings.ts';

const { exp, sin, cos, atan, PI } = Math;
const median = (values) => quantile(values, 0.5);
const medianAndWorst = (values) => `${figure(median(values))} (${figure(Math.max(...values))})`;
const seeds = () => times(repeats(10), (seed) => seed);
const named = (point) => Object.fromEntries(point.map((value, at) => [`x${at + 1}`, value]));
const rowsOf = (points, f) => points.map((point) => ({ ...named(point), y: f(point) }));
const fit = async (rows, options = {}) => (await fitOn(nodePlatform, rows, { threads: 1, ...options })).model;
const design = ({ ranges }, rows, seed) => inRanges(ranges, latinHypercube(rows, ranges.length, new Random(seed)));
const anywhere = (ranges, count, seed = 99) => inRanges(ranges, uniformPoints(count, ranges.length, new Random(seed)));
const errorOf = (model, { ranges, f }) => model.evaluate(rowsOf(anywhere(ranges, 2000), f)).rmse.y;
const trainedRanges = (model) => model.data.encoding.inputs.map(({ min, max }) => [min, max]);
const peer = (script, jobs) =>
  withPeers ? python(script, [scratchFile('jobs.json', JSON.stringify(jobs))]) : undefined;

async function processorSeconds(call) {
  const start = process.cpuUsage();
  const result = await call();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}

async function search() {
  const row = table('Function', 'Runs: median (worst)', "EGO's", 'Ratio of medians', 'One suggestion from 50 rows, s');
  for (const [name, problem] of Object.entries(optima)) {
    const [{ ranges, f }, goal] = [problem, goalOf(problem)];
    const options = { minimize: 'y', range: named(ranges) };
    const ours = [];
    for (const seed of seeds()) {
      const rows = rowsOf(firstRuns(ranges, seed), f);
      while (rows.length < MOST_RUNS && rows.every(({ y }) => y > goal))
        rows.push(...rowsOf((await suggest(rows, options)).runs.map(Object.values), f));
      ours.push(rows.length);
    }
    const jobs = seeds().map((seed) => ({ name, seed, ranges, goal, most: MOST_RUNS, first: firstRuns(ranges, seed) }));
    const theirs = peer('smt_ego.py', jobs)?.map(({ runs }) => runs);
    const [, seconds] = await processorSeconds(() => suggest(rowsOf(design(problem, 50, 0), f), options));
    row(name, medianAndWorst(ours), theirs && medianAndWorst(theirs), theirs && median(ours) / median(theirs), seconds);
  }
}

/** The first four have a local feature. Each has its number of runs. */
const LEARNT = {
  'Gramacy-Lee 2': { ranges: times(2, () => [-2, 6]), f: ([a, b]) => a * exp(-a * a - b * b), rows: 60 },
  humps: { ranges: [[0, 3]], f: ([x]) => 1 / ((x - 0.3) ** 2 + 0.01) + 1 / ((x - 0.9) ** 2 + 0.04) - 6, rows: 24 },
  'Genz corner peak': {
    ranges: times(3, () => [0, 1]),
    f: ([a, b, c]) => (1 + 2 * a + 3 * b + c) ** -4 + 0.05 * sin(3 * c),
    rows: 45,
  },
  'Michalewicz 2': { ...optima['Michalewicz 2'], rows: 90 },
  Branin: { ...engineering.Branin, rows: 30 },
  Friedman: { ...engineering.Friedman, rows: 60 },
  piston: { ...engineering.piston, rows: 60 },
  'OTL circuit': { ...engineering['OTL circuit'], rows: 60 },
};

async function learning() {
  const row = table('Function', 'Runs', "RMSE over a Latin hypercube's: median (worst)");
  for (const [name, problem] of Object.entries(LEARNT)) {
    const [{ ranges, f, rows: size }, ratios] = [problem, []];
    for (const seed of seeds()) {
      const rows = [];
      while (rows.length < size) {
        const count = Math.min(size - rows.length, Math.round(size / (rows.length ? 15 : 3)));
        rows.push(...rowsOf((await suggest(rows, { range: named(ranges), count, seed })).runs.map(Object.values), f));
      }
      ratios.push(
        errorOf(await fit(rows), problem) / errorOf(await fit(rowsOf(design(problem, size, seed), f)), problem),
      );
    }
    row(name, size, medianAndWorst(ratios));
  }
}

async function slopes() {
  const row = table('Function', 'Rows', 'RMSE over that without slopes: median (worst)', "Over GEKPLS's");
  for (const name of [
    'Branin',
    'six-hump camel',
    'Franke',
    'Hartmann 3',
    'Ishigami',
    'Friedman',
    'piston',
    'borehole',
  ]) {
    const problem = engineering[name];
    const [{ ranges, f }, test] = [problem, anywhere(problem.ranges, 2000)];
    const gradient = (point) =>
      point.map((value, at) => {
        const step = 1e-6 * (ranges[at][1] - ranges[at][0]);
        return (f(point.with(at, value + step)) - f(point.with(at, value - step))) / (2 * step);
      });
    const [size, ours, without] = [10 + 3 * ranges.length, [], []];
    const designs = seeds().map((seed) => design(problem, size, seed));
    for (const points of designs) {
      const columnsAt = (point) => Object.fromEntries(gradient(point).map((slope, at) => [`dy/dx${at + 1}`, slope]));
      ours.push(
        errorOf(await fit(rowsOf(points, f).map((own, at) => ({ ...own, ...columnsAt(points[at]) }))), problem),
      );
      without.push(errorOf(await fit(rowsOf(points, f)), problem));
    }
    const jobs = designs.map((x) => ({ ranges, x, y: x.map(f), slopes: x.map(gradient), test, truth: test.map(f) }));
    const theirs = peer('smt_gek.py', jobs)?.map(({ rmse }) => rmse);
    const over = (others) =>
      others?.some(Boolean)
        ? medianAndWorst(ours.flatMap((error, at) => (others[at] ? error / others[at] : [])))
        : undefined;
    row(name, size, over(without), over(theirs));
  }
}

/** The best of all trials, and of a dense sample, stands for the model's optimum. */
async function optimum() {
  const row = table('Function', 'Trials within a ten-thousandth of the spread', 'Seconds: median (worst)');
  const problems = { ...optima, Ishigami: engineering.Ishigami, 'robot arm': engineering['robot arm'] };
  for (const [name, problem] of Object.entries(problems)) {
    const model = await fit(rowsOf(design(problem, Math.min(160, 40 * problem.ranges.length), 0), problem.f));
    const sampled = model.predictTable(anywhere(trainedRanges(model), 200_000))[0].values;
    const [seconds, margin] = [[], 1e-4 * deviationOf(sampled)];
    let found = 0;
    for (const [aim, sign] of Object.entries({ minimize: 1, maximize: -1 })) {
      const values = [];
      for (const seed of seeds()) {
        const [{ outputs }, own] = await processorSeconds(() => optimize(model, { [aim]: 'y', seed }));
        values.push(sign * outputs.y);
        seconds.push(own);
      }
      const best = Math.min(...values, sign * quantile(sampled, sign > 0 ? 0 : 1));
      found += values.filter((value) => value <= best + margin).length;
    }
    row(name, `${found} of ${seconds.length}`, medianAndWorst(seconds));
  }
}

/** First-order and total indices of the function itself, by plain sampling. */
function sampledIndices({ ranges, f }, count = 1_000_000) {
  const random = new Random(7);
  const draw = () => ranges.map(([low, high]) => random.uniform(low, high));
  const sample = times(10_000, () => f(draw()));
  const [mean, first, total] = [median(sample), ranges.map(() => 0), ranges.map(() => 0)];
  let squares = 0;
  for (let point = 0; point < count; point++) {
    const [a, b] = [draw(), draw()];
    const [atA, atB] = [f(a), f(b)];
    squares += (atA - atB) ** 2 / 2;
    for (const at of ranges.keys()) {
      const change = f(a.with(at, b[at])) - atA;
      first[at] += (atB - mean) * change;
      total[at] += change ** 2 / 2;
    }
  }
  return ranges.map((_, at) => [first[at] / squares, total[at] / squares]);
}

async function sobol() {
  const row = table('Function', 'Largest error of any index: median (worst)', 'Seconds');
  for (const name of ['Ishigami', 'Branin', 'Hartmann 3', 'Friedman', 'OTL circuit', 'piston', 'borehole', 'Sobol g']) {
    const problem = engineering[name];
    const [known, errors, seconds] = [sampledIndices(problem), [], []];
    for (const seed of seeds()) {
      const model = await fit(rowsOf(design(problem, 40 * problem.ranges.length, seed), problem.f));
      const [{ sobol }, own] = await processorSeconds(() => inspect(model, undefined, { sobol: true }));
      const found = Object.values(sobol.indices.y).flatMap(({ first, total }) => [first, total]);
      errors.push(Math.max(...known.flat().map((index, at) => Math.abs(index - found[at]))));
      seconds.push(own);
    }
    row(name, medianAndWorst(errors), median(seconds));
  }
}

const unit = (inputs) => times(inputs, () => [0, 1]);
/** Each input's trend, the rows, and the noise as a share of the spread. */
const MONOTONE = {
  'logistic step': { ranges: unit(1), f: ([x]) => 1 / (1 + exp(20 - 50 * x)), trends: [1], rows: 15, noise: 0 },
  'noisy knee': { ranges: unit(1), f: ([x]) => Math.min(x, 0.4), trends: [1], rows: 40, noise: 0.2 },
  'noisy front': { ranges: unit(2), f: ([a, b]) => atan(12 * (a - b)), trends: [1, -1], rows: 60, noise: 0.1 },
  'wave and ramp': { ranges: unit(2), f: ([a, b]) => a ** 3 + cos(2 * PI * b), trends: [1, 0], rows: 40, noise: 0.03 },
  'Dette-Pepelyshev exponential': {
    ...engineering['Dette-Pepelyshev exponential'],
    trends: [1, 1, 1],
    rows: 45,
    noise: 0,
  },
  'cantilever beam': { ...engineering['cantilever beam'], trends: [-1, 1, 1, -1, -1], rows: 50, noise: 0.03 },
  Friedman: { ...engineering.Friedman, trends: [0, 0, 0, 1, 1], rows: 60, noise: 0 },
  'wing weight': { ...engineering['wing weight'], trends: [1, 0, 1, 0, 0, 0, -1, 1, 1, 1], rows: 80, noise: 0 },
};

/** Pairs differ in one input with a trend, by anything from a thousandth of its range to all of it. */
function violationsIn(model, trends, pairs) {
  const [random, ranges] = [new Random(3), trainedRanges(model)];
  const before = ranges.map(([low, high]) => new Float64Array(pairs).map(() => random.uniform(low, high)));
  const [after, moved] = [before.map((values) => values.slice()), [...trends.keys()].filter((at) => trends[at])];
  for (let pair = 0; pair < pairs; pair++) {
    const at = moved[pair % moved.length];
    const [low, high] = ranges[at];
    after[at][pair] = Math.min(
      high,
      Math.max(low, before[at][pair] + trends[at] * (high - low) * random.logUniform(1e-3, 1)),
    );
  }
  const [from, to] = [before, after].map((columns) => model.predictColumns(columns, pairs));
  return from.filter((value, pair) => to[pair] < value).length;
}

async function monotone() {
  const row = table(
    'Function',
    'Violations in a million pairs',
    'Without the options',
    'RMSE over that without them: median (worst)',
  );
  for (const [name, problem] of Object.entries(MONOTONE)) {
    const { f, trends, rows: size, noise } = problem;
    const [increasing, decreasing] = [1, -1].map((sign) =>
      trends.flatMap((trend, at) => (trend === sign ? at + 1 : [])),
    );
    const [ratios, counts] = [[], [0, 0]];
    for (const seed of seeds()) {
      const [points, random] = [design(problem, size, seed), new Random(seed)];
      const spread = noise * deviationOf(points.map(f));
      const rows = rowsOf(points, (point) => f(point) + spread * random.normal());
      const models = [await fit(rows, { increasing, decreasing }), await fit(rows)];
      for (const [at, model] of models.entries())
        counts[at] += violationsIn(model, trends, Math.ceil(1e6 / seeds().length));
      ratios.push(errorOf(models[0], problem) / errorOf(models[1], problem));
    }
    row(name, ...counts.map(String), medianAndWorst(ratios));
  }
}

export default async function () {
  for (const [name, part] of Object.entries({ search, learning, slopes, optimize: optimum, sobol, monotone }))
    if (isChosen(name)) await part();
}
