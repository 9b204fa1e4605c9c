import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { encodeInputs } from '../../src/data/encode.ts';
import { planMember } from '../../src/engine/predict/block.ts';
import { predictColumns } from '../../src/engine/predict/columns.ts';
import { Layout } from '../../src/engine/predict/layout.ts';
import { meanOutputs } from '../../src/engine/predict/predictor.ts';
import { rowPredictor } from '../../src/engine/predict/row.ts';
import { denseNetwork, outputCount, placeLayers, sizeOf } from '../../src/network/network.ts';
import { stagesOf } from '../../src/network/stages.ts';
import { times } from '../support/cli.ts';
import {
  lenet5,
  mixedModel,
  modelData,
  numberInput,
  plainForward,
  plainModel,
  randomMember,
  regress,
} from '../support/models.ts';
import { activate, gap, normals, rowOf } from '../support/reference.ts';

const from = (min, max) => fc.integer({ min, max });
const activation = fc.constantFrom(...Object.keys(activate));
const layer = fc.oneof(
  fc.record({ kind: fc.constant('convolution'), maps: from(1, 9), size: from(1, 3), padding: from(0, 2), activation }),
  fc.record({ kind: fc.constant('average-pool'), size: from(1, 3), activation }),
  fc.record({ kind: fc.constant('max-pool'), size: from(1, 3) }),
  fc.record({ kind: fc.constant('dense'), units: from(1, 40), activation }),
  fc.constant({ kind: 'dropout', rate: 0.5 }),
);
const networks = fc
  .record({
    input: fc.record({ height: from(1, 6), width: from(1, 6), channels: from(1, 3) }),
    layers: fc.array(layer, { minLength: 1, maxLength: 3 }),
  })
  .filter((network) => placeLayers(network).every(({ output }) => output.height > 0 && output.width > 0));

function expectPlainOutputs(members, rows) {
  const inputs = sizeOf(members[0].network.input);
  const x = normals(new Random(rows), rows * inputs);
  const expected = times(rows, (row) => {
    const each = members.map((member) => plainForward(member, rowOf(x, inputs, row)));
    return each[0].map((_, j) => each.reduce((sum, outputs) => sum + outputs[j], 0) / each.length);
  });
  expect(gap(meanOutputs(members, x, rows), expected.flat())).toBeLessThan(1e-12);
}

test('every kind of layer, whole or pruned, alone or averaged, agrees with plain arithmetic', () => {
  fc.assert(
    fc.property(networks, from(1, 35), from(1, 2), fc.constantFrom(1, 0.8, 0.1, 0), (network, rows, members, kept) =>
      expectPlainOutputs(
        times(members, (seed) => randomMember(network, seed, kept)),
        rows,
      ),
    ),
    { numRuns: 50 },
  );
});

test('LeNet-5 agrees with plain arithmetic', () => expectPlainOutputs([randomMember(lenet5)], 1));

test('one row gives the same bits as a batch', () => {
  const dense = fc.tuple(fc.array(from(1, 50), { minLength: 2, maxLength: 4 }), activation);
  const anyNetwork = fc.oneof(
    networks,
    dense.map(([sizes, name]) => denseNetwork(sizes, name)),
  );
  fc.assert(
    fc.property(anyNetwork, from(1, 3), fc.constantFrom(1, 0.3), (network, count, kept) => {
      const members = times(count, (seed) => randomMember(network, seed, kept));
      const model = plainModel(members, regress(...times(outputCount(network), String)));
      const x = normals(new Random(1), sizeOf(network.input));
      const one = rowPredictor(model);
      one.raw.set(x);
      const columns = Array.from(x, (value) => Float64Array.of(value));
      expect([...one.run()]).toEqual([...predictColumns(model)(columns, 1)]);
    }),
    { numRuns: 25 },
  );
});

test('raw columns are encoded as in training, with missing values and unseen categories', () => {
  const model = mixedModel();
  const columns = [
    [10, NaN, 120],
    [2, 0, NaN],
    [-5, 900, NaN],
    [7, 8, NaN],
  ].map((values) => Float64Array.from(values));
  const outputs = meanOutputs(model.members, encodeInputs(model.encoding, columns, 3), 3);
  const expected = outputs.map((value, at) => 10 + (at % 2) + (2 + (at % 2)) * value);
  expect(gap(predictColumns(model)(columns, 3), expected)).toBeLessThan(1e-14);
});

test('a network that reads nothing gives its bias', () => {
  const members = [{ network: denseNetwork([0, 1]), weights: Float64Array.of(0.5) }];
  const model = modelData([numberInput('x', { scale: 0 })], regress('y'), members);
  expect([...predictColumns(model)([Float64Array.of(1, 2)], 2)]).toEqual([11, 11]);
  expect([...rowPredictor(model).run()]).toEqual([11]);
});

test('a pruned layer holds, and so reads, only its live weights', () => {
  const convolution = { input: { height: 5, width: 5, channels: 16 }, layers: [lenet5.layers[4]] };
  for (const network of [denseNetwork([784, 100]), convolution]) {
    const [whole, pruned] = [1, 0.1].map((kept) => {
      const layout = new Layout();
      const start = layout.bytes;
      planMember(layout, stagesOf(randomMember(network, 0, kept)), 0);
      return layout.bytes - start;
    });
    expect(pruned / whole).toBeLessThan(0.22);
  }
});
