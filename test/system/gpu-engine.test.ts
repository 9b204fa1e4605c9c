import { describe, expect, it, type MockInstance, vi } from 'vitest';
import { indices } from '../../src/core/arrays.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { subset } from '../../src/data/dataset.ts';
import { wasmEngine } from '../../src/engine/f32/engine.ts';
import { withCpuFallback } from '../../src/engine/gpu/cpu-fallback.ts';
import { webgpuEngine } from '../../src/engine/gpu/engine.ts';
import { Gpu } from '../../src/engine/gpu/gpu.ts';
import { product } from '../../src/engine/gpu/product.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { dawnAdapter } from '../../src/node/dawn.ts';
import { adamRule } from '../../src/optimize/updates/adam.ts';
import { momentumRule } from '../../src/optimize/updates/momentum.ts';
import { batchEngineContract, batchProblem } from '../support/batch-contract.ts';
import { gap } from '../support/reference.ts';
import { adapterWith, useSwiftShader } from '../support/swiftshader.ts';

useSwiftShader();

describe('the WebGPU mini-batch engine', () =>
  batchEngineContract(async (setup) => webgpuEngine(setup, await dawnAdapter())));

/** An adapter whose device claims lower limits, and notes how large its buffers and dispatches are. */
async function smallAdapter(bytes, groups) {
  const seen = { bytes: [], groups: [] };
  const noting = (object, method, note) => {
    const own = object[method].bind(object);
    object[method] = (...args) => {
      const result = own(...args);
      note(result, ...args);
      return result;
    };
  };
  const adapter = await adapterWith((device) => {
    const { maxBufferSize, minUniformBufferOffsetAlignment } = device.limits;
    const lowered = { maxStorageBufferBindingSize: bytes, maxComputeWorkgroupsPerDimension: groups };
    Object.defineProperty(device, 'limits', { value: { maxBufferSize, minUniformBufferOffsetAlignment, ...lowered } });
    noting(device, 'createBindGroup', (_, { entries }) =>
      seen.bytes.push(...entries.map(({ resource }) => resource.size ?? resource.buffer.size)),
    );
    noting(device, 'createCommandEncoder', (encoder) =>
      noting(encoder, 'beginComputePass', (pass) =>
        noting(pass, 'dispatchWorkgroups', (_, ...sides) => seen.groups.push(...sides)),
      ),
    );
  });
  return { adapter, seen };
}

it('keeps to small limits, with data in several buffers and batches in several blocks, and agrees with WASM', async () => {
  const { network, data, weights } = batchProblem(denseNetwork([20, 9, 2], 'silu'), 0, 700);
  const setup = { network, data, loss: losses['smooth-l1'], rule: momentumRule(0.9), batch: 300 };
  const { adapter, seen } = await smallAdapter(16384, 9);
  const results = [];
  for (const engine of [await webgpuEngine(setup, adapter), await wasmEngine(setup)]) {
    await engine.setWeights(weights);
    const pass = { rows: indices(700).map((i) => (i * 37) % 700), rate: () => 0.1, smoothing: 0.3 };
    const values = [await engine.train(pass), await engine.train({ ...pass, lambda: 2, normalise: true })];
    const { losses, outputs } = await engine.score(subset(data, pass.rows), 0.1);
    results.push([values, (await engine.readWeights()).map((weight, i) => weight - weights[i]), losses, outputs]);
    engine.close();
  }
  for (const [i, part] of results[0].entries()) expect(gap(part, results[1][i])).toBeLessThan(1e-4);
  expect(Math.max(...seen.bytes)).toBeLessThanOrEqual(16384);
  expect(Math.max(...seen.groups)).toBeLessThanOrEqual(9);
});

it('refuses weights that outgrow a buffer', async () => {
  const { network, data } = batchProblem(denseNetwork([99, 50, 1]), 0, 2);
  const setup = { network, data, loss: losses.squared, rule: adamRule(), batch: 2 };
  await expect(webgpuEngine(setup, (await smallAdapter(16384, 9)).adapter)).rejects.toThrow(
    /holds 4096 numbers, and the weights need 5051.*--device cpu/,
  );
});

it('makes many steps to a submission, and agrees with WASM from one submission to the next', async () => {
  const { network, data, weights } = batchProblem(denseNetwork([3, 4, 1]), 0, 301);
  const setup = { network, data, loss: losses.squared, rule: adamRule(), batch: 2 };
  let submit: MockInstance;
  const adapter = await adapterWith(({ queue }) => (submit = vi.spyOn(queue, 'submit')));
  const results = [];
  for (const engine of [await webgpuEngine(setup, adapter), await wasmEngine(setup)]) {
    await engine.setWeights(weights);
    const loss = await engine.train({ rows: indices(301), rate: (done) => 0.02 * (1 - done) });
    results.push([loss, ...(await engine.readWeights())]);
    engine.close();
  }
  expect(gap(results[0], results[1])).toBeLessThan(1e-4);
  expect(submit.mock.calls.length).toBeLessThan(10);
});

it.each(['between passes', 'within a pass'])(
  'goes on from the last good weights and mask after a loss %s',
  async (when) => {
    const { network, data, weights } = batchProblem(denseNetwork([3, 4, 1]), 0, 300);
    const setup = { network, data, loss: losses.squared, rule: momentumRule(0), batch: 2 };
    let device: GPUDevice;
    const onDevice = await webgpuEngine(setup, await adapterWith((opened) => (device = opened)));
    const engines = [withCpuFallback(onDevice, () => wasmEngine(setup)), await wasmEngine(setup)];
    const pass = { rows: indices(300), rate: () => 0.01 };
    for (const engine of engines) {
      await engine.setWeights(weights);
      await engine.setMask(Uint8Array.from(weights, (_, i) => i % 5));
      await engine.train(pass);
      await engine.readWeights();
    }
    if (when === 'between passes') device.destroy();
    const running = Promise.all(engines.map((engine) => engine.train(pass)));
    device.destroy();
    await running;
    expect(gap(await engines[0].readWeights(), await engines[1].readWeights())).toBeLessThan(1e-4);
    expect(engines[0].notes).toHaveLength(1);
  },
);

// The contract's networks are too small to get more than one sum to a thread.
it.each([400, 1000])('multiplies in register tiles that were chosen for %i rows', async (usualRows) => {
  const [height, width, depth] = [70, 517, 37];
  const gpu = await Gpu.open(await dawnAdapter());
  const sums = gpu.array(height * width, 'sums');
  const tiled = product(
    {
      height: { perRow: 1 },
      width,
      depth,
      left: { entry: 'return f32((m + 3 * k) % 71);', alongDepth: true },
      right: { entry: 'return f32(n * k % 67);', alongDepth: false },
      store: `sums[m * ${width} + n] = sum;`,
    },
    usualRows,
  );
  const found = await gpu.checked(() => {
    gpu.submit([{ block: { rows: height }, kernels: [{ writes: { sums }, ...tiled }] }]);
    return gpu.read(sums, height * width);
  });
  const entry = (m, n) => indices(depth).reduce((sum, k) => sum + ((m + 3 * k) % 71) * ((n * k) % 67), 0);
  expect(found.filter((sum, i) => sum !== entry(Math.floor(i / width), i % width))).toHaveLength(0);
  await expect(
    gpu.checked(() =>
      gpu.submit([{ block: { rows: 1 }, kernels: [{ writes: { sums }, body: '?', groups: () => 1 }] }]),
    ),
  ).rejects.toThrow('WebGPU refused');
  gpu.close();
});
