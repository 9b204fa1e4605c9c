import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Model } from '../../src/api/model.ts';
import { usableCores } from '../../src/node/resources.ts';
import { MemoryPlan } from '../../src/wasm/memory.ts';
import { CLI, csv, times, workspace } from '../support/cli.ts';
import { rowsFor, tableModel } from '../support/export-models.ts';

const CGROUP = '/sys/fs/cgroup';
test.each([
  ['no such files', {}, 64],
  ['no quota', { '/proc/self/cgroup': '0::/\n', [`${CGROUP}/cpu.max`]: 'max 100000\n' }, 64],
  ['a container', { '/proc/self/cgroup': '0::/\n', [`${CGROUP}/cpu.max`]: '250000 100000\n' }, 3],
  [
    "a parent group's quota",
    {
      '/proc/self/cgroup': '0::/jobs/7\n',
      [`${CGROUP}/jobs/7/cpu.max`]: '800000 100000\n',
      [`${CGROUP}/jobs/cpu.max`]: '50000 100000\n',
    },
    1,
  ],
  [
    'version 1, with the group mounted as the root',
    {
      '/proc/self/cgroup': '5:cpuset:/\n4:cpu,cpuacct:/docker/ab\n',
      [`${CGROUP}/cpu/cpu.cfs_quota_us`]: '400000\n',
      [`${CGROUP}/cpu/cpu.cfs_period_us`]: '100000\n',
    },
    4,
  ],
  [
    'version 1 with no quota',
    {
      '/proc/self/cgroup': '4:cpu:/\n',
      [`${CGROUP}/cpu/cpu.cfs_quota_us`]: '-1\n',
      [`${CGROUP}/cpu/cpu.cfs_period_us`]: '100000\n',
    },
    64,
  ],
  ['ulimit -v', { '/proc/self/limits': 'Max address space         8192000000   unlimited   bytes\n' }, 4],
])('the default number of threads on 64 cores, with %s', (_, files, threads) =>
  expect(usableCores((path) => files[path] ?? '', 64)).toBe(threads),
);

test('packed plans share a memory and never overlap, also when they are laid out in turns or do not fit', () => {
  const open = (count) => {
    const plan = new MemoryPlan({ packed: true });
    return { plan, count, at: plan.reserve(count) };
  };
  const fill = ({ plan, count, at }) => new Float64Array(plan.allocate().buffer, at, count).fill(count);
  const views = [...times(300, (i) => fill(open(5000 + i))), ...[open(7), open(9)].map(fill), fill(open(1e6))];
  expect(views.every((view) => view.length > 0 && view.every((value) => value === view.length))).toBe(true);
  expect(new Set(views.map(({ buffer }) => buffer)).size).toBeLessThan(12);
});

test('models that share a memory predict as they did alone', () => {
  const models = times(12, (seed) => tableModel(seed));
  const predictions = (model) => {
    const rows = rowsFor(model, 3);
    return [
      model.predictColumns(
        rows[0].map((_, i) => Float64Array.from(rows, (row) => row[i])),
        3,
      ),
    ];
  };
  const first = models.map(predictions);
  for (const model of models) predictions(new Model(model.data));
  expect(models.map(predictions)).toEqual(first);
});

function limited(script) {
  const rows = times(20, (i) => [i, 3 * i]);
  const { folder } = workspace({ 't.csv': csv(['x', 'y'], rows), 'm.json': JSON.stringify(tableModel(0)) });
  const args = ['-c', `ulimit -v 8000000; ${script}`, process.execPath, CLI];
  return spawnSync('bash', args, { cwd: folder, encoding: 'utf8' });
}

test.runIf(process.platform === 'linux')('the CLI fits, predicts and fails as usual under ulimit -v', () => {
  const { stdout, stderr, status } = limited(`"$0" "$1" fit t.csv --hidden 2 --effort quick --threads 2 >/dev/null &&
    "$0" "$1" predict t.model.json <(printf 'x\\n4\\n') && "$0" "$1" predict t.model.json absent.csv`);
  expect(Number(stdout.split('\n')[1])).toBeCloseTo(12, 1);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Cannot read absent.csv')]);
});

test.runIf(process.platform === 'linux')('there a program is told the flag, and with it holds many models', () => {
  const program = `import { loadModel } from "${resolve('dist/main.js')}"; import fs from "node:fs";
    const [text, models] = [fs.readFileSync("m.json", "utf8"), []];
    while (models.push(await loadModel(text)) < 300)
      models.at(-1).predictColumns(models[0].data.encoding.inputs.map(() => [0]), 1);`;
  const run = (flag) => limited(`"$0" ${flag} --input-type=module -e '${program}'`);
  expect(run('').stderr).toMatch(/InputError: .*ulimit -v.*--disable-wasm-trap-handler/);
  expect(run('--disable-wasm-trap-handler')).toMatchObject({ status: 0, stderr: '' });
});
