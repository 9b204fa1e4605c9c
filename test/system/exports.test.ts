import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportLanguages, exportModel } from '../../src/api/export.ts';
import { profileNames } from '../../src/network/profiles.ts';
import { times, workspace } from '../support/cli.ts';
import {
  AWKWARD,
  blendModel,
  exactly,
  kernelModel,
  lenetModel,
  numberInput,
  randomImageModel,
  rowsFor,
  tableModel,
} from '../support/export-models.ts';
import { nativeOnnx, runners } from '../support/run-export.ts';

const tables = {
  ...Object.fromEntries(times(12, (seed) => [`random table model ${seed}`, tableModel(seed)])),
  ...Object.fromEntries(profileNames.map((profile) => [`a blend with ${profile} units`, blendModel(profile)])),
  'many inputs and targets of a kernel layer': kernelModel(),
  'a kernel layer on one input': kernelModel({ inputs: 2, units: 2, targets: 1 }),
  'no features': tableModel(3, [numberInput('a', { scale: 0 }), { kind: 'category', name: 'b', categories: ['only'] }]),
  'every awkward name': tableModel(2, [
    ...AWKWARD.map((name, i) => numberInput(name, { centre: i + 1, scale: i === 1 ? 0 : 9 })),
    { kind: 'category', name: 'kind', categories: AWKWARD },
  ]),
};
const images = {
  ...Object.fromEntries(times(4, (seed) => [`random image model ${seed}`, randomImageModel(seed)])),
  'LeNet-5': lenetModel(),
};

/** The largest difference from `predict` for each output, and the output's range. */
async function differences(model, options, count, runner = runners[options.to]) {
  const { encoding } = model.data;
  const { inputs, output } = encoding;
  const [exported, rows] = [await exportModel(model, { name: 'fit', ...options }), rowsFor(model, count)];
  const { names, values } = await runner(exported, rows, { ...options, encoding });
  const outputs = output.classes ?? output.targets.map(({ name }) => name);
  const categories = inputs.map((input) => input.categories ?? []);
  const all = { outputs, inputs: inputs.map(({ name }) => name), categories };
  expect(names).toEqual(options.to === 'formula' ? { outputs } : all);
  const expected = exactly(model, rows);
  expect(values).toHaveLength(expected.length);
  return outputs.map((name, j) => ({
    worst: Math.max(
      ...times(count, (row) => Math.abs(values[row * outputs.length + j] - expected[row * outputs.length + j])),
    ),
    range: output.targets ? output.targets[j].max - output.targets[j].min : 1,
    reported: exported.floatError?.worst[output.name ?? name],
  }));
}

describe.each(exportLanguages)('%s', (to) => {
  const models = { ...tables, ...images };
  test.each(Object.keys(models))('agrees with predict and keeps the names: %s', async (label) => {
    for (const { worst, range } of await differences(models[label], { to }, label in images ? 3 : 40))
      expect(worst / range).toBeLessThan(1e-12);
  });
});

test.each(Object.entries({ ...tables, ...images }))('ONNX runs in a native runtime: %s', async (label, model) => {
  for (const { worst, range } of await differences(model, { to: 'onnx' }, label in images ? 3 : 40, nativeOnnx))
    expect(worst / range).toBeLessThan(1e-12);
});

test('ONNX in float runs in a native runtime', async () => {
  for (const { worst, range } of await differences(tableModel(5), { to: 'onnx', precision: 'float' }, 40, nativeOnnx))
    expect(worst / range).toBeLessThan(1e-3);
});

describe.each(['c', 'onnx'])('%s in float', (to) => {
  const models = { ...tables, ...images };
  const labels = [...times(4, (seed) => `random table model ${seed + 5}`), 'LeNet-5'];
  test.each(labels)('adds about the error that export reports: %s', async (label) => {
    const found = await differences(models[label], { to, precision: 'float' }, label in images ? 20 : 300);
    const most = (key) => Math.max(...found.map((own) => own[key] / own.range));
    expect(most('worst')).toBeLessThan(2 * most('reported'));
    expect(most('worst')).toBeGreaterThan(most('reported') / 5);
  });
});

test.each([
  ['c', runners.c],
  ['onnx', runners.onnx],
  ['onnx', nativeOnnx],
])('%s in float is right where float arithmetic would ruin the model', async (to, runner) => {
  const model = kernelModel({ inputs: 5, targets: 3, cancelling: 1e8 });
  for (const { worst, range } of await differences(model, { to, precision: 'float' }, 40, runner))
    expect(worst / range).toBeLessThan(1e-6);
});

test('C needs only the maths library, and two models link into one program', async () => {
  const [first, second] = await Promise.all(
    ['first', 'second'].map((name) => exportModel(tableModel(7), { to: 'c', name })),
  );
  const { folder } = workspace({ 'first.c': first.content, 'second.c': second.content });
  const script =
    'gcc -std=c99 -Wall -Wextra -Werror -fno-stack-protector -r first.c second.c -o both.o && nm -uj both.o';
  const { status, stdout, stderr } = spawnSync('sh', ['-c', script], { cwd: folder, encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .filter((name) => !/^(exp|log|sqrt|tanh|fmax|fmin)$/.test(name)),
  ).toEqual([]);
});

test('TypeScript checks calls against the declarations', () => {
  const use = `import { predict, inputNames } from './fit.mjs';
export const y: number[] = predict(inputNames.map(() => 0));
// @ts-expect-error
predict(['text']);`;
  const { tightfit, folder } = workspace({ 'model.json': JSON.stringify(tableModel(0)), 'use.mts': use });
  expect(tightfit('export model.json --to js --out fit.mjs').status).toBe(0);
  const flags = '--noEmit --strict --module nodenext --lib es5 use.mts'.split(' ');
  const checked = spawnSync(resolve('node_modules/.bin/tsc'), flags, { cwd: folder, encoding: 'utf8' });
  expect(checked.status, checked.stdout).toBe(0);
});
