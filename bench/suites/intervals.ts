import { indices, quantile, sum } from '../../src/core/arrays.ts';
import { asNumbers } from '../../src/data/views.ts';
import { readModel, readTable } from '../../src/node/index.ts';
import { scratchFile, table, timedCli } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';
import { linesOf, splitFiles, splitsIn } from '../support/splits.ts';

const LEVEL = 0.95;
const TABLES = {
  yacht: ['--target', 'residuary_resistance'],
  energy: ['--target', 'heating_load', '--ignore', 'cooling_load'],
  concrete: ['--target', 'strength_mpa'],
  'power-plant': ['--target', 'power_mw'],
};

async function measure(name, isTest) {
  const files = splitFiles(linesOf(`tables/${name}.csv`), isTest);
  timedCli('fit', files[0], ...TABLES[name], '--out', scratchFile('model.json'));
  const [model, test] = [await readModel(scratchFile('model.json')), await readTable(files[1])];
  const [target, low, high] = model.predictTable(test, { interval: LEVEL });
  const truth = asNumbers(
    test,
    test.columns.find((column) => column.name === target.name),
  );
  const covered = indices(test.rows).filter((row) => low.values[row] <= truth[row] && truth[row] <= high.values[row]);
  const width = (sum(high.values) - sum(low.values)) / test.rows;
  return { percent: (100 * covered.length) / test.rows, width, rmse: model.evaluate(test).rmse[target.name] };
}

export default async function () {
  const row = table('Table', 'Splits', 'Covered, %', 'Median split', 'Lowest', 'Highest', 'Mean width', 'Mean RMSE');
  for (const name of Object.keys(TABLES).filter(isChosen)) {
    const splits = splitsIn(`tables/splits/${name}.test-rows.txt`);
    const results = [];
    for (const split of splits.slice(0, repeats(splits.length))) results.push(await measure(name, split));
    const mean = (key) => sum(results.map((result) => result[key])) / results.length;
    const percents = results.map(({ percent }) => percent);
    row(
      name,
      results.length,
      mean('percent'),
      ...[0.5, 0, 1].map((share) => quantile(percents, share)),
      mean('width'),
      mean('rmse'),
    );
  }
}
