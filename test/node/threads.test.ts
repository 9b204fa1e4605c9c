import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { Monitor } from '../../src/core/monitor.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { start } from '../support/process.ts';

test('a worker that dies in a task fails the run with advice', async () => {
  const spawn = () => {
    const thread = nodePlatform.spawn();
    return { ...thread, send: thread.end };
  };
  const pool = new Pool(new Monitor(), { ...nodePlatform, spawn }, 2);
  const endless = { name: 'endless', run: () => new Promise(() => {}) };
  await expect(pool.map(endless, [0, 1])).rejects.toThrow(/A worker thread died: .*fewer --threads/);
  pool.close();
});

test('no worker keeps the process alive after fits that finish, are cancelled or fail', async () => {
  const script = `
    import { fit } from '${pathToFileURL(resolve('dist/main.js'))}';
    const rows = Array.from({ length: 40 }, (_, x) => ({ x, y: Math.sin(x / 9) }));
    const [options, stopper] = [{ hidden: 3, effort: 'quick', threads: 2 }, new AbortController()];
    await fit(rows, options);
    console.log((await fit(rows, { ...options, signal: stopper.signal, onProgress: () => stopper.abort() })).summary.stop);
    await fit(rows, { ...options, onProgress() { throw new Error('failed'); } }).catch(({ message }) => console.log(message));`;
  const { ended } = start(process.execPath, ['--input-type=module', '--eval', script]);
  expect(await ended).toEqual({ status: 0, stdout: 'cancelled\nfailed\n', stderr: '' });
});
