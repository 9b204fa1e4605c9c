/** Finds a model's columns in a table, by name. */
import { InputError } from '../core/errors.ts';
import { counted, listed, quoted } from '../core/words.ts';
import { type Encoding, targetNames } from './encoding.ts';
import { categoryKey, finderOf } from './names.ts';
import type { Column, Table } from './table.ts';
import { asNumbers, asText, missingIn } from './views.ts';

/** One array for each column, of numbers or of category indices. NaN is missing or unseen. */
export type RawColumns = readonly (Float64Array | Uint8Array)[];

/** The index that `rawTargets` gives a class which the model does not have. */
export const UNSEEN_CLASS = -1;

function columnsNamed(table: Table, names: readonly string[], encoding: Encoding): Column[] {
  const known = new Set([...encoding.inputs.map(({ name }) => name), ...targetNames(encoding)]);
  const { source, columns } = table;
  const present = columns.map(({ name }) => name);
  const find = finderOf(present);
  return names.map((name) => {
    const found = find(name);
    if (found.length > 1)
      throw new InputError(
        `${source} columns ${found.map((at) => at + 1).join(' and ')} both match ${quoted(name)}. Rename one.`,
      );
    const own = columns[found[0]];
    // A model with the columns "t" and "T" must not read one column for both.
    if (own && (own.name === name || !known.has(own.name))) return own;
    const wayOut = table.details.headerless
      ? 'It has no header: add a line that names the columns.'
      : `Its columns are ${listed(present)}.`;
    throw new InputError(`${source} has no column ${quoted(name)}, which the model needs. ${wayOut}`);
  });
}

export function inputColumns(table: Table, encoding: Encoding): readonly Column[] {
  const names = encoding.inputs.map(({ name }) => name);
  // Where neither side has names, a file of the inputs alone can only be in their order.
  const byOrder = (table.details.headerless || table.shape) && names.every((name) => /^(column|pixel)\d+$/.test(name));
  if (byOrder && table.columns.length === names.length) return table.columns;
  const pixels = table.shape && table.shape.height * table.shape.width * table.shape.channels;
  if (!pixels) return columnsNamed(table, names, encoding);
  if (pixels === names.length && byOrder) return table.columns.slice(0, pixels);
  if (pixels === names.length) return columnsNamed(table, names, encoding);
  throw new InputError(
    `${table.source} has images of ${counted(pixels, 'pixel')}, and the model takes ${counted(names.length, 'input')}.`,
  );
}

export const targetColumns = (table: Table, encoding: Encoding): Column[] =>
  columnsNamed(table, targetNames(encoding), encoding);

export function categoryIndices(column: Column, categories: readonly string[], unseen: number): Float64Array {
  const { codes, texts } = asText(column);
  const find = finderOf(categories, categoryKey);
  const indices = texts.map(find).map((found) => (found.length === 1 ? found[0] : unseen));
  const values = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = indices[codes[row]];
  return values;
}

export const rawInputs = (table: Table, encoding: Encoding): RawColumns =>
  inputColumns(table, encoding).map((column, index) => {
    const input = encoding.inputs[index];
    return input.kind === 'number' ? asNumbers(table, column) : categoryIndices(column, input.categories, Number.NaN);
  });

/** NaN where a row has no target. */
export function rawTargets(table: Table, encoding: Encoding): RawColumns {
  const { output } = encoding;
  return targetColumns(table, encoding).map((column, j) => {
    const { classes } = output.task === 'regress' ? output.targets[j] : output;
    if (!classes) return asNumbers(table, column);
    const missing = missingIn(column);
    return categoryIndices(column, classes, UNSEEN_CLASS).map((at, row) => (missing(row) ? Number.NaN : at));
  });
}

/** A sentence for each column that holds categories which the model has not seen. */
export function unseenCategories(table: Table, encoding: Encoding): string[] {
  return inputColumns(table, encoding).flatMap((column, index) => {
    const input = encoding.inputs[index];
    if (input.kind === 'number') return [];
    const { codes, texts } = asText(column);
    const indices = categoryIndices(column, input.categories, Number.NaN);
    const unseen = codes.filter((_, row) => Number.isNaN(indices[row]));
    if (unseen.length === 0) return [];
    const names = listed(Array.from(new Set(unseen), (code) => texts[code]));
    const where = `${counted(unseen.length, 'row')}, first at ${table.placeOf(indices.findIndex(Number.isNaN))}`;
    return `Column ${quoted(input.name)} has categories that the model has not seen: ${names} (${where}).`;
  });
}
