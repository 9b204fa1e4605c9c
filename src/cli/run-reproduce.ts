import { access, constants, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { Monitor } from '../core/monitor.ts';
import { figure, quoted } from '../core/words.ts';
import { fileError } from '../node/file-error.ts';
import { writeWhole } from '../node/output.ts';
import { nodePlatform } from '../node/platform.ts';
import { readTable, readTestImages } from '../node/read-table.ts';
import { checkOptions } from '../options/option.ts';
import { type ReproduceSettings, reproduceOptions } from '../options/reproduce.ts';
import type { Reproduction, ResultTable } from '../papers/experiments/experiment.ts';
import { experiments } from '../papers/experiments/registry.ts';
import { Pool } from '../runtime/pool.ts';
import { withProgress } from './progress.ts';

function tableLines({ title, rows }: ResultTable): string[] {
  const show = (cell: string | number | null) =>
    typeof cell === 'number' && !Number.isInteger(cell) ? figure(cell) : String(cell ?? '–');
  const cells = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(show))];
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  return [
    '',
    title,
    ...cells.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('  ')}`.trimEnd()),
  ];
}

function list(json?: boolean): void {
  const all = Object.entries(experiments).map(([name, { description }]) => ({ name, description }));
  console.log(
    json
      ? JSON.stringify({ experiments: all })
      : tableLines({ title: 'tightfit reproduce NAME', rows: all }).slice(1).join('\n'),
  );
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function run(
  name: string,
  { full = false, seed = 0, starts, epochs, threads, data }: ReproduceSettings,
): Promise<Reproduction> {
  const experiment = await experiments[name].load();
  async function readImages() {
    if (data === undefined) throw new InputError(`The experiment ${name} needs images. Name their folder with --data.`);
    return { training: await readTable(data), test: await readTestImages(data) };
  }
  return withProgress(async (onProgress) => {
    const monitor = new Monitor({ onProgress });
    const pool = new Pool(monitor, nodePlatform, threads);
    return experiment({ monitor, pool, full, seed, starts, epochs, cpuSeconds, readImages }).finally(() =>
      pool.close(),
    );
  });
}

export async function runReproduce(name: string | undefined, flags: object): Promise<void> {
  const settings = checkOptions(reproduceOptions, flags);
  const { json, out = 'plots', full = false } = settings;
  if (name === undefined) return list(json);
  if (!Object.hasOwn(experiments, name))
    throw new InputError(`There is no experiment ${quoted(name)}. Choose from ${Object.keys(experiments).join(', ')}.`);
  if (settings.data !== undefined && !experiments[name].needsImages)
    throw new InputError(`The experiment ${name} makes its own data. Leave out --data.`);
  await mkdir(out, { recursive: true })
    .then(() => access(out, constants.W_OK))
    .catch(fileError('write', out));

  const { setting, tables, plots } = await run(name, settings);
  const { svgSheet } = await import('../report/svg.ts');
  const files: string[] = [];
  for (const [plot, options] of Object.entries(plots)) {
    const file = join(out, `${name}-${plot}.svg`);
    await writeWhole(file, svgSheet(options));
    files.push(file);
  }
  const lines = [setting, ...tables.flatMap(tableLines), '', `Plots: ${files.join(', ')}`];
  console.log(json ? JSON.stringify({ name, full, setting, tables, plots: files }) : lines.join('\n'));
}
