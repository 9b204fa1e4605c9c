// Whether status 0 means that the tolerance holds between the rows, on generated datasheets.
import { quantile } from '../../src/core/arrays.ts';
import { percent } from '../../src/core/words.ts';
import { fit } from '../../src/node/main.ts';
import { datasheet } from '../support/datasheets.ts';
import { table } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';

/** The tables below this number served to tune the method. */
const FIRST = Number(process.env.TIGHTFIT_FIRST_TABLE ?? 1000);

async function trial(seed: number) {
  const { kind, random, rows, truth } = datasheet(seed);
  const best = await fit(rows, { target: 'y', threads: 1 });
  const [bestError, atRows] = [best.model.evaluate(truth).maxError.y, best.summary.training.maxError.y];
  // From too tight to ample, so that many cases lie near the line.
  const tolerance = bestError * random.logUniform(0.5, 20);
  const start = process.cpuUsage();
  const { model, summary } = await fit(rows, { target: 'y', threads: 1, tolerance });
  const [met, error] = [summary.stop === 'tolerance-met', model.evaluate(truth).maxError.y];
  const seconds = process.cpuUsage(start).user / 1e6;
  return { kind, rows: rows.length, tolerance, bestError, atRows, met, error, weights: summary.weights, seconds };
}

export default async function () {
  const row = table(
    'Table',
    'Rows',
    'Tolerance / best true error',
    'Met',
    'True error / tolerance',
    'Weights',
    'CPU s',
  );
  const all = [];
  for (let seed = FIRST; seed < FIRST + repeats(120); seed++) {
    if (!isChosen(datasheet(seed).kind)) continue;
    const own = await trial(seed);
    row(
      `${own.kind} ${seed}`,
      own.rows,
      own.tolerance / own.bestError,
      own.met ? 'yes' : 'no',
      own.error / own.tolerance,
      own.weights,
      own.seconds,
    );
    all.push(own);
  }
  const total = table('Of the tables where', 'Count', 'Share where', 'Share', 'Target');
  const share = (
    among: string,
    some: typeof all,
    what: string,
    holds: (own: (typeof all)[0]) => boolean,
    target?: string,
  ) => total(among, some.length, what, percent(some.filter(holds).length / some.length), target);
  const easy = all.filter(({ bestError, tolerance }) => bestError < tolerance / 2);
  share(
    'the status is 0',
    all.filter(({ met }) => met),
    'the true error is within 1.1 tolerances',
    ({ error, tolerance }) => error <= 1.1 * tolerance,
    '98%',
  );
  share("the best model's true error is under half the tolerance", easy, 'the status is 0', ({ met }) => met, '90%');
  share(
    'that, and it is within the tolerance of the rounded rows',
    easy.filter(({ atRows, tolerance }) => atRows <= tolerance),
    'the status is 0',
    ({ met }) => met,
  );
  const seconds = all.map((own) => own.seconds);
  console.log(`\nCPU seconds: median ${quantile(seconds, 0.5).toFixed(1)}, worst ${quantile(seconds, 1).toFixed(1)}`);
}
