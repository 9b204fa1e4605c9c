// What every BatchEngine must do. Call it inside a `describe`.

import { expect, it } from 'vitest';
import { indices } from '../../src/core/arrays.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { connectedWeights, denseNetwork, flat, placeLayers } from '../../src/network/network.ts';
import { adamRule } from '../../src/optimize/updates/adam.ts';
import { momentumRule } from '../../src/optimize/updates/momentum.ts';
import { outputsOf, rowLoss, slopeAlong, stepShares } from './batch-reference.ts';
import { averagePool, convolution, dense, maxPool } from './layers.ts';
import { gap, normals, problemFor, rowOf } from './reference.ts';

const onImages = (height, width, channels, ...layers) => ({ input: { height, width, channels }, layers });

/** Networks, with the share of their inputs that is 0. */
const contractNetworks = {
  'a small dense network': [denseNetwork([5, 7, 6, 3], 'tanh', 'sigmoid'), 0],
  'a wide ReLU network on sparse inputs': [denseNetwork([30, 70, 65, 2], 'relu'), 0.7],
  'convolution and max pooling on sparse images': [
    onImages(9, 10, 1, convolution(6, 3, 1, 'relu'), maxPool(2), convolution(9, 2, 1, 'relu'), maxPool(2), dense(3)),
    0.7,
  ],
  'a connection table and average pooling': [
    onImages(
      8,
      7,
      3,
      convolution(3, 3, 0, 'sigmoid', [[0], [1, 2], [0, 2]]),
      averagePool(2, 'scaled-tanh'),
      convolution(18, 2, 2, 'tanh'),
      dense(2),
    ),
    0,
  ],
  'pools that stand alone': [
    onImages(
      13,
      12,
      2,
      maxPool(2),
      convolution(5, 1, 0, 'silu'),
      maxPool(3),
      convolution(2, 2, 1, 'tanh'),
      averagePool(3, 'linear'),
    ),
    0,
  ],
};

/** Sizes at which the WASM engine generates other code. A software GPU would take long to compile them. */
export const largerNetworks = {
  'layers with long sums, sparse and dense': [
    {
      input: flat(170),
      layers: [dense(65, 'relu'), dense(163, 'relu'), dense(3, 'tanh'), dense(262, 'tanh'), dense(2)],
    },
    0.5,
  ],
  'pools with large windows': [
    onImages(
      11,
      51,
      1,
      convolution(2, 2, 0, 'tanh'),
      maxPool(5),
      convolution(3, 4, 3, 'tanh'),
      averagePool(5, 'tanh'),
      dense(2),
    ),
    0,
  ],
};

export function batchProblem(network, zeros, rows, lossName = 'squared') {
  const { data, random, weights } = problemFor(network, rows, 1);
  const connected = connectedWeights(network);
  for (const { offset, units, fanIn } of placeLayers(network))
    for (let i = offset; i < offset + units * (fanIn + 1); i++)
      weights[i] = Math.fround((2 * weights[i] * connected[i]) / Math.sqrt(fanIn + 1));
  const x = Float32Array.from(data.x, (value) => (random.uniform() < zeros ? 0 : value));
  return { network, random, weights, connected, lossName, data: { ...data, x } };
}

export function batchEngineContract(open, moreNetworks = {}) {
  async function engineFor(problem, batch, rule = momentumRule(0)) {
    const { network, data, lossName } = problem;
    const engine = await open({ network, data, loss: losses[lossName], rule, batch });
    await engine.setWeights(problem.weights);
    return engine;
  }
  /** One step of plain descent at rate 1 shows the gradient. */
  async function gradientOf(engine, weights, pass) {
    await engine.setWeights(weights);
    await engine.train({ rate: () => 1, ...pass });
    return (await engine.readWeights()).map((after, i) => weights[i] - after);
  }
  /** Compares slopes along a random direction within each layer. */
  function expectGradient(problem, gradient, rows, shares) {
    for (const { offset, units, fanIn } of placeLayers(problem.network).filter(({ units }) => units > 0)) {
      const inLayer = (i) => i >= offset && i < offset + units * (fanIn + 1) && problem.connected[i];
      const direction = normals(problem.random, gradient.length).map((value, i) => (inLayer(i) ? value : 0));
      const slope = direction.reduce((sum, value, i) => sum + value * gradient[i], 0);
      const size = Math.hypot(...gradient.filter((_, i) => inLayer(i)));
      expect(size).toBeGreaterThan(1e-3);
      expect(Math.abs(slope - slopeAlong(problem, problem.weights, rows, shares, direction))).toBeLessThan(1e-3 * size);
    }
  }

  for (const [name, [network, zeros]] of Object.entries({ ...contractNetworks, ...moreNetworks }))
    it.each([
      [1, 'squared'],
      [11, 'cross-entropy'],
    ])(`scores and differentiates ${name}, batch %i, %s`, async (batch, lossName) => {
      const problem = batchProblem(network, zeros, 37, lossName);
      const { data, weights, connected } = problem;
      const engine = await engineFor(problem, batch);
      const scores = await engine.score();
      const all = Array.from(indices(data.rows));
      const outputs = all.flatMap((row) => outputsOf(network, weights, rowOf(data.x, data.inputs, row)));
      expect(gap(scores.outputs, outputs)).toBeLessThan(1e-5);
      expect(
        gap(
          scores.losses,
          all.map((row) => rowLoss(problem, weights, row)),
        ),
      ).toBeLessThan(1e-5);
      // The second step is a short one, after a full one has left its traces.
      for (const rows of [all.slice(-batch), all.slice(1, 1 + Math.ceil(batch / 2))]) {
        const gradient = await gradientOf(engine, weights, { rows: Int32Array.from(rows) });
        expectGradient(problem, gradient, rows, stepShares(problem, weights, rows));
        expect(gradient.filter((value, i) => !connected[i] && value !== 0)).toHaveLength(0);
      }
      engine.close();
    });

  it.each([
    [9, 0],
    [9, 2],
    [9, -3],
    [600, 0],
    [600, 4],
  ])('weighs a batch of %i rows at λ = %i, and drops rows of weight 0', async (batch, lambda) => {
    const problem = batchProblem(...contractNetworks['a small dense network'], batch + 2);
    const { random, weights } = problem;
    const positive = (length) => Float64Array.from({ length }, () => random.uniform(0.5, 2));
    Object.assign(problem.data, { weights: positive(batch + 2), errorScales: positive(3 * batch + 6) });
    const [rows, rowWeights] = [indices(batch + 2), positive(batch + 2).fill(0, 0, 2)];
    const engine = await engineFor(problem, batch);
    const kept = Array.from(rows.slice(2));
    const gradient = await gradientOf(engine, weights, { rows, rowWeights, lambda });
    expectGradient(problem, gradient, kept, stepShares(problem, weights, kept, rowWeights.slice(2), lambda));
    await engine.setWeights(weights);
    const shares = stepShares(problem, weights, kept, rowWeights.slice(2));
    const total = (term) => kept.reduce((sum, row, k) => sum + shares[k] * term(row), 0);
    const mean = total((row) => rowLoss(problem, weights, row)) / total(() => 1);
    expect(await engine.train({ rows, rowWeights, lambda, rate: () => 0 })).toBeCloseTo(mean, 4);
    engine.close();
  });

  it('gives no weight to the rows of a tilted batch that are below the cutoff', async () => {
    const problem = batchProblem(...contractNetworks['a small dense network'], 9);
    const [{ weights }, rows] = [problem, Array.from(indices(9))];
    const shares = stepShares(problem, weights, rows, undefined, 2);
    const kept = shares.map((share) => (share < 0.3 * Math.max(...shares) ? 0 : share));
    expect(kept).toContain(0);
    const engine = await engineFor(problem, 9);
    const gradient = await gradientOf(engine, weights, { rows: indices(9), lambda: 2, cutoff: Math.log(0.3) });
    const total = kept.reduce((a, b) => a + b);
    expectGradient(
      problem,
      gradient,
      rows,
      kept.map((share) => share / total),
    );
    engine.close();
  });

  it.each([1, 11])('normalises the gradient of the free weights, batch %i', async (batch) => {
    const problem = batchProblem(
      ...contractNetworks['convolution and max pooling on sparse images'],
      37,
      'cross-entropy',
    );
    const engine = await engineFor(problem, batch);
    const mask = Uint8Array.from(problem.weights, (_, i) => Number(i % 5 > 0));
    const [rows, weights] = [indices(batch), problem.weights.map((weight, i) => weight * mask[i])];
    await engine.setMask(mask);
    const plain = await gradientOf(engine, weights, { rows, lambda: 1e6 });
    const unit = await gradientOf(engine, weights, { rows, lambda: 1e6, normalise: true });
    const length = Math.hypot(...plain);
    expect(
      gap(
        unit,
        plain.map((value) => value / length),
      ),
    ).toBeLessThan(1e-4);
    engine.close();
  });

  const adam = (state, g, w, rate, step) => {
    [state.m, state.v] = [0.9 * (state.m ?? 0) + 0.1 * g, 0.999 * (state.v ?? 0) + 0.001 * g * g];
    const corrected = (rate * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step);
    return w - corrected * (state.m / (Math.sqrt(state.v) + 1e-3) + 0.1 * w);
  };
  const momentum = (state, g, w, rate) => {
    state.v = 0.9 * (state.v ?? 0) + g;
    return w - rate * state.v;
  };
  it.each([
    ['momentum', 1, momentumRule(0.9), momentum],
    ['momentum', 11, momentumRule(0.9), momentum],
    ['Adam', 1, adamRule({ decay: 0.1, epsilon: 1e-3 }), adam],
    ['Adam', 11, adamRule({ decay: 0.1, epsilon: 1e-3 }), adam],
  ])('follows %s step by step, batch %i', async (_, batch, rule, next) => {
    const problem = batchProblem(
      ...contractNetworks['a wide ReLU network on sparse inputs'],
      8 * batch,
      'cross-entropy',
    );
    const [engine, plain] = [await engineFor(problem, batch, rule), await engineFor(problem, batch)];
    const [rows, states] = [indices(8 * batch), Array.from(problem.weights, () => ({}))];
    const rate = (done) => 0.02 * (1 - done);
    let weights = problem.weights;
    for (let step = 0; step < 8; step++) {
      const gradient = await gradientOf(plain, weights, { rows: rows.slice(step * batch, (step + 1) * batch) });
      weights = weights.map((w, i) => Math.fround(next(states[i], gradient[i], w, rate(step / 8), step + 1)));
    }
    await engine.train({ rows: rows.slice(0, 4 * batch), rate: (done) => rate(done / 2) });
    await engine.train({ rows: rows.slice(4 * batch), rate: (done) => rate(0.5 + done / 2) });
    const moved = (to) => to.map((w, i) => w - problem.weights[i]);
    expect(gap(moved(await engine.readWeights()), moved(weights))).toBeLessThan(1e-3);
    engine.close();
    plain.close();
  });

  it.each([1, 11])(
    'keeps masked weights at 0, and goes on from a saved state after diverging, batch %i',
    async (batch) => {
      const problem = batchProblem(...contractNetworks['pools that stand alone'], 40);
      const engine = await engineFor(problem, batch, adamRule());
      const pass = { rows: indices(40), rate: () => 0.01 };
      await engine.train(pass);
      const mask = Uint8Array.from(problem.weights, (_, i) => i % 3);
      await engine.setMask(mask);
      const [weights, state] = [await engine.readWeights(), await engine.saveState()];
      await engine.train(pass);
      const expected = await engine.readWeights();
      expect(Array.from(expected, (weight) => weight !== 0)).toEqual(Array.from(mask, Boolean));
      expect(Number.isFinite(await engine.train({ ...pass, rate: () => Infinity }))).toBe(false);
      await engine.setWeights(weights);
      await engine.restoreState(state);
      await engine.train(pass);
      expect(await engine.readWeights()).toEqual(expected);
      await engine.setMask();
      await engine.train(pass);
      expect(await engine.readWeights()).not.toContain(0);
      engine.close();
    },
  );

  it('drops inputs at the stated rate and scales up the rest, by the seed, in training only', async () => {
    const network = { input: flat(2000), layers: [{ kind: 'dropout', rate: 0.25 }, dense(1)] };
    const data = {
      rows: 2,
      inputs: 2000,
      outputs: 1,
      x: new Float32Array(4000).fill(1),
      y: Float64Array.of(-0.5, -0.5),
    };
    const weights = new Float64Array(2001);
    const engine = await engineFor({ network, data, weights, lossName: 'squared' }, 2);
    const timesKept = async (seed) =>
      (await gradientOf(engine, weights, { rows: indices(2), seed }))
        .slice(0, -1)
        .map((g) => Math.round(1e3 * 1.5 * g) / 1e3 + 0);
    const kept = await timesKept(1);
    const shares = [0, 1, 2].map((times) => kept.filter((value) => value === times).length / 2000);
    expect(gap(shares, [1 / 16, 6 / 16, 9 / 16])).toBeLessThan(0.07);
    expect(await timesKept(1)).toEqual(kept);
    expect(await timesKept(2)).not.toEqual(kept);
    await engine.setWeights(weights.fill(1));
    expect(Array.from((await engine.score()).outputs)).toEqual([2001, 2001]);
    engine.close();
  });

  it('drops the same hidden units in both directions', async () => {
    const network = { input: flat(3), layers: [dense(200, 'tanh'), { kind: 'dropout', rate: 0.5 }, dense(1)] };
    const problem = batchProblem(network, 0, 4);
    const engine = await engineFor(problem, 4);
    const gradient = await gradientOf(engine, problem.weights, { rows: indices(1) });
    const moves = (at) => Array.from({ length: 200 }, (_, unit) => gradient[at(unit)] !== 0);
    expect(moves((unit) => 4 * unit + 3)).toEqual(moves((unit) => 800 + unit));
    expect(moves((unit) => 800 + unit).filter(Boolean).length / 200).toBeCloseTo(0.5, 0.6);
    engine.close();
  });
}
