// A Node program that imports tightfit, bundled and then run where there is no node_modules.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import webpack from 'webpack';
import { csv, times, workspace } from '../support/cli.ts';

const PROGRAM = `
import { exportModel, fit, report } from 'tightfit';
import { denseNetwork } from 'tightfit/methods';
import { readModel, readTable, writeModel } from 'tightfit/node';

async function main() {
  let answers = 0;
  process.on('worker', (worker) => worker.on('message', ({ kind }) => (answers += Number(kind === 'done'))));
  const table = await readTable('t.csv');
  const result = await fit(table, { effort: 'quick', threads: 2 });
  // These threads wait for each other, so the worker must take part.
  await fit(table, { hidden: [256, 256], batch: 60, epochs: 1, threads: 2 });
  await writeModel('m.json', result.model);
  console.log(JSON.stringify({
    answers,
    y: (await readModel('m.json')).predict({ x: 20.5 }).y,
    page: (await report(result, table)).includes('<svg'),
    onnx: (await exportModel(result.model, { to: 'onnx' })).fileName,
    rows: [(await readTable('runs.parquet')).rows, (await readTable('cover-and-data.xlsx')).rows],
    layers: denseNetwork([1, 2, 1]).layers.length,
    gpu: await fit(table, { device: 'gpu' }).catch((error) => error.message),
  }));
}
main();`;

/** Installs the built package as npm would, with its dependencies and without the optional ones. */
function project() {
  const here = workspace({ 'app.mjs': PROGRAM });
  for (const name of ['dist', 'package.json'])
    cpSync(name, here.path(`node_modules/tightfit/${name}`), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies)) {
    const link = here.path(`node_modules/${name}`);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link);
  }
  return here.path('app.mjs');
}

const withEsbuild = (format) => async (entry, folder, file) =>
  (await build({ entryPoints: [entry], bundle: true, platform: 'node', format, outfile: `${folder}/${file}` }))
    .warnings;

async function withWebpack(entry, path, filename) {
  const config = { entry, target: 'node', mode: 'production', optimization: { minimize: false } };
  const { errors, warnings } = (await promisify(webpack)({ ...config, output: { path, filename } })).toJson();
  return [...errors, ...warnings].map(({ message }) => message);
}

test.each([
  ['esbuild, as CommonJS', withEsbuild('cjs'), 'app.cjs'],
  ['esbuild, as an ES module', withEsbuild('esm'), 'app.mjs'],
  ['webpack', withWebpack, 'app.js'],
])('bundled by %s, a program fits on threads, reads, reports and exports', async (_, bundle, file) => {
  const rows = times(60, (i) => [i, Math.sin(i / 10)]);
  const { folder } = workspace({ 't.csv': csv(['x', 'y'], rows) });
  cpSync('test/fixtures/tables', folder, { recursive: true });
  expect(await bundle(project(), folder, file)).toEqual([]);
  const { stdout, stderr } = spawnSync(process.execPath, [file], { cwd: folder, encoding: 'utf8' });
  expect(stderr).toBe('');
  const { answers, rows: counts, ...printed } = JSON.parse(stdout);
  expect(Math.min(answers, ...counts)).toBeGreaterThan(0);
  expect(printed).toEqual({
    y: expect.closeTo(Math.sin(2.05), 2),
    page: true,
    onnx: 'model.onnx',
    layers: 2,
    gpu: expect.stringContaining('needs the webgpu package'),
  });
});
