import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, csv, times, workspace } from '../support/cli.ts';

const HANG_UP = `import os, pty, sys, time
pid, terminal = pty.fork()
if pid == 0: os.execvp("sh", ["sh", "-c"] + sys.argv[1:])
while not os.path.exists("t.model.json.checkpoint"): os.read(terminal, 9999)
os.close(terminal)
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;

test.each(['', 'ulimit -v 8000000;'])('a fit whose terminal closes saves its model: %s', (limit) => {
  const rows = times(2000, (i) => [i, Math.sin(i / 99) + 0.1 * Math.sin(i * i)]);
  const { folder, read } = workspace({ 't.csv': csv(['x', 'y'], rows) });
  const command = `${limit} exec "$0" "$1" fit t.csv --effort thorough --checkpoint-every 0.01`;
  const args = ['-c', HANG_UP, command, process.execPath, CLI];
  expect(spawnSync('python3', args, { cwd: folder, encoding: 'utf8' }).stdout).toBe('129\n');
  expect(JSON.parse(read('t.model.json')).provenance.stop.code).toBe('cancelled');
});
