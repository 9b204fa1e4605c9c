// What each part of `auto` buys: the same budget with that part taken out. One thread, and no timings.
import { readFileSync } from 'node:fs';
import { problems, sampleProblem } from '../../src/experiments/problems.ts';
import { medianAndWorst } from '../support/fits.ts';
import { table } from '../support/measure.ts';
import { dataPath, isChosen, repeats } from '../support/settings.ts';
import { type Edit, variantOf } from '../support/variant.ts';
import { sampleVariety, variety } from '../support/variety.ts';

const [CHAIN, DESCEND] = ['strategy/search/chain.ts', 'strategy/search/descend.ts'];
const FAMILIES = 'strategy/committee/families.ts';

const thesis = (name) => async (fit, seed) =>
  (await fit(sampleProblem(name).training, { hidden: [...problems[name].hidden], seed })).summary.training.rmse.y ** 2;

const madeUp = (name) => async (fit, seed) => {
  const { training, test } = sampleVariety(variety[name], seed);
  return (await fit(training, { seed })).model.evaluate(test).rmse.y;
};

/** Every fifth row is the test, and the seed says which. */
const publicTable = (name, target) => async (fit, seed) => {
  const lines = readFileSync(dataPath(`tables/${name}.csv`), 'utf8')
    .trim()
    .split('\n')
    .slice(1);
  const [training, test] = [false, true].map((isTest) => {
    const rows = lines.filter((_, at) => (at % 5 === seed) === isTest).map((line) => line.split(',').map(Number));
    return { x: rows.map((row) => row.slice(0, target)), y: rows.map((row) => row[target]) };
  });
  return (await fit(training, { seed })).model.evaluate(test).rmse.y;
};

const STUDIES: Record<string, { cases: object; without: Record<string, Edit[]> }> = {
  'Search: training MSE': {
    cases: {
      'three notches': thesis('three-notch'),
      'fine features': thesis('fine-features'),
      square: thesis('square'),
    },
    without: {
      're-seeding': [[CHAIN, 'const layer = random.below', 'return undefined; const layer = random.below']],
      restarts: [[CHAIN, '{ shallow: 0.05, deep: 0.5 }', '{ shallow: 0, deep: 0 }']],
      softening: [[CHAIN, '{ shallow: 0.05, deep: 0.15 }', '{ shallow: 0, deep: 0 }']],
      'variable projection': [[DESCEND, '&& canProject(objective)', '&& false']],
      'geodesic acceleration': [[DESCEND, 'levenbergMarquardt({', 'levenbergMarquardt({ geodesic: false,']],
    },
  },
  'Choice: test RMSE': {
    cases: {
      kink: madeUp('kink'),
      'noisy friedman': madeUp('noisy friedman, 80 rows'),
      energy: publicTable('energy', 8),
    },
    without: {
      'tuned decay': [[DESCEND, 'decay = evidence?.decay ?? decay;', '']],
      'probes between rows': [[DESCEND, 'if (!gaps) return 0;', 'return 0;']],
      averaging: [['strategy/committee/committee.ts', 'MOST_MEMBERS = 12', 'MOST_MEMBERS = 1']],
      'steps at quantiles': [[FAMILIES, 'MOST_KNOTS = 320', 'MOST_KNOTS = 0']],
    },
  },
  'Growth: test RMSE': {
    cases: { friedman: madeUp('friedman, 5 idle inputs'), product: madeUp('product among 60 inputs') },
    without: {
      SiLU: [['strategy/single.ts', "? 'tanh' : 'silu'", "? 'tanh' : 'tanh'"]],
      'the large start': [['strategy/enlarge.ts', 'LEAST_GROWTH = 1.3', 'LEAST_GROWTH = 1e9']],
      screening: [['strategy/inputs/screen.ts', 'inputs >= 8', 'false']],
    },
  },
};

export default async function () {
  for (const [title, { cases, without }] of Object.entries(STUDIES).filter(([title]) => isChosen(title))) {
    const row = table(`${title}, without`, ...Object.keys(cases));
    for (const [part, edits] of Object.entries({ nothing: [], ...without })) {
      const { fit } = await variantOf(`${title}-${part}`, edits);
      const cells = [];
      for (const run of Object.values(cases)) {
        const results = [];
        for (let seed = 0; seed < repeats(5); seed++)
          results.push(await run((rows, options) => fit(rows, { ...options, threads: 1 }), seed));
        cells.push(medianAndWorst(results));
      }
      row(part, ...cells);
    }
  }
}
