import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, csv, times, workspace } from '../support/cli.ts';
import { start } from '../support/process.ts';

const curve = (rows, shift = 0) =>
  csv(
    ['x', 'y'],
    times(rows, (i) => [i / rows, Math.sin((6 * i) / rows) + shift + 0.01 * Math.sin(i * i)]),
  );
const CHECKPOINT = 't.model.json.checkpoint';

/** Starts a fit, and waits until it has a checkpoint. */
async function underWay({ folder, path }, options) {
  const args = `fit t.csv ${options} --checkpoint-every 0.01 --json`.split(' ');
  const fit = start(process.execPath, [CLI, ...args], { cwd: folder });
  await fit.until(() => existsSync(path(CHECKPOINT)));
  return fit;
}

test.each([
  ['the search', '--hidden 3 --effort quick'],
  ['mini-batches', '--hidden 32 --batch 8 --epochs 300'],
  ["a paper's method", '--method gdc --epochs 4000'],
])(
  'after kill -9 in %s, --resume refuses changed data, and else gives the bytes of an unbroken run',
  async (_, options) => {
    const here = workspace({ 't.csv': curve(100) });
    const { tightfit, read, write, folder } = here;
    await (await underWay(here, `${options} --threads 2`)).kill();
    write('t.csv', curve(100, 1e-9));
    expect(tightfit(`fit t.csv ${options} --resume`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('data has changed'),
    });
    write('t.csv', curve(100));
    expect(tightfit(`fit t.csv ${options} --resume --threads 1`).stderr).toContain('Resuming');
    expect(tightfit(`fit t.csv ${options} --resume --out unbroken.json`).stderr).toContain('starts afresh');
    expect(read('t.model.json')).toBe(read('unbroken.json'));
    expect(readdirSync(folder).sort()).toEqual(['t.csv', 't.model.json', 'unbroken.json']);
  },
);

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('%s saves the best model so far, and keeps the old one and the checkpoint', async (signal, expected) => {
  const here = workspace({ 't.csv': curve(2000), 't.model.json': 'old' });
  const { status, stdout } = await (await underWay(here, '--effort thorough --out t.model.json')).kill(signal);
  expect([status, here.read('t.model.1.json')]).toEqual([expected, 'old']);
  expect(JSON.parse(stdout)).toMatchObject({
    stop: 'cancelled',
    stoppedEarly: true,
    previous: 't.model.1.json',
    checkpoint: CHECKPOINT,
  });
  expect(JSON.parse(here.read('t.model.json')).provenance.stop.code).toBe('cancelled');
});

test('Ctrl-C while the report is built ends the run without it', async () => {
  const { folder, path } = workspace({ 't.csv': curve(50) });
  const args = 'fit t.csv --max-time 1e-6 --report r.html'.split(' ');
  const fit = start(process.execPath, [CLI, ...args], { cwd: folder });
  await fit.until(() => existsSync(path('t.model.json')));
  expect(await fit.kill('SIGINT')).toMatchObject({ status: 130, stdout: expect.stringContaining('not written') });
  expect(existsSync(path('r.html'))).toBe(false);
});

test('--max-time gives a usable model and status 0, however soon it runs out, and keeps the old one', () => {
  const { tightfit, read } = workspace({ 't.csv': curve(50), 't.model.json': 'good' });
  const { status, stdout } = tightfit('fit t.csv --max-time 1e-6 --json --out t.model.json');
  expect(read('t.model.1.json')).toBe('good');
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { stop: 'max-time', stoppedEarly: true }]);
  expect(JSON.parse(tightfit('evaluate t.model.json t.csv --json').stdout).rmse.y).toBeGreaterThan(0);
});

test('a tolerance that the noise forbids has status 3, and the best model is saved beside the earlier one', () => {
  const { tightfit, read } = workspace({ 't.csv': curve(30), 'm.json': 'good' });
  const { status, stdout } = tightfit('fit t.csv --tolerance 1e-4 --effort quick --threads 1 --out m.json --json');
  expect([status, JSON.parse(stdout)]).toMatchObject([3, { stop: 'tolerance-not-met', stoppedEarly: false }]);
  expect([read('m.1.json'), JSON.parse(read('m.json')).format]).toEqual(['good', 'tightfit-model']);
});

test.each([
  [1e-9, 3],
  [100, 0],
])('--tolerance %s with --max-time has status %s', (tolerance, expected) => {
  const { tightfit } = workspace({ 't.csv': curve(50) });
  const { status, stdout } = tightfit(`fit t.csv --tolerance ${tolerance} --max-time 1e-6 --threads 1`);
  expect([status, stdout.includes('was not met')]).toEqual([expected, expected === 3]);
});

test('--from starts at the saved weights, keeps the scaling, and follows the new data', () => {
  const { tightfit, read } = workspace({ 'old.csv': curve(60), 'new.csv': curve(50, 0.5) });
  const fit = (args) => JSON.parse(tightfit(`fit ${args} --effort quick --threads 1 --json`).stdout);
  const { networks } = fit('old.csv --hidden 4');
  expect(fit('old.csv --from old.model.json --max-time 1e-6 --out same.json').training.rmse.y).toBeLessThan(0.05);
  const next = fit('new.csv --from old.model.json --hidden 4 --target y --report r.html');
  expect([next.networks, next.training.rmse.y < 0.05, next.report]).toEqual([networks, true, 'r.html']);
  expect(JSON.parse(read('new.model.json')).encoding).toEqual(JSON.parse(read('old.model.json')).encoding);
  for (const change of ['--hidden 5', '--target x', '--out old.model.json'])
    expect(tightfit(`fit new.csv --from old.model.json ${change}`).status).toBe(2);
});

test('t10k images are scored, and have no effect on the model', () => {
  const { tightfit, read, write, path } = workspace();
  mkdirSync(path('images'));
  function writeSet(set, labelOf) {
    const pixels = times(40, (i) => [i % 2 ? 250 - i : i, i, 9, 200]).flat();
    write(`images/${set}-images-idx3-ubyte`, Uint8Array.of(0, 0, 8, 3, 0, 0, 0, 40, 0, 0, 0, 2, 0, 0, 0, 2, ...pixels));
    write(`images/${set}-labels-idx1-ubyte`, Uint8Array.of(0, 0, 8, 1, 0, 0, 0, 40, ...times(40, labelOf)));
  }
  const fit = (more) => tightfit(`fit images --hidden 8 --effort quick --threads 1 ${more}`.trim());
  writeSet('train', (i) => i % 2);
  expect(JSON.parse(fit('--json').stdout).test).toBeUndefined();
  writeSet('t10k', (i) => (i < 10 ? 1 - (i % 2) : i % 2));
  expect(fit('').stdout).toMatch(/Test: +25% of rows wrong \(40 images of t10k\)/);
  expect(read('images.model.json')).toBe(read('images.model.1.json'));
  expect(fit('--out images/t10k-labels-idx1-ubyte').stderr).toContain('reads that file');
  const pruning = tightfit('prune images.model.json images --critical 1 --out images/train-labels-idx1-ubyte');
  expect(pruning.stderr).toContain('reads that file');
  expect(fit('--skip 2').stderr).toContain('is a folder, so --skip does not apply');
});

test('the short help has the common options, and --help-all the rest', () => {
  const { tightfit } = workspace();
  const [short, all] = ['--help', '--help-all'].map((flag) => tightfit(['fit', flag]).stdout);
  expect([short, all].map((help) => [help.includes('--tolerance'), help.includes('--epochs')])).toEqual([
    [true, false],
    [true, true],
  ]);
});
