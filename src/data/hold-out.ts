import { indices } from '../core/arrays.ts';
import type { Random } from '../core/random.ts';
import { type Dataset, subset } from './dataset.ts';

/** Rows to hold back, and the others. */
export interface Fold {
  readonly held: Int32Array;
  readonly rest: Int32Array;
}

export interface Split extends Fold {
  readonly training: Dataset;
  readonly validation: Dataset;
}

/** Fewer rows than this on either side tell nothing. */
const FEWEST_ROWS = 5;

export function randomFold(rows: number, count: number, random: Random): Fold {
  const order = random.shuffle(indices(rows));
  return { held: order.slice(0, count).sort(), rest: order.slice(count).sort() };
}

/** Holds back a random share of the rows, unless they are too few. */
export function holdOut(data: Dataset, share: number, random: Random): Split | undefined {
  const count = Math.round(share * data.rows);
  if (Math.min(count, data.rows - count) < FEWEST_ROWS) return undefined;
  const { held, rest } = randomFold(data.rows, count, random);
  return { held, rest, training: subset(data, rest), validation: subset(data, held) };
}
