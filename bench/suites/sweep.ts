// Sweeps through a Redis server on loopback: what a second worker gains, and what the queue costs.
import { mkdirSync } from 'node:fs';
import { quantile } from '../../src/core/arrays.ts';
import { csv, times } from '../../test/support/cli.ts';
import { start } from '../../test/support/process.ts';
import { startRedis } from '../../test/support/redis.ts';
import { scratchFile, table } from '../support/measure.ts';
import { isChosen, repeats } from '../support/settings.ts';

const tightfit = (...args: string[]) => start(process.execPath, ['dist/cli.js', ...args]);
let sweeps = 0;

/** The whole coordinator process, with no earlier results. */
async function timed(spec: string, ...args: string[]) {
  const began = performance.now();
  const { status, stdout, stderr } = await tightfit(
    'sweep',
    spec,
    '--json',
    '--out',
    scratchFile(`out-${sweeps++}`),
    ...args,
  ).ended;
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - began) / 1000, fits: JSON.parse(stdout).fits.done };
}

/** Each run has new workers, so that none is warmer than a local sweep. */
async function queued(spec: string, url: string, count: number) {
  const workers = times(count, () => tightfit('worker', '--queue', url, '--threads', '1'));
  try {
    for (const { until, printed } of workers) await until(() => printed.stderr.includes('Taking'));
    return await timed(spec, '--queue', url);
  } finally {
    await Promise.all(workers.map(({ kill }) => kill('SIGTERM')));
  }
}

function specFor(name: string, rows: number, options: object, seeds: number) {
  const data = scratchFile(
    `${name}.csv`,
    csv(
      ['x', 'y'],
      times(rows, (i) => [i / rows, Math.sin((9 * i) / rows) + 0.05 * Math.sin(i * i)]),
    ),
  );
  return scratchFile(`${name}.json`, JSON.stringify({ data, options, seeds, folds: 5 }));
}

export default async function () {
  mkdirSync(scratchFile('redis'));
  const redis = await startRedis(scratchFile('redis'));
  const row = table('Case', 'Fits', 'Baseline, s', 'Measured, s', 'Median', 'Worst', 'Target');
  async function compare(name, target, runs, figureOf, worstOf) {
    if (!isChosen(name)) return;
    const pairs = [];
    for (let run = 0; run < repeats(3); run++) pairs.push([await runs[0](), await runs[1]()]);
    const figures = pairs.map(([base, own]) => figureOf(base.seconds, own.seconds, own.fits));
    const seconds = [0, 1].map((side) =>
      quantile(
        pairs.map((pair) => pair[side].seconds),
        0.5,
      ),
    );
    row(name, pairs[0][0].fits, ...seconds, quantile(figures, 0.5), worstOf(...figures), target);
  }
  try {
    const tiny = specFor('tiny', 12, { hidden: 1, method: 'mse', epochs: 1 }, 60);
    // While a worker warms up, its compiler keeps a second core busy, so a brief sweep gains little.
    for (const [name, spec] of Object.entries({
      'quick fits': specFor('quick', 400, { hidden: 8, effort: 'quick' }, 24),
      'default fits': specFor('default', 400, {}, 6),
    }))
      await compare(
        `Speed-up of two one-thread workers over one, ${name}`,
        'at least 1.8',
        [1, 2].map((count) => () => queued(spec, redis.url, count)),
        (one, two) => one / two,
        Math.min,
      );
    await compare(
      'Cost of the queue over a local thread, ms a job',
      'under 20',
      [() => timed(tiny, '--threads', '1'), () => queued(tiny, redis.url, 1)],
      (local, remote, fits) => (1000 * (remote - local)) / fits,
      Math.max,
    );
  } finally {
    await redis.kill();
  }
}
