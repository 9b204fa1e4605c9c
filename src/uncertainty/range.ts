/** Which rows are unlike those that the model was trained on. */
import { sum } from '../core/arrays.ts';
import { counted, figure, quoted } from '../core/words.ts';
import type { Encoding } from '../data/encoding.ts';
import type { RawColumns } from '../data/match.ts';

/** A column of numbers, and how many rows lie outside its trained range. */
export interface Excess {
  readonly name: string;
  readonly rows: number;
  readonly min: number;
  readonly max: number;
}

export interface RangeCheck {
  /** 1 for each row with a number outside its trained range, or with an unseen category. */
  readonly flags: Uint8Array;
  /** The columns with numbers outside, those with most first. */
  readonly outside: readonly Excess[];
  /** Sentences on those, and on missing numbers. */
  readonly notes: readonly string[];
}

const MOST_NAMED = 8;

function firstFew(phrases: readonly string[]): string {
  const more = phrases.length > MOST_NAMED ? ` and ${counted(phrases.length - MOST_NAMED, 'more column')}` : '';
  return `${phrases.slice(0, MOST_NAMED).join(', ')}${more}`;
}

export function checkRange({ inputs }: Encoding, columns: RawColumns, rows: number): RangeCheck {
  const [beyond, unseen] = [new Uint8Array(rows), new Uint8Array(rows)];
  const outside: Excess[] = [];
  const gaps: string[] = [];
  inputs.forEach((input, index) => {
    const values = columns[index];
    if (input.kind === 'category') {
      for (let row = 0; row < rows; row++) if (Number.isNaN(values[row])) unseen[row] = 1;
      return;
    }
    const { name, min, max } = input;
    let [count, missing] = [0, 0];
    for (let row = 0; row < rows; row++) {
      if (values[row] >= min && values[row] <= max) continue;
      if (Number.isNaN(values[row])) missing++;
      else [count, beyond[row]] = [count + 1, 1];
    }
    if (count > 0) outside.push({ name, rows: count, min, max });
    if (missing > 0) gaps.push(`${quoted(name)} (${counted(missing, 'row')})`);
  });
  outside.sort((a, b) => b.rows - a.rows);
  const where = outside.map(
    ({ name, rows, min, max }) =>
      `${quoted(name)} (${counted(rows, 'row')}; trained on ${figure(min, 6)} to ${figure(max, 6)})`,
  );
  const share = `${counted(sum(beyond), 'row')} of ${rows} ${sum(beyond) === 1 ? 'lies' : 'lie'}`;
  const notes = [
    ...(where.length > 0 ? [`${share} outside the trained range, in ${firstFew(where)}.`] : []),
    ...(gaps.length > 0 ? [`Missing values were filled in as in training, in ${firstFew(gaps)}.`] : []),
  ];
  return { flags: beyond.map((flag, row) => flag | unseen[row]), outside, notes };
}
