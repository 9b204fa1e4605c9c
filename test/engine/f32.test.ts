import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { indices } from '../../src/core/arrays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { backgroundOf, wasmEngine } from '../../src/engine/f32/engine.ts';
import { lenet5 } from '../../src/network/lenet.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { nodePlatform } from '../../src/node/platform.ts';
import { adamRule } from '../../src/optimize/updates/adam.ts';
import { momentumRule } from '../../src/optimize/updates/momentum.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { withDropout } from '../../src/training/minibatch/problem.ts';
import { batchEngineContract, batchProblem, largerNetworks } from '../support/batch-contract.ts';
import { averagePool, maxPool } from '../support/layers.ts';
import { gap } from '../support/reference.ts';

describe('the WASM mini-batch engine', () => batchEngineContract(wasmEngine, largerNetworks));

it.each([
  [40, {}],
  [300, { lambda: 2, normalise: true }],
])('gives the same bytes on one, two and three threads, batch %i', async (batch, changes) => {
  const network = withDropout(lenet5({ height: 28, width: 28, channels: 1 }, 10), 0, 0.1);
  const { data, weights } = batchProblem(network, 0.8, 330);
  const results = [];
  for (const threads of [1, 2, 3]) {
    const pool = new Pool(new Monitor(), nodePlatform, threads);
    const together = vi.spyOn(pool, 'together');
    const engine = await wasmEngine({ network, data, batch, loss: losses['cross-entropy'], rule: adamRule() }, pool);
    await engine.setWeights(weights);
    const pass = { rows: indices(330), rate: () => 1e-3, seed: 4, ...changes };
    // A worker that is still making its kernels has no part in the first passes.
    const values = [];
    for (let round = 0; round < 4; round++) values.push(await engine.train(pass));
    results.push([
      values,
      Buffer.from((await engine.readWeights()).buffer),
      Buffer.from((await engine.score()).outputs.buffer),
    ]);
    expect(together.mock.lastCall?.[1].length ?? 1).toBe(threads);
    pool.close();
  }
  expect(results[0][0][3]).toBeLessThan(results[0][0][0]);
  for (const result of results) expect(isDeepStrictEqual(result, results[0])).toBe(true);
});

it.each([
  [maxPool(150), 1],
  [averagePool(150, 'linear'), 1 / 150 ** 2],
])('pools a whole large image: %j', async (pool, expected) => {
  const network = { input: { height: 150, width: 150, channels: 1 }, layers: [pool] };
  const x = new Float32Array(150 ** 2).fill(1, 12_345, 12_346);
  const data = { rows: 1, inputs: x.length, outputs: 1, x, y: new Float64Array(1) };
  const engine = await wasmEngine({ network, data, batch: 1, loss: losses.squared, rule: momentumRule(0) });
  await engine.setWeights([1, 0]);
  expect((await engine.score()).outputs[0] / expected).toBeCloseTo(1, 5);
});

it('gives the same result in the memory of an engine that diverged and was closed', async () => {
  const { network, data, weights } = batchProblem(denseNetwork([270, 9, 2], 'relu'), 0, 30);
  const results = [];
  for (const rate of [1e-3, 1e30, 1e-3]) {
    const engine = await wasmEngine({ network, data, batch: 7, loss: losses.squared, rule: adamRule() });
    await engine.setWeights(weights);
    results.push([await engine.train({ rows: indices(30), rate: () => rate }), await engine.readWeights()]);
    engine.close();
  }
  expect(Number.isFinite(results[1][0])).toBe(false);
  expect(results[2]).toEqual(results[0]);
});

it('catches up skipped momentum exactly, through a long pass with a mask and normalised steps', async () => {
  const { network, data, weights } = batchProblem(denseNetwork([30, 20, 9, 2], 'relu'), 0.8, 300);
  const results = [];
  for (const rule of [momentumRule(0.9), { ...momentumRule(0.9), momentum: undefined }]) {
    const engine = await wasmEngine({ network, data, batch: 1, loss: losses.squared, rule });
    await engine.setWeights(weights);
    await engine.setMask(Uint8Array.from(weights, (_, i) => i % 7));
    await engine.train({ rows: indices(300), rate: (done) => 1e-3 * (1 - done / 2), normalise: true });
    results.push([await engine.readWeights(), (await engine.saveState()).values.velocity]);
  }
  for (const part of [0, 1]) expect(gap(results[0][part], results[1][part])).toBeLessThan(1e-4);
});

it.each([
  [1, 0.9, false, {}],
  [1, 0.9, true, {}],
  [1, 0, true, {}],
  [1, 0.5, false, { normalise: true }],
  [12, 0.9, true, {}],
  [270, 0.9, false, { lambda: 1 }],
])(
  'skips a background other than 0 exactly: batch %i, momentum %d, mask %s, %j',
  async (batch, momentum, masks, how) => {
    const { network, data: sparse, weights } = batchProblem(denseNetwork([30, 70, 2], 'tanh'), 0.8, 300);
    const data = { ...sparse, x: sparse.x.map((value) => value - 0.7) };
    // Rows that are never trained on hide the background from the second engine.
    const diluted = batchProblem(network, 0, 1200).data;
    diluted.x.set(data.x);
    diluted.y.set(data.y);
    expect([data, diluted].map(backgroundOf)).toEqual([Math.fround(-0.7), undefined]);
    const results = [];
    for (const own of [data, diluted]) {
      const engine = await wasmEngine({
        network,
        data: own,
        batch,
        loss: losses.squared,
        rule: momentumRule(momentum),
      });
      const pass = { rows: indices(300), rate: (done) => 3e-4 * batch * (1 - done / 2), ...how };
      await engine.setWeights(weights);
      await engine.train(pass);
      if (masks) await engine.setMask(Uint8Array.from(weights, (_, i) => i % 7));
      await engine.train(pass);
      await engine.train(pass);
      const { velocity = [1] } = (await engine.saveState()).values;
      const moved = (await engine.readWeights()).map((weight, i) => weight && weight - weights[i]);
      results.push([moved, velocity, (await engine.score(data)).outputs]);
    }
    for (const part of [0, 1, 2]) expect(gap(results[0][part], results[1][part])).toBeLessThan(1e-3);
  },
);
