// The papers' targets, on one thread: four regions, three notches, and pruning.
import { largest, quantile } from '../../src/core/arrays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { fit, prune } from '../../src/node/main.ts';
import { variant } from '../../src/papers/experiments/approximation.ts';
import { dampedNewtons, printedNewton } from '../../src/papers/experiments/four-regions.ts';
import { median, runGroups, tally, worst } from '../../src/papers/experiments/groups.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { teacherRows } from '../../test/support/teacher.ts';
import { medianAndWorst } from '../support/fits.ts';
import { table } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';

const monitor = new Monitor();
const bench = { monitor, pool: new Pool(monitor), full: false, seed: 0, starts: repeats(10) };

async function fourRegions() {
  const row = table('Four regions', 'No errors in under 10 s (target: 8 of 10)', 'Median, s', 'Worst, s');
  for (const group of await runGroups(bench, dampedNewtons, bench.starts)) {
    const solved = tally(group, ({ error, seconds }) => error === 0 && seconds < 10);
    row(group.label, solved, median(group, 'seconds'), worst(group, 'seconds'));
  }
  const [fixed] = await runGroups(bench, [{ ...printedNewton, untilCorrect: false }], repeats(3));
  table('Newton iterations', 'Median, s (target: 15)', 'Worst, s')(
    median(fixed, 'epochs'),
    median(fixed, 'seconds'),
    worst(fixed, 'seconds'),
  );
}

/** `--method` with no other option, on the three notches. */
async function defaults() {
  const row = table('Three notches, by default', 'Training MSE (target for gdc: 1e-6)', 'Epochs');
  const methods = ['mse', 'nrae', 'nrae-mse', 'gdc', 'egdc'].filter((method) => isChosen(`defaults of ${method}`));
  const variants = methods.map((method) => ({ label: method, problem: 'three-notch', settings: { method } }));
  for (const group of await runGroups(bench, variants, bench.starts))
    row(group.label, medianAndWorst(group.results.map(({ error }) => error)), median(group, 'epochs'));
}

/** Plain BFGS from λ = 1e20, for up to a million epochs. */
async function asPrinted() {
  const printed = variant({ full: true }, 'three-notch', 'GDC', { method: 'gdc' });
  const [{ results }] = await runGroups(bench, [printed], repeats(3));
  const row = table('Three notches, GDC as printed', 'Training MSE', 'Epochs', 'Stop');
  for (const [start, { error, epochs, stop }] of results.entries())
    row(`Start ${start + 1}`, error, String(epochs), stop);
}

async function pruning() {
  const runs = [];
  for (let seed = 0; seed < repeats(10); seed++) {
    const { training, test } = teacherRows(seed, 600);
    const { model, summary } = await fit(training, { hidden: 40, seed, threads: 1 });
    const started = performance.now();
    const pruned = await prune(model, training, { seed });
    const seconds = (performance.now() - started) / 1000;
    runs.push([
      (100 * pruned.summary.weights) / summary.weights,
      pruned.model.evaluate(test).rmse.y / model.evaluate(test).rmse.y,
      seconds,
    ]);
  }
  const row = table('Pruning 3-40-1', 'Median', 'Worst');
  ['Weights kept, % (target: 30)', 'Test RMSE, after / before (target: 1)', 'Seconds'].forEach((name, index) => {
    const values = runs.map((run) => run[index]);
    row(name, quantile(values, 0.5), largest(values));
  });
}

export default async function () {
  if (isChosen('four-regions')) await fourRegions();
  await defaults();
  if (isChosen('as printed')) await asPrinted();
  if (isChosen('pruning')) await pruning();
}
