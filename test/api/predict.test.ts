import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { loadModel, Model } from '../../src/api/model.ts';
import { InputError } from '../../src/core/errors.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { classify, mixedModel, modelData, numberInput, regress } from '../support/models.ts';

const row = { load: 30, metal: 'iron', size: 12, fixed: 7 };
/** Its first target is 10 + 2 · (3a - b + 1). */
const linear = (a = 'a', b = 'b', output = regress('y')) =>
  new Model(
    modelData([numberInput(a), numberInput(b)], output, [
      { network: denseNetwork([2, 1]), weights: Float64Array.of(3, -1, 1) },
    ]),
  );

test('a row is an object or an array, alone or among many', () => {
  const model = linear();
  for (const one of [
    { a: 1, b: 2 },
    { b: 2, extra: undefined, a: 1 },
    { A: '1', b: 2 },
    [1, 2],
    Float64Array.of(1, 2),
  ]) {
    expect(model.predict(one)).toEqual({ y: 14 });
    expect(model.predict([one, one])).toEqual([{ y: 14 }, { y: 14 }]);
  }
  expect(model.predict([])).toEqual([]);
});

test('the short way and the long way agree, and a result is not overwritten by the next', async () => {
  for (const output of [regress('y', 'z'), classify('a', 'b', 'c')]) {
    const model = await loadModel(JSON.stringify(new Model(mixedModel(output))));
    const first = model.predict(row);
    model.predict({ ...row, load: 99, metal: 'tin' });
    expect(first).toEqual(model.predict([{ ...row, metal: ' IRON' }])[0]);
    expect(first).toEqual(model.predict(Object.values(row)));
  }
});

test('null and NaN are missing values, never zero', () => {
  const model = new Model(mixedModel());
  expect(model.predict({ ...row, size: null })).toEqual(model.predict({ ...row, size: 9 }));
  expect(model.predict({ ...row, size: NaN })).toEqual(model.predict({ ...row, size: 9 }));
});

test('columns may have the names of what every object inherits', () => {
  const given = JSON.parse('{"__proto__":1,"constructor":2}');
  const model = linear('__proto__', 'constructor', regress('length'));
  expect(model.predict(given)).toEqual({ length: 14 });
  expect(JSON.stringify(model.jacobian(given))).toBe('{"length":{"__proto__":6,"constructor":-2}}');
  expect(() => model.predict({ constructor: 2 })).toThrow('no column "__proto__"');
  const named = linear('a', 'b', regress('__proto__'));
  expect(JSON.stringify([named.predict([1, 2]), named.predict([[1, 2]])])).toBe(
    '[{"__proto__":14},[{"__proto__":14}]]',
  );
});

test.each([
  [{ a: 1, b: undefined }, /row 1, column "b": undefined/],
  [
    [
      { a: 1, b: 2 },
      { a: Infinity, b: 2 },
    ],
    /row 2, column "a": Infinity/,
  ],
  [[{ a: 1, b: 2 }, { a: 1 }], /row 2, column "b": undefined/],
  [[[1, 2], [1]], /row 2 has 1 value, and the model takes 2/],
  [[1, 2, 3], /row 1 has 3 values/],
  [{ a: 1 }, /no column "b"/],
  [{ a: 1, b: 'two' }, /row 1, column "b": "two"/],
  [{ a: 1e308, b: 0 }, /row 1 .* overflows/],
  [undefined, /row 1 is not an object/],
  [[[1, 2], null], /row 2 is not an object/],
])('%j is refused', (rows, message) => {
  expect(() => linear().predict(rows)).toThrow(message);
  expect(() => linear().predict(rows)).toThrow(InputError);
});

test('probabilities sum to 1, and the label has the largest', () => {
  const { kind, ...shares } = new Model(mixedModel(classify('a', 'b', 'c'))).predict(row, { probabilities: true });
  expect(shares.p_a + shares.p_b + shares.p_c).toBeCloseTo(1, 14);
  expect(shares[`p_${kind}`]).toBe(Math.max(...Object.values(shares)));
});

test('an option that does not suit the model is refused', () => {
  expect(() => linear().predict([1, 2], { probabilities: true })).toThrow('Only a classifier');
  expect(() => linear().predict([1, 2], { interval: 95 })).toThrow('such as 0.95');
  expect(() => new Model(mixedModel(classify('a', 'b'))).predict(row, { interval: 0.9 })).toThrow('no intervals');
});

test('rows unlike the training data are flagged and described', () => {
  const model = new Model(mixedModel(regress('out_of_range')));
  const rows = [
    row,
    { ...row, load: 101, size: 0 },
    { ...row, metal: 'gold' },
    { ...row, size: null },
    { ...row, size: 1e4 },
  ];
  expect(model.predict(rows, { flagRange: true }).map((own) => own.out_of_range_)).toEqual([0, 1, 1, 0, 1]);
  const { outside, notes } = model.review(rows);
  expect(outside.map(({ name, rows }) => [name, rows])).toEqual([
    ['size', 2],
    ['load', 1],
  ]);
  expect(notes.join('\n')).toMatch(
    /2 rows of 5 lie outside.*"size" \(2 rows; trained on 1 to 1000\).*\n.*Missing.*\n.*"gold"/,
  );
  expect(model.review([row]).notes).toEqual([]);
});

test('the Jacobian leaves out categories', () => {
  const slopes = new Model(mixedModel(classify('a', 'b'))).jacobian([row]);
  expect(Object.keys(slopes[0].a)).toEqual(['load', 'size', 'fixed']);
  expect(slopes[0].a.load).toBeCloseTo(-slopes[0].b.load, 14);
});

test('evaluation leaves out rows with no target, but needs one', () => {
  const rows = [
    { a: 1, b: 2, y: null },
    { a: 1, b: 2, y: 11 },
  ];
  expect(linear().evaluate(rows)).toEqual({ rmse: { y: 3 }, mae: { y: 3 }, maxError: { y: 3 } });
  expect(() => linear().evaluate(rows.slice(0, 1))).toThrow('no value of "y"');
});

test('loading and predicting bundle to under 60 kB gzipped, with no training code', async () => {
  const stdin = { contents: "export { loadModel } from './src/api/model.ts'", resolveDir: '.' };
  const { outputFiles, metafile } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(60_000);
  expect(Object.keys(metafile.inputs).filter((path) => /^src\/(training|optimize|auto)/.test(path))).toEqual([]);
});
