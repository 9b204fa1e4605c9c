import type { Dataset } from '../../data/dataset.ts';
import type { Pass } from '../batch.ts';
import type { Window } from './window.ts';

/** Shorter rows are copied faster by a loop than by a call. */
const LONG_ROW = 48;
/** A smaller weight would only bring subnormal numbers into the backward pass. */
const LEAST_WEIGHT = 1e-12;

type Tilt = Required<Pick<Pass, 'lambda' | 'cutoff'>>;

function copyRows(heap: Float32Array, address: number, source: Dataset['x'], width: number, rows: Int32Array): void {
  let at = address / 4;
  if (width >= LONG_ROW)
    for (let i = 0; i < rows.length; i++, at += width)
      heap.set(source.subarray(rows[i] * width, (rows[i] + 1) * width), at);
  else
    for (let i = 0; i < rows.length; i++)
      for (let from = rows[i] * width, end = from + width; from < end; ) heap[at++] = source[from++];
}

/** Moves the rows of a pass through the window, and collects what they give. Only the first thread has one. */
export class Feed {
  readonly losses: Float64Array;
  private first = 0;
  private tilt = { extreme: 0, before: 0, after: 0 };

  constructor(
    private readonly heap: Float32Array,
    private readonly window: Window,
    private readonly data: Dataset,
    private readonly rows: Int32Array,
    private readonly extras: {
      readonly weights?: Float32Array;
      readonly seed?: number;
      readonly outputs?: Float64Array;
    },
  ) {
    this.losses = new Float64Array(rows.length);
    if (!data.errorScales) heap.fill(1, window.errorScales / 4, window.errorScales / 4 + window.slots * window.outputs);
  }

  /** Collects the results of the rows before `position`, and brings in those from there on. */
  moveTo(position: number): void {
    const { heap, window, data } = this;
    const { weights, seed, outputs } = this.extras;
    const done = position - this.first;
    this.losses.set(heap.subarray(window.losses / 4, window.losses / 4 + done), this.first);
    outputs?.set(
      heap.subarray(window.results / 4, window.results / 4 + done * data.outputs),
      this.first * data.outputs,
    );
    this.first = position;
    const rows = this.rows.subarray(position, position + window.slots);
    copyRows(heap, window.x, data.x, data.inputs, rows);
    copyRows(heap, window.y, data.y, data.outputs, rows);
    if (data.errorScales) copyRows(heap, window.errorScales, data.errorScales, data.outputs, rows);
    if (weights) heap.set(weights.subarray(position, position + rows.length), window.weights / 4);
    if (seed === undefined) return;
    const seeds = new Int32Array(heap.buffer, window.seeds, rows.length);
    for (let i = 0; i < seeds.length; i++) seeds[i] = seed + Math.imul(position + i, 0x2c9277b5);
  }

  /**
   * Multiplies a block's weights by exp(λq), measured from the row of the batch so far that counts most (Gui eq. 3.8).
   * Gives what the gradient of the earlier blocks must be multiplied by, and what restores the sum of the weights.
   */
  tiltBlock(slot: number, count: number, { lambda, cutoff }: Tilt, opensBatch: boolean): [keep: number, scale: number] {
    const { heap, window } = this;
    const [losses, weights] = [window.losses / 4 + slot, window.weights / 4 + slot];
    const earlier = opensBatch ? { extreme: heap[losses], before: 0, after: 0 } : this.tilt;
    let { extreme, before, after } = earlier;
    for (let i = 0; i < count; i++) if ((heap[losses + i] - extreme) * lambda > 0) extreme = heap[losses + i];
    const keep = opensBatch ? 0 : Math.exp(lambda * (earlier.extreme - extreme));
    const least = Math.max(LEAST_WEIGHT, Math.exp(cutoff));
    after *= keep;
    for (let i = 0; i < count; i++) {
      const factor = Math.exp(lambda * (heap[losses + i] - extreme));
      before += heap[weights + i];
      heap[weights + i] *= factor < least ? 0 : factor;
      after += heap[weights + i];
    }
    this.tilt = { extreme, before, after };
    return [keep, before / after];
  }
}
