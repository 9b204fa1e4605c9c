/** The runs so far, in the space from which the next are chosen. */

import { indices, joined } from '../../core/arrays.ts';
import { describeNumbers } from '../../data/learn-encoding.ts';
import type { RawColumns } from '../../data/match.ts';
import { functionsOf } from '../../data/transform.ts';
import type { ProfileName } from '../../network/profiles.ts';
import type { KernelColumn, KernelProblem } from '../../training/kernel/problem.ts';
import type { Point, Space } from '../space.ts';

/** Runs nearer than this, in ranges of the inputs, are the same run. */
const SAME = 1e-4;
const SPREAD = Math.sqrt(12);

/** A run's place has a number for each input that varies. Numbers spread over `SPREAD`, as a standardised even sample does. */
export class Runs {
  private readonly read: number[];
  private readonly placings: ((value: number) => number)[];
  /** The places of the finished runs, and of those that are planned or gave no result: one array for each input. */
  readonly done: Float64Array[];
  open: Float64Array[];

  constructor(
    readonly space: Space,
    done: RawColumns,
    open: RawColumns,
    private readonly weights?: Float64Array,
  ) {
    const ranges = space.axes.map(({ low, high }, at) => describeNumbers(joined([[low, high], done[at], open[at]])));
    this.read = Array.from(ranges.keys()).filter((at) => ranges[at].min < ranges[at].max);
    this.placings = this.read.map((at) => {
      const input = space.inputs[at];
      if (input.kind === 'category') return (index) => (Number.isNaN(index) ? -1 : index);
      const { transform, fill } = input;
      const { forward } = functionsOf(transform, ranges[at]);
      const [start, end] = [forward(ranges[at].min), forward(ranges[at].max)];
      return (value) => SPREAD * ((forward(Number.isNaN(value) ? fill : value) - start) / (end - start) - 0.5);
    });
    [this.done, this.open] = [this.placed(done), this.placed(open)];
  }

  private placed(columns: RawColumns): Float64Array[] {
    return this.read.map((at, k) => {
      const places = new Float64Array(columns[at].length);
      for (let row = 0; row < places.length; row++) places[row] = this.placings[k](columns[at][row]);
      return places;
    });
  }

  placesOf(points: readonly Point[]): Float64Array[] {
    return this.placed(this.space.columnsOf(points));
  }

  private get areCategories(): boolean[] {
    return this.read.map((at) => this.space.inputs[at].kind === 'category');
  }

  /** Of the finished runs. */
  problem(profile: ProfileName, targets: readonly KernelColumn[], priors: KernelProblem['priors']): KernelProblem {
    const inputs = this.areCategories.map((isCategory, k) => ({ values: this.done[k], isCategory }));
    const noise = this.done[0].map((_, row) => 1 / (this.weights?.[row] ?? 1));
    return { profile, inputs, targets, noises: [noise], priors };
  }

  /** From each point to the nearest of these places, in ranges of the inputs. */
  private gapsTo(own: readonly Float64Array[], others: readonly Float64Array[]): Float64Array {
    const { areCategories } = this;
    return Float64Array.from(indices(own[0].length), (point) => {
      let least = Infinity;
      for (let row = 0; row < others[0].length; row++) {
        let total = 0;
        for (let k = 0; k < own.length && total < least; k++) {
          const gap = own[k][point] - others[k][row];
          total += areCategories[k] ? Number(gap !== 0) : (gap / SPREAD) ** 2;
        }
        least = Math.min(least, total);
      }
      return Math.sqrt(least);
    });
  }

  /** From each point to the nearest run of either kind. */
  gaps(points: readonly Point[]): Float64Array {
    const places = this.placesOf(points);
    const toOpen = this.gapsTo(places, this.open);
    return this.gapsTo(places, this.done).map((gap, at) => Math.min(gap, toOpen[at]));
  }

  /** For each point, whether it is no run yet. */
  areNew(points: readonly Point[]): boolean[] {
    return Array.from(this.gaps(points), (gap) => gap > SAME);
  }

  plan(point: Point): void {
    const places = this.placesOf([point]);
    this.open = this.open.map((own, k) => joined([own, places[k]]));
  }
}
