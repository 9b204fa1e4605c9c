import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadModel } from '../../src/api/model.ts';
import { InputError } from '../../src/core/errors.ts';
import { modelToJson, parseModel } from '../../src/model/file.ts';
import { packWeights, unpackWeights } from '../../src/model/weights.ts';
import { weightCount } from '../../src/network/network.ts';
import { times } from '../support/cli.ts';

const scaling = { min: 0, max: 1, centre: 0, scale: 1 };
const network = {
  input: { height: 2, width: 2, channels: 2 },
  layers: [
    { kind: 'convolution', maps: 2, size: 2, padding: 1, activation: 'tanh', connections: [[0], [0, 1]] },
    { kind: 'max-pool', size: 2 },
    { kind: 'dense', units: 1, activation: 'linear' },
  ],
};
const TEXT = JSON.stringify(
  modelToJson({
    encoding: {
      inputs: times(8, (i) => ({ kind: 'number', name: `p${i}`, ...scaling, fill: 0, indicator: false })),
      output: { task: 'regress', targets: [{ name: 'y', ...scaling }] },
    },
    members: [
      { network, weights: Float64Array.from(times(weightCount(network), (i) => (i < 8 && i % 2 ? 0 : Math.cos(i)))) },
    ],
    provenance: {
      options: {},
      kernels: 'any',
      rows: 1,
      stop: { code: 'budget', message: '' },
      trainingErrors: [{ rmse: 0, mae: 0, maxError: 0 }],
    },
  }),
);

function changed(path: string[], value: unknown) {
  const json = JSON.parse(TEXT);
  path.slice(0, -1).reduce((part, key) => part[key], json)[path.at(-1)] = value;
  return JSON.stringify(json);
}
const pathsIn = (json): string[][] =>
  typeof json === 'object'
    ? Object.keys(json).flatMap((key) => [[key], ...pathsIn(json[key]).map((rest) => [key, ...rest])])
    : [];

test('any finite weights come back exactly', () => {
  const finite = { noNaN: true, noDefaultInfinity: true };
  const lists = [fc.double(finite), fc.float(finite)].map((weight) => fc.array(fc.oneof(weight, fc.constant(0))));
  fc.assert(
    fc.property(fc.oneof(...lists), (list) => {
      // Adding 0 takes the sign off a zero, as the file does.
      const weights = Float64Array.from(list, (weight) => weight + 0);
      expect(unpackWeights(packWeights(weights), list.length)).toEqual(weights);
    }),
    { numRuns: 200 },
  );
});

const LAYERS = 'members.0.network.layers';
test.each([
  ['version', 3, /version 3 is newer.*Upgrade/],
  ['format', 'other', /not a tightfit model/],
  [`${LAYERS}.2.units`, 9_000_000, /27,000,018 weights, and the limit is 25,000,000/],
  [`${LAYERS}.2.units`, 1e300, /the limit is/],
  [`${LAYERS}.2.units`, 2, /do not match the columns/],
  [`${LAYERS}.0.padding`, 1e6, /padding/],
  [`${LAYERS}.1.size`, 4, /window is larger/],
  [`${LAYERS}.0.connections`, [[0], [2]], /connection table/],
  [`${LAYERS}.0.connections`, [[0]], /connection table/],
  [`${LAYERS}.0.activation`, 'constructor', /layers\.0\.activation/],
  [LAYERS, times(10_001, () => ({ kind: 'dropout', rate: 0 })), /10,001 layers/],
  ['members.0.weights.values', 'AAAA', /weights do not match/],
  ['members.0.weights', packWeights(new Float64Array(21).fill(Number.POSITIVE_INFINITY)), /not a finite number/],
])('a bad %s is refused with the reason (%#)', (path, value, reason) => {
  expect(() => parseModel(changed(path.split('.'), value), 'm.json')).toThrow(reason);
});

test('a file that is cut short anywhere is refused', () => {
  fc.assert(
    fc.property(
      fc.nat(TEXT.length - 1),
      (length) => void expect(() => parseModel(TEXT.slice(0, length))).toThrow(InputError),
    ),
  );
});

test('with any one value changed, a file is refused in a short message, or it loads and predicts', async () => {
  const values = fc.oneof(
    fc.jsonValue(),
    fc.nat(5),
    fc.constantFrom(undefined, -1, 2 ** 31, 1e308, '__proto__', 'x'.repeat(9999)),
  );
  const ends = new Set();
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...pathsIn(JSON.parse(TEXT))), values, async (path, value) => {
      const model = await loadModel(changed(path, value)).catch((error) => error);
      ends.add(model.constructor.name);
      if (model instanceof InputError) expect(model.message.length).toBeLessThan(400);
      else
        expect(
          model.predictColumns(
            times(8, () => Float64Array.of(0.5)),
            1,
          ),
        ).toHaveLength(1);
    }),
    { numRuns: 400 },
  );
  expect(ends).toEqual(new Set(['Model', 'InputError']));
});
