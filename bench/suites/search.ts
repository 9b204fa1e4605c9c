// The papers' problems and the goals of `auto`, from ten seeds. Each cell is the median and the worst.
import { typeKTable } from '../../examples/type-k.mjs';
import { Random } from '../../src/core/random.ts';
import { problems, sampleProblem } from '../../src/papers/experiments/problems.ts';
import { fitAndScore, medianAndWorst, PEERS, peerFits, sampleFile } from '../support/fits.ts';
import { scratchFile, table } from '../support/measure.ts';
import { dataPath, isChosen, repeats } from '../support/settings.ts';
import { sampleVariety, variety } from '../support/variety.ts';

const seeds = Array.from({ length: repeats(10) }, (_, seed) => seed);
const spread = (runs, measure) => medianAndWorst(runs.map(measure));
const secondsOf = (runs) => spread(runs, (run) => run.seconds);

function thesisProblems() {
  const row = table('Training MSE', 'tightfit', 'Seconds', ...PEERS);
  for (const name of ['three-notch', 'fine-features', 'segments', 'square'].filter(isChosen)) {
    const [file, hidden] = [sampleFile('t.csv', sampleProblem(name).training), problems[name].hidden.join()];
    const runs = seeds.map((seed) => fitAndScore(file, file, '--hidden', hidden, '--seed', seed));
    const peers = runs.map(({ seconds }, seed) => peerFits(file, file, hidden, seconds, seed));
    const peerCells = PEERS.map((_, peer) => spread(peers, (own) => own[peer]?.error ** 2));
    row(
      name,
      spread(runs, ({ error }) => error ** 2),
      secondsOf(runs),
      ...peerCells,
    );
  }
}

function goals() {
  const row = table('Case', 'Measure', 'Result', 'Seconds');
  const typeK = scratchFile('type-k.csv', typeKTable());
  const regions = sampleFile('regions.csv', sampleProblem('four-regions').training);
  const wrong = ['Error rate', ({ error }) => error];
  const worst = ['Worst error, °C', ({ errors }) => errors.maxError.temperature_c];
  for (const [name, file, options, measure, of] of [
    ['two spirals', dataPath('tables/two-spirals.csv'), '--target spiral', ...wrong],
    ['two spirals', dataPath('tables/two-spirals.csv'), '--target spiral --hidden 10,10', ...wrong],
    ['four regions', regions, '--task classify', ...wrong],
    ['four regions', regions, '--task classify --hidden 10,10', ...wrong],
    ['type K', typeK, '--effort normal', ...worst],
    ['type K', typeK, '--hidden 9', 'RMSE, °C', ({ error }) => error],
    ['type K', typeK, '--hidden 9 --goal worst', ...worst],
    ['type K', typeK, '--tolerance 0.06', 'Weights', ({ json, status }) => (status === 0 ? json.weights : Infinity)],
  ].filter(([name, , options]) => isChosen(`${name} ${options}`))) {
    const runs = seeds.map((seed) => fitAndScore(file, file, ...options.split(' '), '--seed', seed));
    row(`${name} \`${options}\``, measure, spread(runs, of), secondsOf(runs));
  }

  const smooth = {
    'type K': [typeK, 9],
    ripple: [sampleFile('ripple.csv', sampleVariety(variety.ripple).training), 16],
  };
  for (const [name, [file, hidden]] of Object.entries(smooth).filter(([name]) => isChosen(`${name} gain`))) {
    const worstOf = (goal, seed) =>
      Object.values(fitAndScore(file, file, '--hidden', hidden, '--goal', goal, '--seed', seed).errors.maxError)[0];
    row(
      `${name} \`--hidden ${hidden}\``,
      'Worst error, `worst` over `average`',
      spread(seeds, (seed) => worstOf('worst', seed) / worstOf('average', seed)),
    );
  }

  for (const name of ['noisy sine', 'waves, light noise', 'chirp'].filter((name) => isChosen(`${name} robust`))) {
    const runs = seeds.map((seed) => {
      const { training, test } = sampleVariety(variety[name], seed);
      const random = new Random(seed);
      const isGood = (_, at) => at % 5 !== 4;
      const spoilt = training.y.map((y, at) =>
        isGood(y, at) ? y : y + Math.sign(random.normal()) * random.uniform(2, 10),
      );
      const testFile = sampleFile('test.csv', test);
      const clean = fitAndScore(
        sampleFile('t.csv', { x: training.x.filter(isGood), y: training.y.filter(isGood) }),
        testFile,
        '--seed',
        seed,
      );
      const robust = fitAndScore(
        sampleFile('t.csv', { ...training, y: spoilt }),
        testFile,
        '--seed',
        seed,
        '--goal',
        'robust',
      );
      return { ...robust, ratio: robust.error / clean.error };
    });
    row(
      `${name}, 20% wrong, \`--goal robust\``,
      'Test RMSE over a fit to the clean rows',
      spread(runs, ({ ratio }) => ratio),
      secondsOf(runs),
    );
  }
}

export default async function () {
  thesisProblems();
  goals();
}
