import type { BatchEngine } from '../batch.ts';
import { DeviceLost } from './gpu.ts';

/** When the device is lost, an engine from `fallback` goes on from the weights last seen. The rule starts afresh. */
export function withCpuFallback(onDevice: BatchEngine, fallback: () => Promise<BatchEngine>) {
  const notes: string[] = [];
  let engine = onDevice;
  let lastSeen: Float64Array | undefined;
  let lastMask: Uint8Array | undefined;

  async function using<Result>(call: () => Promise<Result>): Promise<Result> {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof DeviceLost)) throw error;
      notes.push('The GPU was lost, so the CPU went on from the last good weights.');
      onDevice.close();
      engine = await fallback();
      if (lastMask) await engine.setMask(lastMask);
      if (lastSeen) await engine.setWeights(lastSeen);
      return call();
    }
  }

  const guarded: BatchEngine = {
    setup: onDevice.setup,
    pace: onDevice.pace,
    setWeights(weights) {
      lastSeen = Float64Array.from(weights);
      return using(() => engine.setWeights(weights));
    },
    async readWeights() {
      lastSeen = await using(() => engine.readWeights());
      return lastSeen.slice();
    },
    setMask(mask) {
      lastMask = mask?.slice();
      return using(() => engine.setMask(mask));
    },
    saveState: () => using(() => engine.saveState()),
    restoreState: (state) => using(() => engine.restoreState(state)),
    train: (pass) => using(() => engine.train(pass)),
    score: (data, smoothing) => using(() => engine.score(data, smoothing)),
    close: () => engine.close(),
  };
  return { ...guarded, notes };
}
