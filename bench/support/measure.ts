import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { figure } from '../../src/core/words.ts';

/** Seconds for one call: the best of five warm windows. */
export async function secondsPerCall(call: () => unknown, window = 0.25) {
  const rates = [];
  for (let round = 0; round < 7; round++) {
    let calls = 0;
    const start = performance.now();
    for (; performance.now() - start < 1000 * window; calls++) await call();
    rates.push((performance.now() - start) / 1000 / calls);
  }
  return Math.min(...rates.slice(2));
}

const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error("\\n"+process.resourceUsage().maxRSS))';

/** Runs the built CLI as a whole process. */
export const timedCli = (...args: (string | number)[]) => timedBuild('.', ...args);

/** The same, for the package that is built in this folder. */
export function timedBuild(folder: string, ...args: (string | number)[]) {
  const start = performance.now();
  const command = ['--import', REPORT_MEMORY, join(folder, 'dist/cli.js'), ...args.map(String)];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0 && status !== 3) throw new Error(`tightfit ${args.join(' ')} failed: ${stderr}`);
  const megabytes = Number(stderr.trim().split('\n').at(-1)) / 1024;
  return { seconds, megabytes, status, stdout, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
}

const folder = mkdtempSync(join(tmpdir(), 'tightfit-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

/** A path that lasts for this run, written if there is content. */
export function scratchFile(name: string, content?: string | Uint8Array) {
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Prints the head of a Markdown table, and gives a function that prints its rows. */
export function table(...header: string[]) {
  const row = (...cells: unknown[]) =>
    console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : (cell ?? '–'))).join(' | ')} |`);
  console.log();
  row(...header);
  row(...header.map(() => '---'));
  return row;
}
