import { describe, expect, it } from 'vitest';
import { fitOn } from '../../src/api/fit.ts';
import { loadModel, Model } from '../../src/api/model.ts';
import { wantsLarge } from '../../src/auto/large/auto.ts';
import { budgetedEpochs, planRun } from '../../src/auto/large/plan.ts';
import { Random } from '../../src/core/random.ts';
import { prepare } from '../../src/data/prepare.ts';
import { tableOfRows } from '../../src/data/rows.ts';
import { classicLenet5, lenet5 } from '../../src/network/lenet.ts';
import { connectedWeights, denseNetwork, weightCount } from '../../src/network/network.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { calibrated } from '../../src/training/calibrate.ts';
import { principalComponents } from '../../src/training/minibatch/pca.ts';
import { times } from '../support/cli.ts';
import { lines } from '../support/images.ts';

const labelledLines = (count, seed) => {
  const { x, y } = lines(count, seed);
  return { x, y: y.map((kind) => ['across', 'down', 'slant'][kind]) };
};

function noisyTable(count, noise) {
  const random = new Random(1);
  const x = times(count, () => times(6, () => random.normal()));
  return { x, y: x.map(([a, b]) => Math.sin(a) + b + noise * random.normal()) };
}

function prepared(rows, recipe) {
  const { table, targets } = tableOfRows(rows);
  return prepare(table, { target: targets, ...recipe });
}

const fit = (rows, options) => fitOn(nodePlatform, rows, { threads: 1, ...options });

describe('the mini-batch plan', () => {
  const data = { rows: 60_000, outputs: 10, y: { length: 600_000 } };
  const planFor = (sizes, epochs = 60, recipe = {}) => planRun(denseNetwork(sizes, 'relu'), data, true, epochs, recipe);

  it('lowers the rate with width, depth and pixels, and leaves the shrinkage of a step alone', () => {
    const usual = planFor([400, 256, 10]);
    const others = [
      [400, 1024, 10],
      [400, 256, 256, 256, 256, 10],
      [3547, 256, 10],
    ].map((sizes) => planFor(sizes));
    for (const { rate, decay } of others) {
      expect(rate / usual.rate).toBeCloseTo(0.5, 3);
      expect(rate * decay).toBeCloseTo(usual.rate * usual.decay, 12);
    }
  });

  it('drops nothing in a short run, unless asked', () => {
    expect(planFor([400, 256, 10], 2).dropout).toEqual([0, 0]);
    expect(planFor([400, 256, 10], 2, { dropout: 0.3 }).dropout).toEqual([0, 0.3]);
    expect(Math.min(...planFor([400, 256, 10]).dropout)).toBeGreaterThan(0);
  });

  it('affords a whole run for a million weights, and a shorter one for ten million', () => {
    const epochsFor = (width) => budgetedEpochs(denseNetwork([1000, width, 10]), 60_000, {});
    expect(epochsFor(1150)).toBe(epochsFor(10));
    expect(epochsFor(10_000)).toBeLessThan(epochsFor(10) / 5);
  });
});

describe('LeNet-5', () => {
  it("has the paper's numbers of weights", () => {
    const digits = { height: 28, width: 28, channels: 1 };
    expect(weightCount(lenet5(digits, 10))).toBe(156 + 2416 + 48120 + 10164 + 850);
    const connected = connectedWeights(classicLenet5(digits, 10)).reduce((a, b) => a + b, 0);
    expect(connected).toBe(156 + 12 + 1516 + 32 + 48120 + 10164 + 850);
  });
});

describe('auto on mini-batches', () => {
  const own = [
    { kind: 'convolution', maps: 8, size: 3, padding: 1, activation: 'relu' },
    { kind: 'max-pool', size: 4 },
    { kind: 'dropout', rate: 0.05 },
  ];
  it.each([
    [{}, '8x8x1-12x12x6-6x6x6-2x2x16-16-120-84-3'],
    [{ net: 'lenet5-classic', epochs: 60 }, '8x8x1-12x12x6-6x6x6-2x2x16-16-120-84-3'],
    [{ layers: own }, '8x8x1-8x8x8-2x2x8-3'],
    [{ hidden: 40, pca: 22 }, '64-22-40-3'],
  ])('learns images with %j, and the saved model reads new ones', async (options, network) => {
    const { model, summary } = await fit(labelledLines(600), { shape: '8x8', epochs: 15, batch: 16, ...options });
    expect(summary.networks).toEqual([network]);
    expect(summary.heldOut.errorRate).toBeLessThan(0.1);
    const saved = await loadModel(JSON.stringify(model));
    expect(saved.evaluate(labelledLines(90, 1)).errorRate).toBeLessThan(0.05);
    expect(saved.evaluate(labelledLines(600)).errorRate).toBe(summary.training.errorRate);
  });

  it('learns the same from dark marks on any background as from light ones on black', async () => {
    const { x, y } = labelledLines(120);
    const shown = async (pixel) => {
      const rows = { x: x.map((image) => image.map((value) => pixel(Number(value >= 200)))), y };
      const { encoding } = (await fit(rows, { shape: '8x8', hidden: 4, epochs: 1 })).model.data;
      return [0, 1].map((mark) => Math.abs(pixel(mark) - encoding.inputs[0].centre) / encoding.inputs[0].scale);
    };
    const [light, dark] = [await shown((mark) => 255 * mark), await shown((mark) => 0.9 - 0.1 * mark)];
    expect([light[0], dark[0]]).toEqual([0, 0]);
    expect(dark[1]).toBeCloseTo(light[1], 9);
  });

  it('scores the held-out rows before it has seen them, and then learns them', async () => {
    // Each row has an input of its own, so nothing can be known of a row that has not been seen.
    const random = new Random(2);
    const rows = { x: times(100, (row) => times(100, (i) => Number(i === row))), y: times(100, () => random.normal()) };
    const { model, summary, heldOut } = await fit(rows, { hidden: 64, epochs: 300 });
    const held = heldOut.places.map((place) => Number(place.replace('row ', '')) - 1);
    const { rmse } = model.evaluate({ x: held.map((row) => rows.x[row]), y: held.map((row) => rows.y[row]) });
    expect(summary.heldOut.rmse.y).toBeGreaterThan(0.5);
    expect(rmse.y).toBeLessThan(0.3 * summary.heldOut.rmse.y);
  });

  it('shortens a run that overfits a noisy table, unless the epochs are given', async () => {
    const rmse = ({ summary }) => summary.heldOut.rmse.y;
    const rows = noisyTable(400, 1);
    const [chosen, long] = [
      await fit(rows, { hidden: [48, 48], batch: 32 }),
      await fit(rows, { hidden: [48, 48], epochs: 300 }),
    ];
    expect(chosen.summary.notes.join()).toMatch(/300 epochs overfitted/);
    expect(rmse(chosen)).toBeLessThan(0.9 * rmse(long));
  });

  it.each([0.5, 0.97])('resumes a run that was stopped at %f to the same weights', async (share) => {
    const entries = new Map();
    const store = {
      due: true,
      get: (key) => structuredClone(entries.get(JSON.stringify(key))),
      put: (key, value) => entries.set(JSON.stringify(key), structuredClone(value)),
      forget() {},
    };
    const checkpoint = { open: () => store };
    const [rows, options] = [labelledLines(300), { shape: '8x8', hidden: 20, epochs: 40 }];
    const stopper = new AbortController();
    const onProgress = ({ fraction }) => fraction > share && stopper.abort();
    expect((await fit(rows, { ...options, checkpoint, onProgress, signal: stopper.signal })).summary.stop).toBe(
      'cancelled',
    );
    const fractions = [];
    const resumed = await fit(rows, { ...options, checkpoint, onProgress: ({ fraction }) => fractions.push(fraction) });
    expect(fractions[0]).toBeGreaterThan(0.25);
    expect(JSON.stringify(resumed)).toBe(JSON.stringify(await fit(rows, options)));
  });

  it('goes on from a pruned model, which stays pruned', async () => {
    const rows = noisyTable(200, 0);
    const { data } = (await fit(rows, { hidden: 16, epochs: 10 })).model;
    const [{ network, weights }] = data.members;
    const members = [{ network, weights: weights.map((weight, i) => (i % 4 ? weight : 0)) }];
    const from = new Model({ ...data, members, uncertainty: undefined });
    const { model, summary } = await fit(rows, { epochs: 30, from });
    expect(model.data.members[0].weights.map(Boolean)).toEqual(members[0].weights.map(Boolean));
    expect(summary.training.rmse.y).toBeLessThan(0.7 * from.evaluate(rows).rmse.y);
    expect(summary.heldOut).toBeUndefined();
  });

  it.each([
    [{ net: 'lenet5' }, /--net needs images.*--shape 28x28/],
    [{ shape: '8x8', net: 'lenet5', hidden: 3 }, /--net and --hidden each set the network/],
    [{ shape: '8x8', net: 'lenet5', pca: 3 }, /--pca leaves none/],
    [{ pca: 65 }, /--pca 65 is more than the 64 inputs/],
    [{ shape: '2x32', net: 'lenet5' }, /inputs of 2x32x1: a window is larger than the image/],
    [{ shape: '8x8', layers: [{ kind: 'dense' }] }, /--layers\) must be a list of layers/],
    [{ batch: 8, goal: 'worst' }, /--goal worst needs second-order steps/],
  ])('refuses %j', async (options, message) => {
    await expect(fit(labelledLines(30), options)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  it('is chosen for images, for its own options and for large networks', () => {
    const rows = noisyTable(3000, 0);
    const recipes = [
      {},
      { hidden: [20, 20] },
      { hidden: [99, 99], tolerance: 1 },
      { hidden: [99, 99] },
      { epochs: 2 },
      { shape: '2x3' },
    ];
    expect(recipes.map((recipe) => wantsLarge(prepared(rows, recipe), recipe))).toEqual([
      false,
      false,
      false,
      true,
      true,
      true,
    ]);
  });
});

it('finds the principal components, centred and at a mean variance of 1', () => {
  // Spreads of 3, 2 and 1 along (1, 1, 0), (0, 0, 1) and (1, -1, 0), about (5, 5, 5).
  const corners = times(8, (i) => [3, 2, 1].map((spread, bit) => (i & (1 << bit) ? spread : -spread)));
  const x = Float32Array.from(
    corners.flatMap(([a, b, c]) => [5 + (a + c) / Math.SQRT2, 5 + (a - c) / Math.SQRT2, 5 + b]),
  );
  const { weights, explained } = principalComponents({ rows: 8, inputs: 3, outputs: 0, x, y: new Float64Array() }, 2);
  expect(explained).toBeCloseTo(13 / 14, 5);
  const expected = [Math.SQRT1_2, Math.SQRT1_2, 0, 5 * Math.SQRT2, 0, 0, 1, 5];
  for (const [i, weight] of weights.entries()) expect(Math.abs(weight) * Math.sqrt(6.5)).toBeCloseTo(expected[i], 1);
});

it('sets the gain at which a classifier is as sure as it is right', () => {
  const encoding = { inputs: [], output: { task: 'classify', name: 'y', classes: ['a', 'b'], gain: 1 } };
  const outputs = Float64Array.from({ length: 2000 }, (_, at) => (at % 2 ? 0 : 0.5));
  const sureness = (labels) => 1 / (1 + Math.exp(-0.5 * calibrated(encoding, outputs, labels).output.gain));
  expect(sureness(times(1000, (row) => Number(row % 10 === 0)))).toBeCloseTo(0.9, 1);
  expect(sureness(times(1000, () => 0))).toBeLessThan(0.9999);
});
