/** Float32 mini-batch training in generated WASM SIMD. Its results do not depend on the number of threads. */
import { indices } from '../../core/arrays.ts';
import { scattered } from '../../core/scattered.ts';
import type { Dataset } from '../../data/dataset.ts';
import { connectedWeights, multiplyAdds, weightCount } from '../../network/network.ts';
import type { Pool } from '../../runtime/pool.ts';
import { MemoryPlan, sharedMemory } from '../../wasm/memory.ts';
import type { BatchEngine, BatchSetup, OptimizerState } from '../batch.ts';
import { stepsOf } from '../batch-steps.ts';
import { Feed } from './feed.ts';
import { kernelsFor } from './kernels.ts';
import { planeAccess } from './planes.ts';
import { type Design, PLANES } from './stage.ts';
import { MOST_ITEMS, newBoard } from './team.ts';
import { type Walk, walk, walkTask } from './walk.ts';

/** With fewer multiply-adds than this in its share of a forward pass, a thread costs more than it gives. */
const WORK_PER_THREAD = 1e6;
const ROWS_PER_THREAD = 8;

/** A value that fills this share of the inputs is worth skipping. */
const BACKGROUND_SHARE = 0.4;

export const BACKGROUND_SAMPLES = 20_000;

/** The value that fills that share of a sample, if there is one. Of two, 0 is taken. */
export function backgroundIn(sample: Dataset['x']): number | undefined {
  const sorted = sample.toSorted();
  const span = Math.floor(BACKGROUND_SHARE * sorted.length);
  let found: number | undefined;
  for (let i = span; i < sorted.length && found !== 0; i++) if (sorted[i] === sorted[i - span]) found = sorted[i] || 0;
  return found;
}

export function backgroundOf({ x }: Dataset): number | undefined {
  const sample = new Float32Array(Math.min(x.length, BACKGROUND_SAMPLES));
  for (let i = 0; i < sample.length; i++) sample[i] = x[scattered(i, x.length)];
  return backgroundIn(sample);
}

function usefulThreads({ network, batch }: BatchSetup, pool?: Pool): number {
  if (!pool || typeof SharedArrayBuffer === 'undefined') return 1;
  const useful = Math.min((multiplyAdds(network) * batch) / WORK_PER_THREAD, batch / ROWS_PER_THREAD, MOST_ITEMS);
  return Math.max(1, Math.min(pool.threads, Math.floor(useful)));
}

/** The memory of the engine that was closed last, for the next one. */
let spare: WeakRef<WebAssembly.Memory> | undefined;

/** With a pool, it uses the pool's threads during each call, so no other task may be running on them. */
export async function wasmEngine(setup: BatchSetup, pool?: Pool): Promise<BatchEngine> {
  const { network, loss, batch } = setup;
  const { rateAt: _, ...rule } = setup.rule;
  const threads = usefulThreads(setup, pool);
  const design: Design = { network, loss, rule, batch, background: backgroundOf(setup.data), shared: threads > 1 };
  const { layout, bind } = kernelsFor(design);
  const plan = new MemoryPlan();
  plan.reserve(layout.bytes + threads * layout.scratchBytes, 1);
  const memory = design.shared ? plan.allocate(sharedMemory()) : plan.takeOver(spare?.deref());
  if (!design.shared) spare = undefined;
  const heap = new Float32Array(memory.buffer);
  const planes = planeAccess(memory, layout.weights);
  const refresh = bind(memory, 'refresh', false);
  const [size, names] = [weightCount(network), Object.keys(rule.state)];
  let [free, masked, steps] = [connectedWeights(network), false, 0];
  /** Whether what the stages keep about the weights and the rule's state is up to date. */
  let settled = false;
  let closed = false;
  const lags = layout.stages.some((stage) => stage.settle);
  function settle(): void {
    if (lags) bind(memory, 'settle', masked)();
    settled = true;
  }
  planes.writeMask(PLANES.mask, free);
  settle();

  async function run(feed: Feed, smoothing = 0, training?: Walk['training']): Promise<void> {
    const job = { design, memory, masked, rows: feed.losses.length, smoothing, training, threads };
    if (pool && threads > 1) {
      const board = newBoard();
      const parts = Array.from({ length: threads }, (_, thread) => ({
        job,
        board,
        thread,
        feed: thread ? undefined : feed,
      }));
      await pool.together(walkTask, parts);
    } else walk(job, feed);
    feed.moveTo(job.rows);
  }

  const engine: BatchEngine = {
    setup,
    async setWeights(weights) {
      planes.write(PLANES.weight, weights, free);
      refresh(0, 1);
      settled = false;
      // No pass writes the deltas of an image's padding, so the NaN of one that diverged would stay.
      for (const { output } of layout.stages)
        if (output.learns) heap.fill(0, output.deltas / 4, (output.deltas + layout.capacity * output.rowBytes) / 4);
    },
    readWeights: async () => planes.read(PLANES.weight, new Float64Array(size)),
    async setMask(mask) {
      free = connectedWeights(network).map((connected, i) => (mask && !mask[i] ? 0 : connected));
      masked = mask !== undefined;
      planes.writeMask(PLANES.mask, free);
      await engine.setWeights(await engine.readWeights());
      await engine.restoreState(await engine.saveState());
    },
    async saveState() {
      const values = names.map((name, i) => [name, planes.read(PLANES.state + i, new Float32Array(size))]);
      return { steps, values: Object.fromEntries(values) };
    },
    async restoreState(state?: OptimizerState) {
      [steps, settled] = [state?.steps ?? 0, false];
      for (const [i, name] of names.entries()) planes.write(PLANES.state + i, state?.values[name], free);
    },
    async train(pass) {
      const { rows, weights, rates } = stepsOf(setup, pass, steps);
      const feed = new Feed(heap, layout.window, setup.data, rows, { weights, seed: pass.seed ?? 0 });
      const { lambda = 0, cutoff = -Infinity, normalise = false } = pass;
      if (!settled) settle();
      await run(feed, pass.smoothing, { rates, lambda, cutoff, normalise });
      settle();
      steps += rates.length;
      let [total, weight] = [0, 0];
      for (let i = 0; i < rows.length; i++) {
        total += weights[i] * feed.losses[i];
        weight += weights[i];
      }
      return weight > 0 ? total / weight : 0;
    },
    async score(data = setup.data, smoothing) {
      const outputs = new Float64Array(data.rows * data.outputs);
      const feed = new Feed(heap, layout.window, data, indices(data.rows), { outputs });
      await run(feed, smoothing);
      return { losses: feed.losses, outputs };
    },
    close() {
      if (!design.shared && !closed) spare = new WeakRef(memory);
      closed = true;
    },
  };
  return engine;
}
