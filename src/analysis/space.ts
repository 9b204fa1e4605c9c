/** The inputs that a search may choose, as a unit cube with one axis for each. */

import { argMin, indices } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import type { Random } from '../core/random.ts';
import { counted, listed, quoted } from '../core/words.ts';
import type { InputEncoding, NumberInput } from '../data/encoding.ts';
import { categoryKey, finderOf } from '../data/names.ts';
import { coversRange, functionsOf } from '../data/transform.ts';
import type { SpaceOptions } from '../options/surrogate.ts';
import { assignmentsIn, numberIn, positionOf } from './requests.ts';

/** A share from 0 to 1 for each axis. */
export type Point = Float64Array;

/** Raw values: numbers, or the indices of categories. */
export interface Axis {
  readonly low: number;
  readonly high: number;
  /** Set where these are the only values. Each takes an equal part of the axis. */
  readonly levels?: readonly number[];
  valueAt(share: number): number;
  shareOf(value: number): number;
}

const MOST_STEPS = 10_000;
export const withinUnit = (share: number): number => Math.min(1, Math.max(0, share));

const levelsAxis = (levels: readonly number[]): Axis => ({
  low: Math.min(...levels),
  high: Math.max(...levels),
  levels,
  valueAt: (share) => levels[Math.min(levels.length - 1, Math.floor(share * levels.length))],
  shareOf: (value) => (argMin(levels.map((level) => Math.abs(level - value))) + 0.5) / levels.length,
});

/** It is even in the input's transform, so that a search sees all decades. */
function rangeAxis({ transform }: NumberInput, low: number, high: number): Axis {
  if (low === high) return levelsAxis([low]);
  const range = { min: low, max: high };
  const { forward, inverse } = functionsOf(transform && coversRange(transform, range) ? transform : undefined, range);
  const [start, span] = [forward(low), forward(high) - forward(low)];
  return {
    low,
    high,
    valueAt: (share) =>
      share <= 0 ? low : share >= 1 ? high : Math.min(high, Math.max(low, inverse(start + share * span))),
    shareOf: (value) => withinUnit((forward(value) - start) / span),
  };
}

function categoryIn(flag: string, name: string, categories: readonly string[], value: string | number): number {
  const found = finderOf(categories, categoryKey)(String(value));
  if (found.length === 1) return found[0];
  throw new InputError(
    `${flag} gives ${quoted(name)} the category ${quoted(String(value))}, and it has only ${listed(categories)}.`,
  );
}

/** The parts of a range: its ends and perhaps a step, or its categories. */
export const partsOf = (range: string | readonly (number | string)[], ofCategories: boolean) =>
  typeof range === 'string' ? range.split(ofCategories ? '|' : ':').map((part) => part.trim()) : range;

function askedAxis(input: InputEncoding, range: string | readonly (number | string)[]): Axis {
  const { name } = input;
  const parts = partsOf(range, input.kind === 'category');
  if (input.kind === 'category') {
    if (parts.length === 0) throw new InputError(`The --range of ${quoted(name)} is empty.`);
    return levelsAxis([...new Set(parts.map((part) => categoryIn('--range', name, input.categories, part)))]);
  }
  if (parts.length < 2 || parts.length > 3)
    throw new InputError(
      `The --range of ${quoted(name)} must be LOW:HIGH or LOW:HIGH:STEP, not ${quoted(`${range}`)}.`,
    );
  const [low, high, step] = parts.map((part) => numberIn('--range', name, part));
  if (low > high) throw new InputError(`The --range of ${quoted(name)} is empty: ${low} is above ${high}.`);
  if (!Number.isFinite(high - low)) throw new InputError(`The --range of ${quoted(name)} is too wide to compute with.`);
  if (step === undefined) return rangeAxis(input, low, high);
  const steps = Math.floor((high - low) / step + 1e-9);
  if (!(step > 0 && steps <= MOST_STEPS))
    throw new InputError(
      `The step in the --range of ${quoted(name)} must be above 0, and give at most ${counted(MOST_STEPS, 'step')}.`,
    );
  return levelsAxis(Array.from(indices(steps + 1), (at) => Number((low + at * step).toPrecision(14))));
}

export class Space {
  readonly axes: readonly Axis[];
  /** The axes that take any value, and those with a choice of levels. */
  readonly continuous: readonly number[];
  readonly discrete: readonly number[];

  /** An input that the options do not name runs over its trained range, or its categories. */
  constructor(
    readonly inputs: readonly InputEncoding[],
    { fix, range }: SpaceOptions,
  ) {
    const names = inputs.map(({ name }) => name);
    const asked = new Map<number, Axis>();
    function ask(flag: string, name: string, axisOf: (input: InputEncoding) => Axis): void {
      const at = positionOf(flag, name, names, 'input');
      if (asked.has(at)) throw new InputError(`${quoted(names[at])} is named twice in --fix and --range.`);
      asked.set(at, axisOf(inputs[at]));
    }
    for (const [name, value] of assignmentsIn('--fix', fix))
      ask('--fix', name, (input) =>
        levelsAxis([
          input.kind === 'number' ? numberIn('--fix', name, value) : categoryIn('--fix', name, input.categories, value),
        ]),
      );
    for (const [name, value] of assignmentsIn('--range', range)) ask('--range', name, (own) => askedAxis(own, value));
    this.axes = inputs.map(
      (input, at) =>
        asked.get(at) ??
        (input.kind === 'number'
          ? rangeAxis(input, input.min, input.max)
          : levelsAxis(Array.from(input.categories.keys()))),
    );
    const all = Array.from(this.axes.keys());
    this.continuous = all.filter((at) => !this.axes[at].levels);
    this.discrete = all.filter((at) => (this.axes[at].levels?.length ?? 0) > 1);
  }

  get free(): number[] {
    return [...this.continuous, ...this.discrete].sort((a, b) => a - b);
  }

  /** One raw array for each input. */
  columnsOf(points: readonly Point[]): Float64Array[] {
    return this.axes.map(({ valueAt }, at) => {
      const values = new Float64Array(points.length);
      for (let row = 0; row < points.length; row++) values[row] = valueAt(points[row][at]);
      return values;
    });
  }

  /** The nearest point to each of these raw rows. A missing value counts as the middle. */
  pointsAt(columns: readonly ArrayLike<number>[]): Point[] {
    return Array.from(indices(columns[0].length), (row) =>
      Float64Array.from(this.axes, ({ shareOf }, at) =>
        Number.isNaN(columns[at][row]) ? shareOf(this.axes[at].valueAt(0.5)) : shareOf(columns[at][row]),
      ),
    );
  }

  /** Moves each discrete share to the middle of its level, so that equal rows are equal points. */
  snapped(point: Point): Point {
    for (let at = 0; at < point.length; at++) {
      const count = this.axes[at].levels?.length;
      if (count) point[at] = (Math.min(count - 1, Math.floor(point[at] * count)) + 0.5) / count;
    }
    return point;
  }

  /** Every other point is even in the raw values, and the rest in the transformed ones. */
  sample(count: number, random: Random): Point[] {
    return Array.from(indices(count), (index) => {
      const point = new Float64Array(this.axes.length);
      for (let at = 0; at < point.length; at++) {
        const [{ low, high, levels, shareOf }, share] = [this.axes[at], random.uniform()];
        point[at] = levels || index % 2 ? share : shareOf(low + share * (high - low));
      }
      return this.snapped(point);
    });
  }

  /** Two categories are as far apart as the ends of a range. */
  squaredDistance(a: Point, b: Point): number {
    let total = 0;
    for (let at = 0; at < a.length; at++)
      total += a[at] !== b[at] && this.inputs[at].kind === 'category' ? 1 : (a[at] - b[at]) ** 2;
    return total;
  }

  rowOf(point: Point): Record<string, number | string> {
    return Object.fromEntries(
      this.inputs.map((input, at) => {
        const value = this.axes[at].valueAt(point[at]);
        return [input.name, input.kind === 'number' ? value : input.categories[value]];
      }),
    );
  }
}
