import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { QUEUE } from '../../src/node/sweep/server.ts';
import { CLI, csv, times, workspace } from '../support/cli.ts';
import { start } from '../support/process.ts';
import { freePort, startRedis } from '../support/redis.ts';

const table = (rows) =>
  csv(
    ['x', 'y'],
    times(rows, (i) => [i / rows, Math.sin((5 * i) / rows)]),
  );
const SPEC = {
  data: 't.csv',
  options: { method: 'mse', optimizer: 'lm', epochs: 100 },
  grid: { hidden: [4, 5, 6] },
  seeds: 2,
  folds: 3,
};
const FITS = 3 * 2 * 3 + 1;
/** Fits that only the clock ends. */
const SLOW = { data: 'long.csv', options: { hidden: [40, 40], effort: 'thorough', maxTime: 2.5 }, folds: 2 };

async function cluster(spec = SPEC, persistent = true) {
  const here = workspace({ 't.csv': table(40), 'long.csv': table(20_000), 's.json': JSON.stringify(spec) });
  const redis = await startRedis(workspace().folder, persistent);
  const connection = new Redis(redis.url, { maxRetriesPerRequest: null }).on('error', () => {});
  const queue = new Queue(QUEUE, { connection }).on('error', () => {});
  const running = [];
  onTestFinished(async () => {
    const ends = await Promise.all(running.map(({ kill }) => kill()));
    connection.disconnect();
    await redis.kill();
    expect(JSON.stringify(ends)).not.toContain('sesame');
  });
  const run = (cwd, ...args) =>
    running[running.push(start(process.execPath, [CLI, ...args, '--queue', redis.url], { cwd })) - 1];
  const results = (folder) =>
    Object.fromEntries(
      readdirSync(here.path(folder), { recursive: true })
        .filter((name) => name !== 'fits' && !name.endsWith('.part'))
        .map((name) => [name, here.read(`${folder}/${name}`)]),
    );
  return {
    ...here,
    redis,
    connection,
    queue,
    // A worker has a folder of its own, with no table in it.
    worker: (lockTime = 1) => run(workspace().folder, 'worker', '--threads', '1', '--lock-time', String(lockTime)),
    sweep: () => run(here.folder, 'sweep', 's.json', '--json'),
    done: () =>
      existsSync(here.path('s.sweep/fits'))
        ? readdirSync(here.path('s.sweep/fits')).filter((name) => name.endsWith('.json')).length
        : 0,
    async expectLocalResults(sweep) {
      const { status, stdout } = await sweep.ended;
      const { fits } = JSON.parse(stdout);
      expect([status, fits.done + fits.skipped, fits.failed]).toEqual([0, FITS, 0]);
      here.tightfit('sweep s.json --out local --threads 1');
      expect(results('s.sweep')).toEqual(results('local'));
    },
  };
}
const fitsOf = ({ printed }) => printed.stderr.match(/^Fit \d+/gm)?.length ?? 0;

test('two workers give the local bytes, do each fit once and fetch the table once', async () => {
  const { worker, sweep, expectLocalResults, connection, queue } = await cluster();
  const workers = [worker(30), worker(30)];
  for (const { until, printed } of workers) await until(() => printed.stderr.includes('Taking'));
  const commands = [];
  const monitor = await connection.monitor();
  monitor.on('monitor', (_, [name, key]) => key?.startsWith('tightfit:table') && commands.push(name));
  await expectLocalResults(sweep());
  monitor.disconnect();
  expect(fitsOf(workers[0]) + fitsOf(workers[1])).toBe(FITS);
  expect(commands.filter((name) => name !== 'expire')).toEqual(['set', ...workers.filter(fitsOf).map(() => 'get')]);
  expect(await queue.getJobCountByTypes('waiting', 'active', 'completed', 'failed')).toBe(0);
});

test('the job of a killed worker goes to another', async () => {
  const { worker, sweep, expectLocalResults, queue } = await cluster();
  const [first, coordinator] = [worker(), sweep()];
  await first.until(() => fitsOf(first) >= 2);
  await first.kill();
  expect(await queue.getActiveCount()).toBe(1);
  const second = worker();
  await expectLocalResults(coordinator);
  expect(second.printed.stderr).toContain('back in the queue');
});

test('a restarted coordinator collects what was done without it', async () => {
  const { worker, sweep, expectLocalResults, done, queue } = await cluster();
  const [only, first] = [worker(30), sweep()];
  await first.until(() => done() >= 2);
  await first.kill();
  await only.until(async () => (await queue.getWaitingCount()) === 0);
  await expectLocalResults(sweep());
  expect(fitsOf(only)).toBe(FITS);
});

test.each([true, false])('a sweep outlives a crash of Redis (persistence: %s)', async (persistent) => {
  const { worker, sweep, expectLocalResults, done, redis } = await cluster(SPEC, persistent);
  const coordinator = sweep();
  worker();
  await coordinator.until(() => done() >= 2);
  await redis.kill();
  await coordinator.until(() => coordinator.printed.stderr.includes('Lost Redis'));
  await redis.launch();
  await expectLocalResults(coordinator);
});

test('a bad job is reported, jobs that name files are refused, and the rest finish', async () => {
  const { worker, sweep, queue, read } = await cluster({ ...SPEC, seeds: 1, grid: { hidden: [2, [9000, 9000]] } });
  const coordinator = sweep();
  await coordinator.until(() => coordinator.printed.stderr.includes('Waiting for a worker'));
  const [{ data }] = await queue.getWaiting(0, 0);
  const strays = [
    { ...data, table: 't.csv' },
    { ...data, options: { from: 'model.json' } },
  ];
  const added = await queue.addBulk(strays.map((stray) => ({ name: 'fit', data: stray })));
  worker();
  const { status, stdout, stderr } = await coordinator.ended;
  expect([status, JSON.parse(stdout).fits]).toEqual([2, { done: 4, skipped: 0, failed: 3 }]);
  expect(stderr).toMatch(/Failed: t\.csv with hidden 9000,9000.*too large/);
  expect(read('s.sweep/t.model.json')).toContain('tightfit-model');
  const reasons = await Promise.all(added.map(async ({ id }) => (await queue.getJob(id)).returnvalue.reason));
  expect(reasons).toEqual([expect.stringContaining('not of a form'), 'Unknown option "from".']);
});

test('a fit keeps its lock however long it runs, and a worker that is stopped hands its job back', async () => {
  const { worker, sweep, queue, done } = await cluster(SLOW);
  const [only, coordinator] = [worker(), sweep()];
  await coordinator.until(() => done() === 1);
  expect(only.printed.stderr).not.toMatch(/back in the queue|lock/);
  await sleep(200);
  expect((await only.kill('SIGTERM')).status).toBe(143);
  expect([await queue.getActiveCount(), await queue.getWaitingCount()]).toEqual([0, 1]);
  const { status, stdout } = await coordinator.kill('SIGINT');
  expect([status, JSON.parse(stdout).stop]).toEqual([130, 'cancelled']);
});

test('Ctrl-C works while the server is lost', async () => {
  const { worker, sweep, redis, done } = await cluster();
  const both = [worker(), sweep()];
  await both[1].until(() => done() >= 1);
  await redis.kill();
  for (const { until, printed, kill } of both) {
    await until(() => printed.stderr.includes('Lost Redis'));
    expect((await kill('SIGINT')).status).toBe(130);
  }
});

test('a closed port, a silent server, a wrong password and a bad address are refused without the password', async () => {
  const { redis, folder } = await cluster();
  const silent = createServer((socket) => socket.on('error', () => {})).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => silent.close());
  const refusals = [
    [`redis://:sesame@127.0.0.1:${await freePort()}`, /Cannot reach Redis at 127\.0\.0\.1:\d+: .*ECONNREFUSED/],
    [`redis://:sesame@127.0.0.1:${silent.address().port}`, /no answer/],
    [redis.url.replace('open', 'shut'), /WRONGPASS/],
    [` ${redis.url.replace('open', 'shut')}`, /WRONGPASS/],
    [redis.url.replace('redis:', 'REDISS:'), /Cannot reach Redis/],
    [redis.url.replace('%2F', '/'), /Percent-encode/],
  ];
  const check = async (command, [url, reason]) => {
    const { status, stdout, stderr } = await start(process.execPath, [CLI, ...command, '--queue', url], { cwd: folder })
      .ended;
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(reason);
    expect(stderr).not.toMatch(/sesame|\n\s+at /);
  };
  await Promise.all([
    check(['worker'], refusals[0]),
    ...refusals.map((refusal) => check(['sweep', 's.json'], refusal)),
  ]);
});

test('a worker on another database does not count as one', async () => {
  const { worker, redis, folder } = await cluster();
  const other = worker();
  await other.until(() => other.printed.stderr.includes('Taking'));
  await sleep(300);
  const sweep = start(process.execPath, [CLI, 'sweep', 's.json', '--queue', `${redis.url}/2`], { cwd: folder });
  onTestFinished(() => sweep.kill());
  await expect.poll(() => sweep.printed.stderr, { timeout: 20_000 }).toContain('Waiting for a worker');
});
