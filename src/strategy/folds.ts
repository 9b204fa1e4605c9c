import { argMax, indices } from '../core/arrays.ts';
import type { Random } from '../core/random.ts';
import { type Dataset, subset } from '../data/dataset.ts';
import { distinctRows } from '../data/distinct.ts';
import type { Fold } from '../data/hold-out.ts';

/** With fewer distinct rows, a held-out error says more about the split than about the model. */
export const FEWEST_ROWS = 20;
const ENOUGH_HELD_ROWS = 400;
const MOST_HELD_ROWS = 10_000;

/** A row at each end of each input's range. Holding those back would measure extrapolation. */
function outermostRows({ x, rows, inputs }: Dataset): number[] {
  if (2 * inputs > rows / 4) return [];
  return Array.from({ length: 2 * inputs }, (_, end) => {
    const [input, sign] = [end >> 1, end % 2 ? 1 : -1];
    let outermost = 0;
    for (let row = 1; row < rows; row++)
      if (sign * x[row * inputs + input] > sign * x[outermost * inputs + input]) outermost = row;
    return outermost;
  });
}

/** Up to five disjoint folds, each spread over the targets. Rows with identical inputs stay together. */
export function makeFolds(data: Dataset, classifies: boolean, random: Random): Fold[] {
  const { rows, outputs, y } = data;
  const groupOf = distinctRows(data.x, data.inputs, rows);
  const levels: number[] = [];
  for (let row = 0; row < rows; row++)
    levels[groupOf[row]] = classifies ? argMax(y.subarray(row * outputs, (row + 1) * outputs)) : y[row * outputs];
  if (levels.length < FEWEST_ROWS) return [];

  const size = Math.min(rows / 5, Math.max(ENOUGH_HELD_ROWS, rows / 10), MOST_HELD_ROWS);
  const parts = Math.round(rows / size);
  const order = random.shuffle(indices(levels.length)).sort((a, b) => levels[a] - levels[b]);
  const partOf = new Int32Array(levels.length);
  const deal = indices(parts);
  for (const [place, group] of order.entries())
    partOf[group] = (place % parts === 0 ? random.shuffle(deal) : deal)[place % parts];
  for (const row of outermostRows(data)) partOf[groupOf[row]] = -1;

  const all = indices(rows);
  return Array.from({ length: Math.min(parts, Math.ceil(ENOUGH_HELD_ROWS / size)) }, (_, part) => ({
    held: all.filter((row) => partOf[groupOf[row]] === part),
    rest: all.filter((row) => partOf[groupOf[row]] !== part),
  })).filter(({ held }) => held.length > 0);
}

/** At most `most` of these rows, drawn at random. */
export function sampleOf(data: Dataset, rows: Int32Array, most: number, random: Random): Dataset {
  if (rows.length > most) return subset(data, random.shuffle(rows.slice()).slice(0, most).sort());
  return rows.length === data.rows ? data : subset(data, rows);
}
