/** Columns that change together, as the settings of a simulator's runs do while its lines go by. */
import { indices, pick } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { distinctRows, type Partition, sizesOf } from '../distinct.ts';
import { areEven, standTogether } from './levels.ts';

export interface Runs extends Partition {
  readonly columns: readonly number[];
}

/** Pairs are compared among this many columns, on this many rows. */
const MOST = { columns: 24, rows: 5000 };

/** Rounded measurements that are merely correlated also repeat together, but unevenly and all over the table. */
function isDeliberate(runs: Runs, columns: readonly Float64Array[]): boolean {
  const namesRuns = (at: number) => distinctRows([columns[at]], runs.of.length).count === runs.count;
  return areEven(sizesOf(runs)) || standTogether(runs) || (runs.columns.length > 2 && runs.columns.some(namesRuns));
}

/** Two columns belong together if they show at most half as many pairs of values as they would by chance. */
export function runsIn(columns: readonly Float64Array[], rows: number): Runs[] {
  // Neighbouring rows, since a thin sample would have one line of each run.
  const head = Math.min(rows, MOST.rows);
  const heads = columns.map((values) => values.subarray(0, head));
  const repeating = Array.from(indices(columns.length))
    .filter((at) => 2 * distinctRows([heads[at]], head).count <= head)
    .slice(0, MOST.columns);
  const order = new Random(0).shuffle(indices(head));
  let sets = repeating.map((at) => [at]);
  for (const a of repeating)
    for (const b of repeating) {
      const [own, other] = [a, b].map((at) => sets.find((set) => set.includes(at)) as number[]);
      if (b >= a || own === other) continue;
      const pairs = distinctRows([heads[a], heads[b]], head).count;
      if (2 * pairs <= head && 2 * pairs <= distinctRows([heads[a], pick(heads[b], order)], head).count)
        sets = [...sets.filter((set) => set !== own && set !== other), [...own, ...other].sort((i, j) => i - j)];
    }
  return sets
    .filter((set) => set.length > 1)
    .map((set) => ({
      ...distinctRows(
        set.map((at) => columns[at]),
        rows,
      ),
      columns: set,
    }))
    .filter((runs) => 2 * runs.count <= rows && isDeliberate(runs, columns));
}
