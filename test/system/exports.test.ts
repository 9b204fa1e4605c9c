import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rawJacobian } from '../../src/analysis/jacobian.ts';
import { exportModel } from '../../src/api/export.ts';
import { times, workspace } from '../support/cli.ts';
import { defaultFit } from '../support/default-fit.ts';
import {
  blendModel,
  exactly,
  images,
  kernelModel,
  modelOf,
  rowsFor,
  tableModel,
  tables,
} from '../support/export-models.ts';
import { NUMPY_PYTHON, nativeOnnx, run, runners } from '../support/run-export.ts';

/** Each derivative is judged by the change that it predicts across its input's range. */
function expectSlopes({ data }, rows, slopes, share) {
  const { inputs, output } = data.encoding;
  const span = ({ min = 0, max = 1 } = {}) => max - min || 1;
  const slopesAt = rawJacobian(data);
  const expected = rows.flatMap((row) =>
    slopesAt(row).flatMap((own, j) =>
      Array.from(own, (slope, i) => [slope, span(output.targets?.[j]) / span(inputs[i])]),
    ),
  );
  expect(slopes).toHaveLength(expected.length);
  const wrong = expected.filter(
    ([slope, unit], at) => !(Math.abs(slopes[at] - slope) < share * (unit + Math.abs(slope))),
  );
  expect(wrong).toEqual([]);
}

/** The largest difference from `predict` for each output, and the output's range. */
async function differences(model, options, count, runner = runners[options.to]) {
  const { encoding } = model.data;
  const { inputs, output } = encoding;
  const [exported, rows] = [await exportModel(model, { name: 'fit', ...options }), rowsFor(model, count)];
  const { names, values, slopes } = await runner(exported, rows, { ...options, encoding });
  const outputs = output.classes ?? output.targets.map(({ name }) => name);
  const categories = inputs.map((input) => input.categories ?? []);
  const all = { outputs, inputs: inputs.map(({ name }) => name), categories };
  expect(names).toEqual(options.to === 'formula' ? { outputs } : all);
  const expected = exactly(model, rows);
  expect(values).toHaveLength(expected.length);
  if (options.derivatives) expectSlopes(model, rows, slopes, options.precision === 'float' ? 1e-4 : 1e-11);
  return outputs.map((name, j) => ({
    worst: Math.max(
      ...times(count, (row) => Math.abs(values[row * outputs.length + j] - expected[row * outputs.length + j])),
    ),
    range: output.targets ? output.targets[j].max - output.targets[j].min : 1,
    reported: exported.floatError?.worst[output.name ?? name],
  }));
}

describe.each(Object.keys(runners))('%s', (to) => {
  // These start slowly or compile slowly, and share their back ends with others.
  const few = ['fortran', 'matlab', 'formula'].includes(to) && {
    'random image model 3': images['random image model 3'],
  };
  test.each(Object.entries({ ...tables, ...(few || images) }))(
    'agrees with predict and keeps the names: %s',
    async (label, model) => {
      // An image has hundreds of inputs, and each costs a prediction.
      const isSlow = label in images && (label !== 'random image model 3' || to === 'python');
      const options = { to, derivatives: to !== 'onnx' && to !== 'formula' && !isSlow, test: to === 'c' };
      for (const { worst, range } of await differences(model, options, label in images ? 3 : 40))
        expect(worst / range).toBeLessThan(1e-12);
    },
  );

  test('NaN in a column that had no gaps gives NaN, through maxima, comparisons and unread columns', async () => {
    const model = blendModel();
    const { encoding } = model.data;
    const sound = [50, 1, 30, 7];
    const rows = [...sound.map((_, i) => sound.with(i, Number.NaN)), sound];
    const derivatives = to !== 'onnx' && to !== 'formula';
    const exported = await exportModel(model, { to, name: 'fit', derivatives });
    const { values, slopes } = await runners[to](exported, rows, { encoding, derivatives });
    const faults = (each) => [false, true, true, true, false].flatMap((fault) => times(each, () => fault));
    expect(values.map(Number.isNaN)).toEqual(faults(2));
    if (derivatives) expect(slopes.map(Number.isNaN)).toEqual(faults(8));
  });
});

describe('default fits', () => {
  const fitted = defaultFit();

  test('have kernel units, transforms and members that are mixed', async () => {
    const { encoding, members } = (await fitted).data;
    const has = (key) => members.some((member) => member[key] ?? member.network[key]);
    expect([has('basis'), has('mix'), 'transform' in encoding.inputs[0]]).toEqual([true, true, true]);
  });

  test.each(Object.keys(runners))('agree with predict in %s', async (to) => {
    // The output weights of kernel units are large, and cancel.
    for (const { worst, range } of await differences(await fitted, { to, test: to === 'c' }, 40))
      expect(worst / range).toBeLessThan(1e-6);
  });

  test.each(['c', 'onnx'])('stay near what is reported in float %s', async (to) => {
    for (const { worst, reported } of await differences(await fitted, { to, precision: 'float', test: to === 'c' }, 40))
      expect(worst).toBeLessThan(2 * reported);
  });
});

test.each(['c', 'js', 'numpy', 'matlab'])('%s has derivatives where a kernel unit has fallen to zero', async (to) => {
  const { encoding, members } = kernelModel({ inputs: 3, units: 6, targets: 1 }).data;
  members[0].weights.set([40, 40, 40, 1, 1, 1]);
  await differences(modelOf(encoding, members), { to, derivatives: true }, 20);
});

test.each(['numpy', 'matlab'])('%s takes more rows than fit in one block', async (to) => {
  for (const { worst, range } of await differences(
    kernelModel({ inputs: 3, units: 1000, targets: 2 }),
    { to, derivatives: true },
    150,
  ))
    expect(worst / range).toBeLessThan(1e-12);
});

test('NumPy bounds its memory, reads a data frame by name, and refuses other shapes', async () => {
  const { content } = await exportModel(kernelModel({ inputs: 2, units: 2000, targets: 1 }), { to: 'numpy' });
  const main = `import tracemalloc, numpy, fit
X = numpy.random.default_rng(0).uniform(-2, 2, (5000, 2))
tracemalloc.start()
y = fit.predict(X)
assert tracemalloc.get_traced_memory()[1] < 8e6, "one matrix of rows by units would take 80 MB"
class Frame:
    columns = ["x1", "extra", "x0"]
    def __getitem__(self, names): return X[:9, [int(name[1]) for name in names]]
assert numpy.allclose(fit.predict(Frame()), y[:9])
assert fit.predict(X[:0]).shape == (0, 1)
for wrong in X[0], X.T:
    try: fit.predict(wrong)
    except ValueError as error: print(error)`;
  const printed = run(workspace({ 'fit.py': content, 'main.py': main }), NUMPY_PYTHON, ['main.py']);
  expect(printed.match(/must have the shape \(rows, 2\)/g)).toHaveLength(2);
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
    const found = await differences(
      models[label],
      { to, precision: 'float', test: to === 'c' },
      label in images ? 20 : 300,
    );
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
  for (const { worst, range } of await differences(
    model,
    { to, precision: 'float', derivatives: to === 'c', test: to === 'c' },
    40,
    runner,
  ))
    expect(worst / range).toBeLessThan(1e-6);
});

test('TypeScript checks calls against the declarations', () => {
  const use = `import { jacobian, predict, inputNames } from './fit.mjs';
export const y: number[] = predict(inputNames.map(() => 0));
export const slopes: number[][] = jacobian(y);
// @ts-expect-error
predict(['text']);`;
  const { tightfit, folder } = workspace({ 'model.json': JSON.stringify(tableModel(0)), 'use.mts': use });
  expect(tightfit('export model.json --to js --derivatives --out fit.mjs').status).toBe(0);
  const flags = '--noEmit --strict --module nodenext --lib es5 use.mts'.split(' ');
  const checked = spawnSync(resolve('node_modules/.bin/tsc'), flags, { cwd: folder, encoding: 'utf8' });
  expect(checked.status, checked.stdout).toBe(0);
});
