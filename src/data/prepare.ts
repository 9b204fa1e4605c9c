import { InputError } from '../core/errors.ts';
import { counted, listed, quoted } from '../core/words.ts';
import { type Shape, sizeOf } from '../network/network.ts';
import type { ColumnOptions } from '../options/columns.ts';
import type { Examples } from './encode.ts';
import { type Encoding, features, targetNames } from './encoding.ts';
import { learnInput, learnOutput, learnPixels } from './learn-encoding.ts';
import { LIMITS } from './limits.ts';
import { rawInputs, rawTargets, targetColumns, UNSEEN_CLASS, unseenCategories } from './match.ts';
import { counterHints, imputedInputs, labelHints, lookalikes } from './remarks.ts';
import { chooseInputs, chooseTargets, findColumn } from './roles.ts';
import type { Column, Table } from './table.ts';
import { usableRows, weightsIn } from './usable-rows.ts';
import { asText } from './views.ts';

/** A table made ready for training. */
export interface Prepared {
  readonly encoding: Encoding;
  readonly examples: Examples;
  /** Set where the inputs are the pixels of an image. */
  readonly shape?: Shape;
  /** Where each row of `examples` stands in the source. */
  placeOf(row: number): string;
  /** What was assumed or left out, as sentences. */
  readonly notes: readonly string[];
}

export interface PrepareOptions extends ColumnOptions {
  readonly relative?: boolean;
  /** Height, width and perhaps channels, such as 28x28. */
  readonly shape?: string;
}

function parseShape(text: string): Shape {
  if (!/^[1-9]\d*([x×][1-9]\d*){1,2}$/i.test(text))
    throw new InputError(`--shape must be like 28x28 or 32x32x3, not ${quoted(text)}.`);
  const [height, width, channels = 1] = text.split(/\D/).map(Number);
  return { height, width, channels };
}

function learnEncoding(
  table: Table,
  targets: Column[],
  options: PrepareOptions,
  shape?: Shape,
  weights?: Float64Array,
) {
  const { inputs, categories, notes } = chooseInputs(table, targets, options, shape !== undefined);
  if (shape && sizeOf(shape) !== inputs.length)
    throw new InputError(
      `An image of this shape has ${counted(sizeOf(shape), 'pixel')}, and ${table.source} has ${counted(inputs.length, 'input')}. Check --shape, --target and --ignore.`,
    );
  const task =
    options.task ??
    (targets.some((column) => column.kind === 'text' || categories.includes(column)) ? 'classify' : 'regress');
  const encoding: Encoding = {
    inputs: shape
      ? learnPixels(table, inputs)
      : inputs.map((column) => learnInput(table, column, categories.includes(column), weights)),
    output: learnOutput(table, targets, task, weights),
  };
  const width = features(encoding).length;
  if (table.rows * width > LIMITS.cells)
    throw new InputError(
      `${table.source} would give the network ${counted(width, 'input')} in each of ${counted(table.rows, 'row')}, over the limit of ${counted(LIMITS.cells, 'cell')}. Leave out a column of many categories with --ignore.`,
    );
  return { encoding, notes: [...notes, ...lookalikes(encoding)] };
}

function checkTargets(table: Table, encoding: Encoding, { targets }: Examples, relative?: boolean): void {
  const { output } = encoding;
  if (output.task === 'classify') {
    if (relative) throw new InputError('--relative needs numeric targets, and this is a classification.');
    const row = targets[0].indexOf(UNSEEN_CLASS);
    if (row < 0) return;
    const { codes, texts } = asText(targetColumns(table, encoding)[0]);
    const problem = `the model has no class ${quoted(texts[codes[row]])}, only ${listed(output.classes)}.`;
    throw table.cellError(row, output.name, `${problem} Remove such rows, or fit a new model.`);
  }
  const problem = 'the target is 0, so an error cannot be a share of it. Remove the row, or leave out --relative.';
  for (const [index, values] of targets.entries())
    if (relative && values.includes(0)) throw table.cellError(values.indexOf(0), targetNames(encoding)[index], problem);
}

/** With `given`, the columns are taken as a saved model takes them, and only `weight`, `relative` and `shape` apply. */
export function prepare(whole: Table, options: PrepareOptions, given?: Encoding): Prepared {
  const wanted = given ? targetColumns(whole, given) : chooseTargets(whole, options);
  const weightOf = (table: Table) => (options.weight === undefined ? undefined : findColumn(table, options.weight));
  const { table, notes: rowNotes } = usableRows(whole, wanted, weightOf(whole));
  if (!given && table.rows < 2) throw new InputError(`${table.source} has only one row to fit. Give it two or more.`);
  const targets = wanted.map((column) => table.columns[whole.columns.indexOf(column)]);
  const weight = weightOf(table);
  const weights = weight && weightsIn(table, weight);
  const shape = options.shape === undefined ? table.shape : parseShape(options.shape);
  const { encoding, notes } = given
    ? { encoding: given, notes: unseenCategories(table, given) }
    : learnEncoding(table, targets, options, shape, weights);
  const examples = {
    rows: table.rows,
    inputs: rawInputs(table, encoding),
    targets: rawTargets(table, encoding),
    weights,
  };
  checkTargets(table, encoding, examples, options.relative);
  const hints = given
    ? []
    : [...(options.task ? [] : labelHints(encoding, examples)), ...(shape ? [] : counterHints(encoding, examples))];
  return {
    encoding,
    examples,
    shape,
    placeOf: (row) => table.placeOf(row),
    notes: [...table.notes, ...rowNotes, ...notes, ...imputedInputs(encoding, examples), ...hints],
  };
}
