/** Passes over rows, as launches of kernels. Only row numbers go to the device, and only results come back. */
import { indices } from '../../core/arrays.ts';
import type { Dataset } from '../../data/dataset.ts';
import type { Pass, Scores } from '../batch.ts';
import type { Steps } from '../batch-steps.ts';
import { LARGEST_FLOAT } from './formulas.ts';
import type { Gpu, Launch } from './gpu.ts';
import type { Block, Kernel } from './kernel.ts';
import type { Layout } from './layout.ts';

/** The starts and lengths of the pieces of at most `most` that make up `length`. */
const pieces = (length: number, most: number) =>
  Array.from({ length: Math.ceil(length / most) }, (_, i) => [i * most, Math.min(most, length - i * most)]);

/** Starts each window before it waits for the one before, so that the device is never idle. */
async function inWindows(rows: number, slots: number, start: (first: number, count: number) => Promise<unknown>) {
  let before: Promise<unknown> | undefined;
  for (const [first, count] of pieces(rows, slots)) {
    const current = start(first, count);
    // If the one before fails, nothing else would take this one's failure.
    current.catch(() => {});
    await before;
    before = current;
  }
  await before;
}

function stepLaunches(layout: Layout, fetch: readonly Kernel[], whole: Block, normalise = false): Launch[] {
  const blocks = pieces(whole.rows, layout.capacity).map(([first, rows]) => ({
    ...whole,
    slot: whole.slot + first,
    position: whole.position + first,
    rows,
  }));
  const onEach = (...kernels: Kernel[]) => blocks.map((block) => ({ block, kernels }));
  const forward = [...fetch, ...layout.forward];
  const update = { block: whole, kernels: layout.update[normalise ? 'normalised' : 'plain'] };
  if (whole.lambda === 0 || whole.rows === 1) return [...onEach(...forward, ...layout.backward), update];
  // The tilt needs all losses first, and by then the tensors hold only the last block.
  const again = blocks.length > 1 ? forward : [];
  const tilt = { block: whole, kernels: [layout.tilt] };
  return [...onEach(...forward, layout.score), tilt, ...onEach(...again, ...layout.backward), update];
}

/** Gives the loss that each row had when it was met. */
export async function trainingPass(
  gpu: Gpu,
  layout: Layout,
  fetch: readonly Kernel[],
  { rows, weights, rates }: Steps,
  { batch, seed = 0, smoothing = 0, normalise, lambda: tilt = 0, cutoff = -LARGEST_FLOAT }: Pass & { batch: number },
): Promise<Float32Array> {
  const { window } = layout;
  const lambda = Math.sign(tilt) * Math.min(Math.abs(tilt), LARGEST_FLOAT);
  const losses = new Float32Array(rows.length);
  await inWindows(rows.length, layout.slots.training, async (first, count) => {
    gpu.write(window.order, rows.subarray(first, first + count));
    gpu.write(window.rowWeights, weights.subarray(first, first + count));
    const launches = pieces(count, batch).flatMap(([slot, batchRows]) => {
      const position = first + slot;
      const place = { slot, rows: batchRows, batchSlot: slot, batchRows, position };
      const block = { ...place, seed, smoothing, lambda, cutoff, rate: rates[position / batch] };
      return stepLaunches(layout, fetch, block, normalise);
    });
    gpu.submit(launches);
    losses.set(await gpu.read(window.losses, count), first);
  });
  return losses;
}

export async function scoringPass(
  gpu: Gpu,
  layout: Layout,
  fetch: readonly Kernel[],
  data: Dataset,
  smoothing = 0,
): Promise<Scores> {
  const { window } = layout;
  const [order, kernels] = [indices(data.rows), [...fetch, ...layout.predict, layout.score]];
  const scores = { losses: new Float64Array(data.rows), outputs: new Float64Array(data.rows * data.outputs) };
  await inWindows(data.rows, layout.slots.scoring, async (first, count) => {
    gpu.write(window.order, order.subarray(first, first + count));
    gpu.submit(pieces(count, layout.capacity).map(([slot, rows]) => ({ block: { slot, rows, smoothing }, kernels })));
    const [losses, outputs] = await Promise.all([
      gpu.read(window.losses, count),
      gpu.read(window.results, count * data.outputs),
    ]);
    scores.losses.set(losses, first);
    scores.outputs.set(outputs, first * data.outputs);
  });
  return scores;
}
