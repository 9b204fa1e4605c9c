// What each part of `auto` buys: the same budget with that part taken out. One thread, and no timings.
import { policy } from '../../src/auto/policy.ts';
import { Random } from '../../src/core/random.ts';
import { figure } from '../../src/core/words.ts';
import { problems, sampleProblem } from '../../src/experiments/problems.ts';
import { fit } from '../../src/node/main.ts';
import { geometricMean } from '../support/fits.ts';
import { uniformPoints } from '../support/generated.ts';
import { honestyTable } from '../support/honesty.ts';
import { DESIGNS, FUNCTIONS, sampleLeague } from '../support/league.ts';
import { table } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';
import { sampleVariety, variety } from '../support/variety.ts';

const seeds = Array.from({ length: repeats(3) }, (_, seed) => seed);
const madeUp = (...names: string[]) => names.flatMap((name) => seeds.map((seed) => sampleVariety(variety[name], seed)));
const league = (design) => FUNCTIONS.unseen.flatMap((own) => seeds.map((seed) => sampleLeague(own, design, seed)));

const thesis = (...names: string[]) =>
  names.flatMap((name) => {
    const { training } = sampleProblem(name);
    return seeds.map((seed) => ({ training, test: training, options: { seed, hidden: [...problems[name].hidden] } }));
  });

/** Noisy sums of steps and products in skewed inputs, as measured tables have. */
function lumpy(seed: number) {
  const random = new Random(seed);
  const terms = uniformPoints(12, 3, random).map(
    ([a, b, size], at) =>
      (x) =>
        size * Number(x[at % 6] > a ** 3) * (at % 2 ? 1 : x[Math.floor(6 * b)]),
  );
  const [x, unseen] = [800, 2000].map((rows) =>
    uniformPoints(rows, 6, random).map((row) => row.map((own) => own ** 3)),
  );
  const f = (row) => terms.reduce((y, term) => y + term(row), 0);
  return { training: { x, y: x.map((row) => f(row) + 0.1 * random.normal()) }, test: { x: unseen, y: unseen.map(f) } };
}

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
      'the handicap of few rows': { judge: { doubt: 0 } },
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
  'Kinks and steps': {
    samples: () => madeUp('kink', 'staircase'),
    without: { 'probes between rows': { search: { probes: 0 } } },
  },
  'Noisy lumps': {
    samples: () => seeds.map(lumpy),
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
