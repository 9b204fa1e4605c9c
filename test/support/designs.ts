import { Random } from '../../src/core/random.ts';
import { times } from './cli.ts';

export const levels = (count, low = 0, high = 1) => times(count, (at) => low + ((high - low) * at) / (count - 1));

/** Every combination of the columns' values, as rows. */
export const gridOf = (columns) =>
  Object.entries(columns).reduce(
    (rows, [name, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [name]: value }))),
    [{}],
  );

/** Rows of uniform draws from 0 to 1 in these columns. */
export function scattered(count, names, seed = 1) {
  const random = new Random(seed);
  return times(count, () => Object.fromEntries([...names].map((name) => [name, random.uniform()])));
}

export function withTarget(rows, f, noise = 0, seed = 7) {
  const random = new Random(seed);
  return rows.map((row) => ({ ...row, y: f(row) + noise * random.normal() }));
}
