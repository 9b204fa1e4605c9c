import { figure } from '../../src/core/words.ts';
import { readTable } from '../../src/node/index.ts';
import { fit } from '../../src/node/main.ts';
import { errorIn, fitAndScore, geometricMean, meanOf, medianAndWorst, sampleFile } from '../support/fits.ts';
import { honestyOf } from '../support/honesty.ts';
import { DESIGNS, FUNCTIONS, sampleLeague } from '../support/league.ts';
import { table } from '../support/measure.ts';
import { python } from '../support/python.ts';
import { isChosen, isTuning, repeats } from '../support/settings.ts';
import { linesOf, splitFiles, splitsIn } from '../support/splits.ts';

const SPLITS = { autompg: 4, autos: 5, concreteslump: 5, forest: 3, gas: 1, pendulum: 4, sml: 1, solar: 3 };
const seeds = Array.from({ length: repeats(3) }, (_, seed) => seed + (isTuning ? 0 : 100));

/** Our error and the width of our intervals, each over the Gaussian process's, and our coverage. */
async function compared(samples) {
  const files = samples.flatMap(({ training, test }, at) => [
    sampleFile(`${at}.csv`, training),
    sampleFile(`${at}.new.csv`, test),
  ]);
  const results = [];
  for (const [at, peer] of python('league.py', ['gp', ...files]).entries()) {
    const { training, test } = samples[at];
    const fitted = await fit(training);
    const { coverage, width } = honestyOf(fitted, { x: test.x, y: test.measured });
    results.push({ error: fitted.model.evaluate(test).rmse.y / peer.error, width: width / peer.width, coverage });
  }
  return results;
}

async function functions() {
  const row = table(
    'Latin hypercube',
    'Functions',
    'RMSE over the peer’s',
    'Worst function',
    'Coverage, %',
    'Lowest',
    'Width over the peer’s',
  );
  for (const [title, design] of Object.entries(DESIGNS).filter(([title]) => isChosen(title))) {
    const all = [];
    for (const set of isTuning ? ['tuning'] : ['tuning', 'unseen'])
      for (const own of FUNCTIONS[set]) {
        const runs = await compared(seeds.map((seed) => sampleLeague(own, design, seed)));
        // A gain counts as tenfold at most.
        const [error, width] = ['error', 'width'].map((key) =>
          geometricMean(runs.map((run) => Math.max(0.1, run[key]))),
        );
        all.push({ name: own.name, set, error, width, coverage: 100 * meanOf(runs.map(({ coverage }) => coverage)) });
      }
    for (const set of isTuning ? ['tuning'] : ['all', 'unseen']) {
      const own = all.filter((result) => set === 'all' || result.set === set);
      const worst = own.toSorted((a, b) => b.error - a.error)[0];
      const [errors, coverages, widths] = ['error', 'coverage', 'width'].map((key) => own.map((result) => result[key]));
      row(
        title,
        `${own.length}, ${set}`,
        geometricMean(errors),
        `${figure(worst.error, 2)} (${worst.name})`,
        meanOf(coverages),
        Math.min(...coverages),
        geometricMean(widths),
      );
    }
  }
}

async function idleInputs() {
  const row = table('500 rows of 10 inputs, half of them idle, 10% noise', 'RMSE over the peer’s: median / worst');
  const fiveInputs = [...FUNCTIONS.tuning, ...(isTuning ? [] : FUNCTIONS.unseen)].filter(
    ({ ranges }) => ranges.length === 5,
  );
  const samples = fiveInputs.map(({ ranges, f }, at) => {
    const wide = { ranges: [...ranges, ...ranges], f: (x) => f(x.slice(0, 5)) };
    return sampleLeague(wide, { rowsPerInput: 50, noise: 0.1 }, seeds[0] + at);
  });
  row(`${samples.length} functions`, medianAndWorst((await compared(samples)).map(({ error }) => error)));
}

function publicTables() {
  const row = table(
    'Table',
    'Splits',
    'tightfit',
    'Gaussian process',
    'CatBoost',
    'Over the better',
    'Seconds: ours, and theirs',
  );
  const ratios = [];
  for (const [name, count] of Object.entries(SPLITS)) {
    const runs = splitsIn(`league/${name}.test-rows.txt`)
      .slice(0, repeats(count))
      .map((isTest) => {
        const files = splitFiles(linesOf(`league/${name}.csv`), isTest);
        return [
          fitAndScore(files[0], files[1]),
          ...['gp', 'catboost'].flatMap((peer) => python('league.py', [peer, ...files], 2)),
        ];
      });
    const [errors, seconds] = ['error', 'seconds'].map((key) =>
      runs[0].map((_, at) => meanOf(runs.map((run) => run[at][key]))),
    );
    ratios.push(errors[0] / Math.min(errors[1], errors[2]));
    row(name, runs.length, ...errors, ratios.at(-1), seconds.map((own) => figure(own, 2)).join(', '));
  }
  row('Geometric mean', '', '', '', '', geometricMean(ratios), '');
}

/** Both sides are timed inside their processes, from the table in memory to the fitted model. */
async function quickFits() {
  const row = table(
    '--effort quick, against the peer with the lower error',
    'Tables',
    'As low an error',
    'In half its time',
    'Both',
    'RMSE over its',
    'Time over its',
  );
  const generated = Object.entries(DESIGNS).map(([title, design]) => {
    const samples = FUNCTIONS[isTuning ? 'tuning' : 'unseen'].map((own) => sampleLeague(own, design, seeds[0]));
    const write = ({ training, test }, at) => [sampleFile(`${at}.csv`, training), sampleFile(`${at}.new.csv`, test)];
    return [title, () => samples.map(write)];
  });
  const publicFiles = (name) =>
    splitFiles(linesOf(`league/${name}.csv`), splitsIn(`league/${name}.test-rows.txt`)[0], name);
  for (const [title, write] of [...generated, ['Public tables', () => Object.keys(SPLITS).map(publicFiles)]]) {
    if (isTuning && title === 'Public tables') continue;
    const [pairs, ratios] = [write(), []];
    const peers = ['gp', 'catboost'].map((peer) => python('league.py', [peer, ...pairs.flat()], 2));
    for (const [at, files] of pairs.entries()) {
      const [training, test] = await Promise.all(files.map((file) => readTable(file)));
      const started = performance.now();
      const { model } = await fit(training, { effort: 'quick' });
      const seconds = (performance.now() - started) / 1000;
      const [better] = peers.map((own) => own[at]).sort((a, b) => a.error - b.error);
      ratios.push({ error: errorIn(model.evaluate(test)) / better.error, time: seconds / better.seconds });
    }
    const counts = [(own) => own.error <= 1, (own) => own.time <= 0.5, (own) => own.error <= 1 && own.time <= 0.5];
    row(
      title,
      ...[() => true, ...counts].map((holds) => String(ratios.filter(holds).length)),
      geometricMean(ratios.map(({ error }) => Math.max(0.1, error))),
      geometricMean(ratios.map(({ time }) => time)),
    );
  }
}

function smallFit() {
  const row = table('100 rows of 8 inputs', 'Seconds, whole process: median / worst');
  const eightInputs = FUNCTIONS.tuning.concat(FUNCTIONS.unseen).filter(({ ranges }) => ranges.length === 8);
  for (const own of eightInputs) {
    const files = seeds.map((seed) =>
      sampleFile(`${seed}.csv`, sampleLeague(own, { rowsPerInput: 12.5, noise: 0 }, seed).training),
    );
    row(own.name, medianAndWorst(files.map((file) => fitAndScore(file, file).seconds)));
  }
}

export default async function () {
  await functions();
  if (isChosen('idle')) await idleInputs();
  if (!isTuning && isChosen('public')) publicTables();
  if (isChosen('quick')) await quickFits();
  if (isChosen('time')) smallFit();
}
