import { InputError } from '../core/errors.ts';
import { counted, figure, quoted } from '../core/words.ts';
import type { Encoding, InputEncoding, NumberTarget } from './encoding.ts';
import { asLabel, labelClasses } from './labels.ts';
import { LIMITS } from './limits.ts';
import { categoryIndices } from './match.ts';
import { folded } from './names.ts';
import { readNumber } from './numerals.ts';
import type { Column, Table, Words } from './table.ts';
import { asNumbers, asText } from './views.ts';

/** Beyond this, a difference of two values or a modest extrapolation would overflow. */
const LARGEST = 1e300;
const TYPO_RARITY = 4;

function rangeOf(values: ArrayLike<number>, weights?: Float64Array) {
  let [min, max, missing] = [Infinity, -Infinity, false];
  for (let row = 0; row < values.length; row++) {
    if (weights?.[row] === 0) continue;
    const value = values[row];
    if (value < min) min = value;
    if (value > max) max = value;
    if (Number.isNaN(value)) missing = true;
  }
  return min <= max ? { min, max, missing } : { min: 0, max: 0, missing };
}

/** Most pixels soon show both ends of their range. */
function rangeOfBytes(values: Uint8Array) {
  let [min, max] = [values[0], values[0]];
  for (let row = 1; row < values.length && max - min < 255; row++) {
    if (values[row] < min) min = values[row];
    if (values[row] > max) max = values[row];
  }
  return { min, max, missing: false };
}

/** The range, mean and standard deviation of the values that are present. */
export function describeNumbers(values: ArrayLike<number>, weights?: Float64Array) {
  const { min, max } = rangeOf(values, weights);
  if (min === max) return { min, max, centre: min, scale: 0 };
  // In units of a power of two near the largest value, squares neither overflow nor vanish, and nothing is rounded.
  const unit = 2 ** Math.min(1023, Math.floor(Math.log2(Math.max(-min, max))));
  let [total, centre, squares] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const value = values[row] / unit;
    const weight = weights ? weights[row] : 1;
    if (Number.isNaN(value) || weight === 0) continue;
    total += weight;
    const distance = value - centre;
    centre += distance * (weight / total);
    squares += weight * distance * (value - centre);
  }
  return { min, max, centre: unit * centre, scale: unit * Math.sqrt(squares / total) };
}

function describeColumn(table: Table, column: Column, weights?: Float64Array) {
  const values = asNumbers(table, column);
  const spread = describeNumbers(values, weights);
  const extreme = -spread.min > spread.max ? spread.min : spread.max;
  if (Math.abs(extreme) <= LARGEST) return { name: column.name, ...spread };
  const problem = `${figure(extreme)} is too large to compute with. Rescale the column, or empty the cell if it stands for an unknown.`;
  throw table.cellError(values.indexOf(extreme), column.name, problem);
}

/** A rare "RED" among many "red" is a typo, and will match it. Both stay where each is common, or as short as mW and MW. */
function withoutTypos({ codes, texts }: Words): string[] {
  const counts = new Int32Array(texts.length);
  for (const code of codes) counts[code]++;
  const groups = new Map<string, number[]>();
  for (const [code, key] of texts.map(folded).entries()) groups.set(key, [...(groups.get(key) ?? []), code]);
  return [...groups].flatMap(([key, group]) => {
    const [usual, next] = group.sort((a, b) => counts[b] - counts[a]);
    const areTypos = key.length > 2 && TYPO_RARITY * counts[next] <= counts[usual];
    return (areTypos ? [usual] : group).map((code) => texts[code]);
  });
}

/** Numbers by value and then words by code point, so that the order depends on neither the rows nor the locale. */
function categoriesOf(column: Column, wayOut: string): string[] {
  const words = asText(column);
  const { texts } = words;
  if (texts.length > LIMITS.categories)
    throw new InputError(
      `Column ${quoted(column.name)} has ${counted(texts.length, 'different value')}, and ${LIMITS.categories} categories are the most. ${wayOut}`,
    );
  const rank = (text: string) => (Number.isNaN(readNumber(text, 'point')) ? Infinity : readNumber(text, 'point'));
  return withoutTypos(words).sort((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

/** Standardises numbers, or gives each category an input of its own. */
export function learnInput(table: Table, column: Column, asCategories: boolean, weights?: Float64Array): InputEncoding {
  if (asCategories || column.kind === 'text')
    return { kind: 'category', name: column.name, categories: categoriesOf(column, 'Leave it out with --ignore.') };
  const spread = describeColumn(table, column, weights);
  const indicator = column.values.some(Number.isNaN);
  return { kind: 'number', ...spread, fill: spread.centre, indicator, ...(column.isDate && { date: true }) };
}

/** Every pixel is one feature, and all share one scale, so that the image keeps its shape and its zeros. */
export function learnPixels(table: Table, columns: readonly Column[]): InputEncoding[] {
  const pixels = columns.map((column) => {
    const values = asNumbers(table, column);
    const { min, max, missing } = values instanceof Uint8Array ? rangeOfBytes(values) : rangeOf(values);
    const fill = missing ? describeNumbers(values).centre : 0;
    return { name: column.name, min, max, fill };
  });
  const scale = pixels.reduce((top, { min, max }) => Math.max(top, -min, max), 0) || 1;
  return pixels.map(({ fill, ...pixel }) => ({ kind: 'number', ...pixel, centre: 0, scale, fill, indicator: false }));
}

function learnLabel(column: Column, weights?: Float64Array): NumberTarget {
  const classes = labelClasses(column.name, categoriesOf(column, 'Check --target and --task.'));
  return asLabel(
    { name: column.name, ...describeNumbers(categoryIndices(column, classes, Number.NaN), weights) },
    classes,
  );
}

export function learnOutput(
  table: Table,
  targets: readonly Column[],
  task: Encoding['output']['task'],
  weights?: Float64Array,
): Encoding['output'] {
  if (task === 'regress') return { task, targets: targets.map((column) => describeColumn(table, column, weights)) };
  if (targets.length > 1) return { task: 'regress', targets: targets.map((column) => learnLabel(column, weights)) };
  const [{ name }] = targets;
  const classes = categoriesOf(targets[0], 'Check --target and --task.');
  if (classes.length > 1) return { task, name, classes, gain: 1 };
  throw new InputError(
    `The target ${quoted(name)} is ${quoted(classes[0])} in every row, so there is nothing to tell apart. Check --target.`,
  );
}
