/** A pass over rows, as the phases that every thread walks through. */
import { roundUp } from '../../core/arrays.ts';
import type { Task } from '../../runtime/task.ts';
import type { Pass } from '../batch.ts';
import type { Feed } from './feed.ts';
import { type KernelName, kernelsFor } from './kernels.ts';
import type { Design } from './stage.ts';
import { abandon, alone, joinTeam, type Team } from './team.ts';

export interface Walk {
  readonly design: Design;
  readonly memory: WebAssembly.Memory;
  readonly masked: boolean;
  readonly rows: number;
  readonly smoothing: number;
  /** Absent for scoring. */
  readonly training?: { readonly rates: Float32Array } & Required<Pick<Pass, 'lambda' | 'cutoff' | 'normalise'>>;
  readonly threads: number;
}

/** Images are taken so few at a time that their tensors stay in the cache from the forward to the backward pass. */
const CACHED_BYTES = 2 ** 18;
const [KEEP, SCALE] = [0, 1];

export function walk(job: Walk, feed?: Feed, team: Team = alone, thread = 0): void {
  const { design, memory, rows, smoothing, training, threads } = job;
  const { layout, bind } = kernelsFor(design);
  const { capacity, grain, window } = layout;
  const kernel = (name: KernelName) => bind(memory, name, job.masked);
  const scratch = layout.bytes + thread * layout.scratchBytes;
  const widest = Math.max(
    ...layout.stages.map(({ output }) => (output.learns && output.shape.height > 1 ? output.rowBytes : 0)),
  );
  const mostRows = CACHED_BYTES / (3 * widest);

  // The block at hand. Closures read it, so that a step allocates nothing.
  let [windowStart, slot, count, itemRows] = [-Infinity, 0, 0, 0];
  const moveWindow = () => feed?.moveTo(windowStart);
  function takeBlock(position: number, end: number): void {
    count = Math.min(capacity, end - position);
    itemRows = roundUp(count / roundUp(Math.max(1, count / mostRows), threads), grain);
    if (position + count > windowStart + window.slots) {
      windowStart = position;
      team.lead(moveWindow);
    }
    slot = position - windowStart;
  }
  const overRows = (...kernels: ReturnType<typeof kernel>[]) => {
    const work = (item: number) => {
      const from = item * itemRows;
      for (const run of kernels)
        run(from, Math.min(from + itemRows, count), slot, scratch, training ? 1 : 0, smoothing);
    };
    return () => team.each(Math.ceil(count / itemRows), work);
  };
  const forward = kernel('forward');

  if (!training) {
    const score = overRows(forward);
    for (let position = 0; position < rows; position += count) {
      takeBlock(position, rows);
      score();
    }
    return;
  }

  const { rates, lambda, cutoff, normalise } = training;
  const { batch } = design;
  const tilts = lambda !== 0 && batch > 1;
  const stores = batch > capacity || (normalise && batch > 1);
  // What the first thread works out for the others.
  const controls = new Float32Array(memory.buffer, layout.controls, 2);
  const squares = new Float32Array(memory.buffer, layout.squares, 4);
  let [rate, batchRows, opensBatch] = [0, 0, true];
  const overWeights = (name: KernelName) => {
    const run = kernel(name);
    const work = (part: number) => {
      const scale = normalise ? controls[SCALE] : (tilts ? controls[SCALE] : 1) / batchRows;
      run(part, threads, count, scratch, rate, scale, tilts ? controls[KEEP] : opensBatch ? 0 : 1);
    };
    return () => team.each(threads, work);
  };
  const tilt = () => feed && controls.set(feed.tiltBlock(slot, count, { lambda, cutoff }, opensBatch));
  const measure = normalise ? kernel(stores ? 'measureStored' : 'measure') : undefined;
  const scaleToUnitLength = () => {
    squares.fill(0);
    measure?.(0, 1, count, scratch);
    const length = Math.sqrt(squares[0] + squares[1] + squares[2] + squares[3]);
    controls[SCALE] = length > 0 ? 1 / length : 0;
  };
  const backward = kernel('backward');
  const perBlock = tilts
    ? [overRows(forward), () => team.lead(tilt), overRows(backward)]
    : [overRows(forward, backward)];
  if (stores) perBlock.push(overWeights('accumulate'));
  const perStep = stores ? [overWeights('learnStored'), overWeights('refresh')] : [overWeights('learn')];
  if (normalise) perStep.unshift(() => team.lead(scaleToUnitLength));

  for (let step = 0; step < rates.length; step++) {
    const start = step * batch;
    rate = rates[step];
    batchRows = Math.min(batch, rows - start);
    for (let position = start; position < start + batchRows; position += count) {
      takeBlock(position, start + batchRows);
      opensBatch = position === start;
      for (const phase of perBlock) phase();
    }
    for (const phase of perStep) phase();
  }
}

/** One thread's part in a walk. The first thread's input is never sent anywhere, so it can hold the feed. */
export const walkTask: Task<{ job: Walk; board: Int32Array; thread: number; feed?: Feed }, void> = {
  name: 'mini-batches',
  async run({ job, board, thread, feed }) {
    try {
      walk(job, feed, joinTeam(board, thread, job.threads), thread);
    } catch (error) {
      abandon(board);
      throw error;
    }
  },
};
