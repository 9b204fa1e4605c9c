import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { destination } from '../../src/node/output.ts';
import { CLI, csv, times, workspace } from '../support/cli.ts';
import { tableModel } from '../support/export-models.ts';
import { start } from '../support/process.ts';

const table = csv(
  ['x', 'y'],
  times(20, (i) => [i, i * i]),
);
const QUICK = '--hidden 2 --effort quick --threads 1';

test.each([
  [true, true, undefined],
  [true, false, 'm.2.json'],
  [false, true, 'm.2.json'],
])('named: %s, succeeded: %s; the old file goes to %s', async (named, succeeded, previous) => {
  const { path, read, folder } = workspace({ 'm.json': 'old', 'm.1.json': 'older' });
  const saved = await (await destination(path('m.json'), { named, inputs: [] })).save('new', succeeded);
  expect(saved.previous).toBe(previous && path(previous));
  expect(readdirSync(folder).map(read).sort()).toEqual(previous ? ['new', 'old', 'older'] : ['new', 'older']);
});

test('a link is followed, and a private file stays private', async () => {
  const { path, read } = workspace({ real: 'old' });
  chmodSync(path('real'), 0o600);
  symlinkSync('real', path('link'));
  await (await destination(path('link'), { named: true, inputs: [] })).save('new');
  expect([read('real'), lstatSync(path('link')).isSymbolicLink(), statSync(path('real')).mode & 0o777]).toEqual([
    'new',
    true,
    0o600,
  ]);
});

test.each([
  ['absent/m.json', /no such file or directory/],
  ['t.csv/m.json', /not a directory/],
  ['folder', /names a folder/],
  ['folder/../t.csv', /reads that file/],
  ['soft', /reads that file/],
  ['hard', /reads that file/],
])('%s is refused as a destination', async (name, reason) => {
  const { path, folder } = workspace({ 't.csv': table });
  mkdirSync(path('folder'));
  symlinkSync('t.csv', path('soft'));
  linkSync(path('t.csv'), path('hard'));
  await expect(destination(`${folder}/${name}`, { named: true, inputs: [path('t.csv')] })).rejects.toThrow(reason);
});

test.each([
  ['t.csv --out absent/m.json', /Cannot write absent/],
  ['t.csv --report t.csv', /reads that file/],
  ['t.csv --out m --report ./m', /both be m/],
  ['t.csv --out m --report here/m', /model would both be m/],
  ['t.csv --out m --report dangling', /model would both be m/],
  ['t.csv --out m --report m.checkpoint', /checkpoint would both be/],
  ['- --out t.csv', /reads that file/],
])('fit %s is refused before the data is read', (args, reason) => {
  const { tightfit, read, path } = workspace({ 't.csv': '' });
  symlinkSync('.', path('here'));
  symlinkSync('m', path('dangling'));
  const input = openSync(path('t.csv'), 'r');
  const { status, stderr } = tightfit(`fit ${args}`, { stdio: [input] });
  closeSync(input);
  expect([status, read('t.csv'), stderr]).toEqual([2, '', expect.stringMatching(reason)]);
});

test.each(['', '--out t.model.json'])(
  'a disk that fills in mid-write leaves the old file whole, under its name (%s)',
  (out) => {
    const { folder, read } = workspace({ 't.csv': table, 't.model.json': 'old' });
    // A limit on the size of files cuts a write short, as a full disk does.
    const script = `ulimit -f 1; exec "$0" "$1" fit t.csv ${QUICK} ${out}`;
    const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, CLI], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([2, 'tightfit: Cannot write t.model.json: file too large.\n']);
    expect([read('t.model.json'), readdirSync(folder).length]).toEqual(['old', 2]);
  },
);

test('a pipe named by --out is written to and not replaced, and a closed standard output is quiet', async () => {
  const { folder, path } = workspace({ 't.csv': table });
  spawnSync('mkfifo', [path('pipe')]);
  const reader = start('cat', [path('pipe')]);
  const fit = start(process.execPath, [CLI, ...`fit t.csv ${QUICK} --out pipe`.split(' ')], { cwd: folder });
  fit.child.stdout.destroy();
  expect(await fit.ended).toMatchObject({ status: 0, stderr: '' });
  expect([JSON.parse((await reader.ended).stdout).format, statSync(path('pipe')).isFIFO()]).toEqual([
    'tightfit-model',
    true,
  ]);
});

test.each([
  'predict t.model.json many.csv',
  'predict t.model.json many.csv --json',
  'export big.json --to c',
  'fit --help-all',
])('%s into a file on a disk that fills is an error', (command) => {
  const { folder, tightfit } = workspace({
    't.csv': table,
    'many.csv': csv(
      ['x'],
      times(200, (i) => [i]),
    ),
    'big.json': JSON.stringify(tableModel(2)),
  });
  if (command.startsWith('predict')) tightfit('fit t.csv --max-time 1e-6 --threads 1');
  const args = ['-c', `ulimit -f 1; exec "$0" "$1" ${command} > out`, process.execPath, CLI];
  const { status, stderr } = spawnSync('sh', args, { cwd: folder, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/Cannot write the output: .*file too large/)]);
});

test('runs that began together each keep their model under the name that they report', async () => {
  const { path, read, folder } = workspace({ 'm.json': 'old' });
  const runs = await Promise.all(times(3, () => destination(path('m.json'), { named: false, inputs: [] })));
  const saved = await Promise.all(runs.map((run, at) => run.save(`model ${at}`)));
  expect(saved.map(({ file }) => readFileSync(file, 'utf8'))).toEqual(['model 0', 'model 1', 'model 2']);
  expect([read('m.1.json'), readdirSync(folder).length]).toEqual(['old', 4]);
});

test('predict gives a line for each row inside the table, even an empty one', () => {
  const { tightfit } = workspace({ 't.csv': table, 'new.csv': 'x,note\n2,a\n,\n18,b\n,\n' });
  tightfit(`fit t.csv ${QUICK}`);
  const [, ...lines] = tightfit('predict t.model.json new.csv').stdout.trim().split('\n');
  expect(lines.map(Number)).toEqual([4, 9.5 ** 2, 324].map((value) => expect.closeTo(value, -1)));
});

test('only a model replaces a model', async () => {
  const { path, read } = workspace({ 'm.json': JSON.stringify(tableModel(0)), 'r.html': '<p>old' });
  const save = async (name, content) => (await destination(path(name), { named: true, inputs: [] })).save(content);
  expect([await save('r.html', '<p>new'), await save('m.json', '{"new":1}')].map(({ previous }) => previous)).toEqual([
    undefined,
    undefined,
  ]);
  expect([(await save('m.json', '<p>new')).previous, read('m.1.json')]).toEqual([path('m.1.json'), '{"new":1}']);
});
