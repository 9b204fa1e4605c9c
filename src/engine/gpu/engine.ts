/** Float32 mini-batch training in generated WGSL. The data, the weights and the rule's state stay on the device. */
import { sum } from '../../core/arrays.ts';
import { connectedWeights } from '../../network/network.ts';
import type { BatchEngine, BatchSetup } from '../batch.ts';
import { stepsOf } from '../batch-steps.ts';
import { Gpu } from './gpu.ts';
import { layOut } from './layout.ts';
import { scoringPass, trainingPass } from './passes.ts';
import { upload } from './rows.ts';

function engineOn(gpu: Gpu, setup: BatchSetup): BatchEngine {
  const layout = layOut(gpu, setup);
  const { planes, entrance } = layout;
  const resident = upload(gpu, setup.data, entrance);
  const names = Object.keys(setup.rule.state);
  const connected = connectedWeights(setup.network);
  let [free, steps] = [Float32Array.from(connected), 0];
  gpu.write(planes.free, free);

  const read = (plane: GPUBuffer) => gpu.checked(() => gpu.read(plane, planes.size));
  const write = (plane: GPUBuffer, values?: ArrayLike<number>) =>
    gpu.checked(() =>
      gpu.write(
        plane,
        free.map((isFree, i) => (isFree && values ? values[i] : 0)),
      ),
    );

  return {
    setup,
    // Reading the weights back takes a fast GPU longer than a short stretch of training does.
    pace: 8,
    setWeights: (weights) => write(planes.weights, weights),
    readWeights: async () => new Float64Array(await read(planes.weights)),
    async setMask(mask) {
      free = Float32Array.from(connected, (isConnected, i) => (mask && !mask[i] ? 0 : isConnected));
      await write(planes.free, free);
      for (const plane of [planes.weights, ...planes.state]) await write(plane, await read(plane));
    },
    async saveState() {
      const values: Record<string, Float32Array> = {};
      for (const [i, name] of names.entries()) values[name] = await read(planes.state[i]);
      return { steps, values };
    },
    async restoreState(state) {
      steps = state?.steps ?? 0;
      for (const [i, name] of names.entries()) await write(planes.state[i], state?.values[name]);
    },
    async train(pass) {
      const planned = stepsOf(setup, pass, steps);
      const options = { ...pass, batch: setup.batch };
      const losses = await gpu.checked(() => trainingPass(gpu, layout, resident.fetch, planned, options));
      steps += planned.rates.length;
      const weight = sum(planned.weights);
      return weight > 0 ? losses.reduce((total, loss, i) => total + planned.weights[i] * loss, 0) / weight : 0;
    },
    score: (data = setup.data, smoothing) =>
      gpu.checked(() => {
        const visiting = data === setup.data ? undefined : upload(gpu, data, entrance);
        return scoringPass(gpu, layout, (visiting ?? resident).fetch, data, smoothing).finally(visiting?.release);
      }),
    close: () => gpu.close(),
  };
}

/** It takes the adapter's one device, until `close`. Once that is lost, whatever reads from it throws `DeviceLost`. */
export async function webgpuEngine(setup: BatchSetup, adapter: GPUAdapter): Promise<BatchEngine> {
  const gpu = await Gpu.open(adapter);
  try {
    return await gpu.checked(() => engineOn(gpu, setup));
  } catch (error) {
    gpu.close();
    throw error;
  }
}
