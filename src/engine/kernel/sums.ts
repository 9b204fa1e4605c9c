/** The normal equations of a regression on kernel units, summed over chunks of rows in a memory of their own. */

import { roundUp } from '../../core/arrays.ts';
import { addGram, DEPTH_PIECE, factorInPlace, logDeterminantOf, solveInPlace } from '../../linalg/in-place.ts';
import { ownScratch, type Scratch } from '../../linalg/scratch.ts';
import { scaled } from '../../linalg/vector.ts';
import { POINTS_AT_ONCE, RECORD_CELLS } from './kernels.ts';
import { fillUnits, type KernelShape, type Points, place } from './matrix.ts';

export class UnitSums {
  private readonly held: Scratch;
  private readonly size: number;

  constructor(
    private readonly shape: KernelShape,
    centres: Points,
    private readonly targets: number,
  ) {
    const [inputs, size] = [centres.length, centres[0].length];
    this.size = size;
    const width = roundUp(size, POINTS_AT_ONCE) + targets;
    this.held = ownScratch(
      [1, RECORD_CELLS * inputs],
      [inputs, size],
      [inputs, DEPTH_PIECE],
      [DEPTH_PIECE, width],
      [width, width],
      [size, size],
      [1, size + 1],
    );
    const [records, placed, , , gram] = this.held.matrices;
    place(this.held.heap, placed, centres);
    gram.clear(this.held.heap);
    // The prior on the weights is the units' own matrix.
    fillUnits(this.held, shape, [records, placed, placed, gram], true);
  }

  add(points: Points, targets: readonly Float64Array[], noise: Float64Array): void {
    const { heap, matrices } = this.held;
    const [records, centres, room, units, gram] = matrices;
    for (let first = 0; first < noise.length; first += DEPTH_PIECE) {
      const rows = Math.min(DEPTH_PIECE, noise.length - first);
      const own = room.reshaped(points.length, rows);
      place(
        heap,
        own,
        points.map((values) => values.subarray(first, first + rows)),
      );
      fillUnits(this.held, this.shape, [records, own, centres, units]);
      for (let row = 0; row < rows; row++) {
        const [from, to, factor] = [
          units.address(row) / 8,
          units.address(row, units.columns) / 8,
          1 / Math.sqrt(noise[first + row]),
        ];
        for (const [j, values] of targets.entries()) heap[to - targets.length + j] = values[first + row];
        for (let at = from; at < to; at++) heap[at] *= factor;
      }
      addGram(this.held, gram, units, [0, rows, units.columns]);
    }
  }

  /** `jitter` is a share of the diagonal. */
  solve(jitter: number): Float64Array[] | undefined {
    const { held, size } = this;
    const { heap } = held;
    const [, , , , gram, factor, room] = held.matrices;
    factor.write(heap, gram.view(heap), gram.step / 8);
    const column = (at: (row: number) => number) =>
      new Float64Array(size).map((_, row) => heap[gram.address(row, at(row)) / 8]);
    factorInPlace(
      held,
      factor,
      scaled(
        column((row) => row),
        jitter,
      ),
    );
    if (!Number.isFinite(logDeterminantOf(heap, factor))) return undefined;
    return Array.from({ length: this.targets }, (_, j) =>
      solveInPlace(
        held,
        factor,
        room,
        column(() => gram.columns - this.targets + j),
      ),
    );
  }
}
