import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportLanguages, exportModel } from '../../src/api/export.ts';
import { InputError } from '../../src/core/errors.ts';
import { abs, div, exp, greater, log, mul, sqrt, sub } from '../../src/core/formula.ts';
import { floatDecimal, literal } from '../../src/export/text.ts';
import { activations } from '../../src/network/activations.ts';
import { denseNetwork } from '../../src/network/network.ts';
import {
  blendModel,
  exactly,
  kernelModel,
  lenetModel,
  modelOf,
  numberInput,
  randomImageModel,
  rowsFor,
  tableModel,
} from '../support/export-models.ts';

const load = async (model) => {
  const { content } = await exportModel(model, { to: 'js' });
  return new Function(`${content.replaceAll(/^export /gm, '')} return predict;`)();
};

/** y = centre + x - origin, for x from `origin` to `origin` + 1. */
function line({ origin = 0, centre = 10, activation = 'linear', ...provenance }) {
  const inputs = [numberInput('x', { min: origin, max: origin + 1, centre: origin, scale: 1 })];
  const targets = [{ name: 'y', min: centre, max: centre + 1, centre, scale: 1 }];
  const member = { network: denseNetwork([1, 1], 'tanh', activation), weights: Float64Array.of(1, 0) };
  return modelOf({ inputs, output: { task: 'regress', targets } }, [member], provenance);
}
const inFloat = (model) => exportModel(model, { to: 'c', precision: 'float' });

test('the header gives the columns, their ranges and the errors', async () => {
  const { content, fileName } = await exportModel(line({ options: { tolerance: 0.05 } }), { to: 'python' });
  expect(fileName).toBe('model.py');
  expect(content).toContain('"x": trained from 0 to 1\n');
  expect(content).toContain('"y": trained from 10 to 11\n');
  expect(content).toContain('# Error on held-out rows:\n#   "y": RMSE 0.01, worst 0.02\n# Tolerance asked for: 0.05.');
  const image = await exportModel(lenetModel(), { to: 'c' });
  expect(image.content).toContain('"p0" to "p783": 784 values of an image, row by row, trained from 0 to 255');
});

test('the header names the transforms and bounds', async () => {
  const { content } = await exportModel(blendModel(), { to: 'formula' });
  expect(content).toContain('"load": trained from 0 to 100, modelled as (x + 20)^0.5; may be missing\n');
  expect(content).toContain('"size": trained from 1 to 1000, modelled as log(x)\n');
  expect(content).toContain('"z": trained from -20 to -1, modelled as log(-y), at most -3\n');
});

test.each(['c', 'js', 'python', 'matlab'])('in %s, kernel units and many columns are tables and loops', async (to) => {
  const { content } = await exportModel(kernelModel({ inputs: 130, units: 100, targets: 200 }), { to });
  expect(content.match(/exp\(/g).length).toBeLessThan(20);
});

test.each([
  [{ maxError: 0.3, code: 'tolerance-not-met' }, 'missed its tolerance of 0.1. Its worst error is 0.3.'],
  [{ maxError: 0.3, code: 'max-time' }, 'missed its tolerance of 0.1. Its worst error is 0.3.'],
  [{ maxError: 0.01, code: 'tolerance-not-met' }, 'missed its tolerance of 0.1. It could not be shown to hold'],
  [{ maxError: 0.01, code: 'tolerance-met' }, undefined],
  [{ maxError: 0.01, code: 'max-time' }, undefined],
])('a model that missed its tolerance says so: %o', async (run, warning) => {
  const { notes, content, declarations } = await exportModel(line({ ...run, options: { tolerance: 0.1 } }), {
    to: 'c',
  });
  expect(notes).toEqual(warning ? [expect.stringContaining(warning)] : []);
  for (const text of [content, declarations]) expect(text.includes(warning ?? 'missed')).toBe(Boolean(warning));
});

test('NaN is the empty category of a column that had one, and a fill for a pixel that had gaps', async () => {
  const model = tableModel(3, [{ kind: 'category', name: 'kind', categories: ['', 'a', 'b'] }]);
  const predict = await load(model);
  expect(predict([Number.NaN])).toEqual(predict([0]));
  expect(predict([Number.NaN])).not.toEqual(predict([3]));

  const { encoding, members } = randomImageModel(1).data;
  const inputs = encoding.inputs.map((pixel, i) => ({ ...pixel, fill: i === 0 ? 9 : 0 }));
  const [see, grey] = [await load(modelOf({ ...encoding, inputs }, members)), inputs.map(() => 9)];
  expect(see(grey.with(0, Number.NaN))).toEqual(see(grey));
  expect(see(grey.with(1, Number.NaN))[0]).toBeNaN();
});

test.each([
  [{ inputs: 2, units: 17_000, targets: 1 }, 'Excel has 16,384 columns'],
  [{ inputs: 130, units: 2, targets: 1 }, "longer than Excel's 8,192 characters"],
])('a workbook is refused for %o', async (size, reason) => {
  await expect(exportModel(kernelModel(size), { to: 'excel' })).rejects.toThrow(`${reason}. Fit a smaller one`);
});

test('a node that is used twice is computed once', async () => {
  const matern = await exportModel(blendModel('matern'), { to: 'matlab' });
  expect(matern.content.match(/abs\(/g)).toHaveLength(1);
  const softmax = await exportModel(tableModel(4), { to: 'c' });
  expect(softmax.content.match(/exp\(/g)).toHaveLength(1);
});

test('a new activation needs nothing but its formula', async () => {
  activations.novel = (x) => sub(div(sqrt(abs(x)), mul(-2, exp(x))), sub(log(x), greater(x, 0.5)));
  try {
    const model = line({ activation: 'novel', centre: 0 });
    expect((await load(model))([0.7])[0]).toBeCloseTo(Math.sqrt(0.7) / (-2 * Math.exp(0.7)) - (Math.log(0.7) - 1), 15);
    for (const to of exportLanguages) expect((await exportModel(model, { to })).content.length).toBeGreaterThan(0);
  } finally {
    delete activations.novel;
  }
});

test('JavaScript agrees with predict on many random models', async () => {
  const models = fc.tuple(fc.constantFrom(tableModel, tableModel, randomImageModel), fc.nat(1e6));
  await fc.assert(
    fc.asyncProperty(models, async ([make, seed]) => {
      const model = make(seed);
      const [rows, predict, { targets }] = [rowsFor(model, 4), await load(model), model.data.encoding.output];
      const expected = exactly(model, rows);
      for (const [at, value] of rows.flatMap((row) => predict(row)).entries())
        expect(Math.abs(value - expected[at]) / (targets?.[at % targets.length].scale ?? 1)).toBeLessThan(1e-12);
    }),
  );
});

test('JavaScript refuses rows that it would misread', async () => {
  const predict = await load(line({}));
  expect(() => predict([1, 2])).toThrow('one number for each');
  for (const cell of ['1', null, undefined]) expect(() => predict([cell])).toThrow('x must be a number');
});

test('a pruned model stores only the weights that are left', async () => {
  const weights = new Float64Array(100 * 2 + 101);
  [weights[14], weights[200 + 7]] = [1.25, 2.5];
  const model = modelOf(line({}).data.encoding, [{ network: denseNetwork([1, 100, 1]), weights }]);
  const { content } = await exportModel(model, { to: 'c' });
  expect(content).toContain('model_weights1[1] = {1.25};');
  expect(content).toContain('model_weights2[1] = {2.5};');
});

test('a literal gives its text back, and ends no comment, line or script', () => {
  const pieces = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 3 }),
    fc.constantFrom('*', '/', '<', '\\', '\u2028', '\n'),
  );
  const check = (parts) => {
    expect(JSON.parse(literal(parts.join('')))).toBe(parts.join(''));
    expect(literal(parts.join(''))).not.toMatch(/\*\/|\/[*/]|<\/|[\n\r\u2028\u2029]/);
  };
  fc.assert(fc.property(fc.array(pieces), check), { numRuns: 300 });
});

test('float digits give the same float back', () => {
  const check = (value) => Math.fround(Number(floatDecimal(value))) === value;
  fc.assert(fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), check), { numRuns: 300 });
  expect([0.1, 3, 1e30].map(floatDecimal)).toEqual(['0.1', '3.0', '1e+30']);
});

describe('float', () => {
  // Floats from 2^20 to 2^21 are 1/8 apart, so rounding moves them by up to 1/16.
  const COARSE = 2 ** 20;

  test.each([{ centre: COARSE }, { origin: COARSE }])(
    'counts the rounding of outputs and inputs: %o',
    async (where) => {
      const { floatError, notes, content } = await inFloat(line(where));
      expect(floatError.worst.y).toBeCloseTo(1 / 16, 3);
      expect(notes).toEqual([expect.stringContaining("more than the model's own worst error, 0.02")]);
      expect(content).toContain(`// ${notes[0]}`);
    },
  );

  test('is refused when the added error and the own error together break the tolerance', async () => {
    const within = (tolerance, maxError) => inFloat(line({ centre: COARSE, maxError, options: { tolerance } }));
    await expect(within(0.09, 0.02)).resolves.toBeDefined();
    await expect(within(0.08, 0.02)).rejects.toThrow(/adds up to 0.0625.*tolerance of 0.08. Use --precision double\./);
    await expect(within(1, 0.99)).rejects.toThrow('fit again with a tolerance below 0.938');
    // These two had missed their tolerance already.
    await expect(within(0.08, 0.5)).resolves.toBeDefined();
    await expect(within(0.05, 0.5)).rejects.toThrow(InputError);
  });

  test('judges a relative tolerance as a share', async () => {
    const within = (tolerance) =>
      inFloat(line({ centre: COARSE, maxError: 0, options: { tolerance, relative: true } }));
    expect((await within(1e-7)).floatError.worst.y * COARSE).toBeCloseTo(1 / 16, 3);
    await expect(within(5e-8)).rejects.toThrow('tolerance of 5e-6%');
  });

  test.each([{}, { tolerance: 0.03 }])('computes in double only where it would ruin the model: %o', async (options) => {
    const size = { inputs: 3, units: 6, targets: 1, options };
    const [mild, cancelling] = await Promise.all(
      [1, 1e8].map((cancelling) => inFloat(kernelModel({ ...size, cancelling }))),
    );
    expect(mild.content).not.toMatch(/^[^/]*double/m);
    expect(cancelling.notes[0]).toContain('Inputs and outputs are float, but the arithmetic is double');
    expect(cancelling.content).toContain(`// ${cancelling.notes[0]}`);
    expect(cancelling.content).toContain('(const float *in, float *out)');
    expect(cancelling.floatError.worst.y0).toBeLessThan(1e-6);
  });

  test('names only the targets that it harms most', async () => {
    const { notes, floatError } = await inFloat(kernelModel({ inputs: 2, units: 2, targets: 8 }));
    expect(Object.keys(floatError.worst)).toHaveLength(8);
    expect(notes.at(-1)).toBe('It did less harm to the other 3 targets.');
  });

  test('is refused for numbers that it cannot hold', async () => {
    await expect(inFloat(line({ centre: 1e300 }))).rejects.toThrow('beyond the range of float');
  });
});

test.each([
  [{}, 'Say what to export to'],
  [{ to: 'rust' }, 'must be one of c, fortran, js, python, numpy, matlab, onnx, excel, formula, not'],
  [{ to: 'c', name: 'a;b' }, 'a letter followed by'],
  [{ to: 'matlab', name: 'tanh' }, 'Choose another --name'],
  [{ to: 'fortran', name: 'Output' }, 'Choose another --name'],
  [{ to: 'excel', derivatives: true }, 'export to c, fortran, js, python, numpy or matlab.'],
  [{ to: 'js', test: true }, 'Leave out --test, or export to c.'],
  [{ to: 'python', precision: 'float' }, 'export to c or onnx'],
])('refuses %o', async (options, message) => {
  const error = await exportModel(randomImageModel(0), options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});
