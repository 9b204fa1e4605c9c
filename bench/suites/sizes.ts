// Time and memory of whole commands, from tiny tables to large ones and across the sizes where `auto` changes solver.
import { spawnSync } from 'node:child_process';
import { Random } from '../../src/core/random.ts';
import { figure } from '../../src/core/words.ts';
import { csv } from '../../test/support/csv.ts';
import { fitAndScore, peerFits } from '../support/fits.ts';
import { scratchFile, secondsPerCall, table, timedCli } from '../support/measure.ts';
import { isChosen } from '../support/settings.ts';

/** Rows, inputs, targets, noise, and options. */
const FITS = [
  [50, 3, 1, 0.1],
  [100, 4, 1, 0.1],
  [100, 30, 1, 0.1],
  [300, 1000, 1, 0.1],
  [500, 7, 5, 0],
  [1000, 7, 50, 0.1],
  [2000, 13, 1, 0.1],
  [2000, 13, 1, 0.1, '--hidden', '17,9'],
  [2000, 13, 1, 0.1, '--hidden', '31,19'],
  [2000, 13, 1, 0.1, '--hidden', '101,53'],
  [2000, 13, 1, 0.1, '--goal', 'worst'],
  [2000, 13, 1, 0.1, '--goal', 'robust'],
  [2000, 13, 1, 0.1, '--tolerance', '0.5'],
  [2000, 13, 1, 0.1, '--method', 'gdc'],
  [2000, 13, 1, 0.1, '--method', 'newton'],
  [5000, 1, 1, 0.1],
  [5000, 200, 1, 0.1],
  [20_000, 1000, 1, 0.1],
  [25_000, 20, 1, 0.1, '--hidden', 23],
  [50_000, 20, 1, 0.1, '--hidden', 23],
  [100_000, 20, 1, 0.1, '--hidden', 23],
  [1_000_000, 10, 1, 0.1],
];

const names = (prefix: string, length: number) => Array.from({ length }, (_, i) => `${prefix}${i}`);

/** Each target is a smooth function of three inputs. */
function tableFile(name: string, rows: number, inputs: number, targets: number, noise: number) {
  const random = new Random(rows + name.length);
  const lines = Array.from({ length: rows }, () => {
    const x = Array.from({ length: inputs }, () => Number(random.uniform(-1, 1).toFixed(5)));
    const at = (i) => x[i % inputs];
    const y = Array.from(
      { length: targets },
      (_, j) => Math.sin(2 * at(j)) + at(j + 1) * at(j + 2) + noise * random.normal(),
    );
    return [...x, ...y.map((value) => value.toFixed(9))];
  });
  return scratchFile(name, csv([...names('in', inputs), ...names('out', targets)], lines));
}

async function commands() {
  const row = table('Command, on 1,000 rows and 7-13-1', 'ms more than bare Node');
  const file = tableFile('t.csv', 1000, 7, 1, 0.1);
  const [model, out] = [scratchFile('model.json'), scratchFile('out.json')];
  timedCli('fit', file, '--hidden', 13, '--out', model);
  const time = (...args) => secondsPerCall(() => spawnSync(process.execPath, args.map(String)), 0.001);
  const bare = await time('-e', '');
  for (const args of [
    ['--help'],
    ['predict', model, file],
    ['predict', model, file, '--interval', 0.95],
    ['evaluate', model, file],
    ['inspect', model, file],
    ['export', model, '--to', 'c'],
    ['export', model, '--to', 'onnx', '--out', out],
    ['prune', model, file, '--out', out],
    ['fit', file, '--hidden', 13, '--out', out],
    ['fit', file, '--hidden', 13, '--out', out, '--report', scratchFile('report.html')],
  ])
    row(
      args.filter((arg) => !String(arg).includes('/')).join(' '),
      1000 * ((await time('dist/cli.js', ...args)) - bare),
    );
}

export default async function () {
  if (isChosen('commands')) await commands();
  const row = table(
    'Rows × inputs × targets',
    'Seconds',
    'MB',
    'RMSE from the truth',
    'Weights',
    'MLP',
    'Boosted trees',
  );
  for (const [rows, inputs, targets, noise, ...options] of FITS) {
    const name = [`${rows} × ${inputs} × ${targets}`, ...(noise ? [] : ['clean']), ...options].join(' ');
    if (!isChosen(name)) continue;
    const [train, test] = [
      tableFile('train.csv', rows, inputs, targets, noise),
      tableFile('t.csv', 2000, inputs, targets, 0),
    ];
    const { seconds, megabytes, error, json } = fitAndScore(
      train,
      test,
      '--target',
      names('out', targets).join(),
      ...options,
    );
    const chosen = rows * inputs > 2e6 ? ['Boosted trees'] : ['MLP', 'Boosted trees'];
    const [mlp, , , trees] = targets === 1 && options.length === 0 ? peerFits(train, test, '-', 0, 0, chosen) : [];
    const shown = [mlp, trees].map((peer) => peer && `${figure(peer.error, 2)} (${figure(peer.seconds, 2)} s)`);
    row(name, seconds, megabytes, error, String(json.weights), ...shown);
  }
}
