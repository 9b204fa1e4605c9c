// What each part of `auto` buys: the same budget with that part taken out. One thread, and no timings.
import { policy } from '../../src/auto/policy.ts';
import { figure } from '../../src/core/words.ts';
import { fit } from '../../src/node/main.ts';
import { problems, sampleProblem } from '../../src/papers/experiments/problems.ts';
import { geometricMean } from '../support/fits.ts';
import { honestyTable } from '../support/honesty.ts';
import { DESIGNS, FUNCTIONS, sampleLeague } from '../support/league.ts';
import { table } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';
import { linesOf, splitsIn } from '../support/splits.ts';
import { sampleVariety, variety } from '../support/variety.ts';

const seeds = Array.from({ length: repeats(3) }, (_, seed) => seed);
const madeUp = (...names: string[]) => names.flatMap((name) => seeds.map((seed) => sampleVariety(variety[name], seed)));
const league = (design) => FUNCTIONS.unseen.flatMap((own) => seeds.map((seed) => sampleLeague(own, design, seed)));

const thesis = (...names: string[]) =>
  names.flatMap((name) => {
    const { training } = sampleProblem(name);
    return seeds.map((seed) => ({ training, test: training, options: { seed, hidden: [...problems[name].hidden] } }));
  });

/** On the literature's splits, whose test rows lie at known settings. */
const publicTable = (name: string, target: number) =>
  seeds.map((split) => {
    const rows = linesOf(`tables/${name}.csv`)
      .slice(1)
      .map((line) => line.split(',').map(Number));
    const isTest = splitsIn(`tables/splits/${name}.test-rows.txt`)[split];
    const [training, test] = [false, true].map((tests) => {
      const own = rows.filter((_, row) => isTest(row) === tests);
      return { x: own.map((row) => row.slice(0, target)), y: own.map((row) => row[target]) };
    });
    return { training, test, options: { split: 'rows' } };
  });

const layouts = (...designs: string[]) =>
  Array.from({ length: 36 * seeds.length }, (_, at) => honestyTable(72_000 + at)).filter(({ design }) =>
    designs.includes(design),
  );

/** Each part is taken out by entries of the policy, or by options. */
const STUDIES = {
  'Ten rows an input': {
    samples: () => league(DESIGNS['10 rows an input']),
    without: {
      transforms: { options: { transform: 'none' } },
      'kernel units and polynomials': { options: { activation: 'tanh' } },
      'the penalty for few rows': { judge: { smallSamplePenalty: 0 } },
    },
  },
  'Set-points and factorials': {
    samples: () => layouts('set-points', 'factorial'),
    without: { 'the search for structure': { options: { split: 'rows' } } },
  },
  'The papers’ fine features and square': {
    samples: () => thesis('fine-features', 'square'),
    without: {
      're-seeding': { search: { restarts: 5 } },
      restarts: { search: { restarts: 0 } },
      softening: { search: { softening: 0 } },
    },
  },
  'Energy and concrete': {
    samples: () => [...publicTable('energy', 8), ...publicTable('concrete', 8)],
    without: { averaging: { ensemble: { members: 1 } }, 'soft steps': { ensemble: { steps: 0 } } },
  },
  'A product among 60 inputs': {
    samples: () => madeUp('product among 60 inputs'),
    without: { 'the screen': { screen: { fewestInputs: Infinity } } },
  },
};

async function errorsWith(samples, { options: common, ...changes }) {
  const before = structuredClone(policy);
  for (const [group, entries] of Object.entries(changes)) Object.assign(policy[group], entries);
  const errors = [];
  for (const { training, test, options } of samples)
    errors.push((await fit(training, { ...options, ...common, threads: 1 })).model.evaluate(test).rmse.y);
  Object.assign(policy, before);
  return errors;
}

export default async function () {
  const row = table('Problems', 'Fits', 'Without', 'RMSE over the default’s', 'At worst');
  for (const [title, study] of Object.entries(STUDIES).filter(([title]) => isChosen(title))) {
    const samples = study.samples();
    const usual = await errorsWith(samples, {});
    for (const [part, changes] of Object.entries(study.without)) {
      // Errors near rounding differ by any factor, so none counts as more than tenfold.
      const ratios = (await errorsWith(samples, changes)).map((error, at) =>
        Math.min(10, Math.max(0.1, error / usual[at])),
      );
      row(title, samples.length, part, geometricMean(ratios), figure(Math.max(...ratios), 2));
    }
  }
}
