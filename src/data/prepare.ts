import { InputError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import { counted, listed, quoted } from '../core/words.ts';
import { type Shape, sizeOf } from '../network/network.ts';
import type { ColumnOptions } from '../options/columns.ts';
import type { Dataset } from './dataset.ts';
import type { Examples } from './encode.ts';
import { type Encoding, features, targetNames, taskOf } from './encoding.ts';
import { learnInput, learnOutput, learnPixels } from './learn-encoding.ts';
import { LIMITS } from './limits.ts';
import { inputColumns, rawInputs, rawTargets, targetColumns, UNSEEN_CLASS, unseenCategories } from './match.ts';
import { withoutOutlyingInputs } from './outliers.ts';
import { findColumn, findColumns } from './references.ts';
import { imputedInputs, labelHints, lookalikes } from './remarks.ts';
import { chooseInputs, chooseTargets } from './roles.ts';
import { knownSlopes, slopeColumns } from './slopes.ts';
import { splitterFinder } from './split/find.ts';
import { type Split, type Splitter, splitBy } from './split/splitter.ts';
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
  /** How to hold rows out. It is found on the first call. */
  splitter(): Splitter;
  /** The positions among the inputs and then the targets of the columns that an option lists. */
  positionsOf(option: string, references: ColumnOptions['target']): number[];
  /** What was assumed or left out, as sentences. */
  readonly notes: readonly string[];
}

export interface PrepareOptions extends ColumnOptions {
  readonly relative?: boolean;
  /** Whether rows with gross outliers among their inputs are left out. */
  readonly screens?: boolean;
  /** Height, width and perhaps channels, such as 28x28. */
  readonly shape?: string;
}

function parseShape(text: string): Shape {
  if (!/^[1-9]\d*([x×][1-9]\d*){1,2}$/i.test(text))
    throw new InputError(`--shape must be like 28x28 or 32x32x3, not ${quoted(text)}.`);
  const [height, width, channels = 1] = text.split(/\D/).map(Number);
  return { height, width, channels };
}

type Roles = ReturnType<typeof chooseInputs> & { readonly targets: readonly Column[] };

function learnEncoding(
  table: Table,
  { inputs, categories, targets, task }: Roles,
  shape?: Shape,
  weights?: Float64Array,
): Encoding {
  if (shape && sizeOf(shape) !== inputs.length)
    throw new InputError(
      `An image of this shape has ${counted(sizeOf(shape), 'pixel')}, and ${table.source} has ${counted(inputs.length, 'input')}. Check --shape, --target and --ignore.`,
    );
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
  return encoding;
}

function checkTargets(table: Table, encoding: Encoding, { targets }: Examples, relative?: boolean): void {
  const { output } = encoding;
  if (relative && taskOf(encoding) === 'classify')
    throw new InputError('--relative needs numeric targets, and this is a classification.');
  for (const [j, { name, classes }] of (output.task === 'classify' ? [output] : output.targets).entries()) {
    const row = classes ? targets[j].indexOf(UNSEEN_CLASS) : -1;
    if (!classes || row < 0) continue;
    const { codes, texts } = asText(targetColumns(table, encoding)[j]);
    const problem = `the model has no class ${quoted(texts[codes[row]])}, only ${listed(classes)}.`;
    throw table.cellError(row, name, `${problem} Remove such rows, or fit a new model.`);
  }
  const problem = 'the target is 0, so an error cannot be a share of it. Remove the row, or leave out --relative.';
  for (const [index, values] of targets.entries())
    if (relative && values.includes(0)) throw table.cellError(values.indexOf(0), targetNames(encoding)[index], problem);
}

function checkSplit({ group, time, split }: ColumnOptions): void {
  const [first, second] = Object.entries({ group, time, 'split rows': split === 'rows' || undefined }).filter(
    ([, value]) => value !== undefined,
  );
  if (second)
    throw new InputError(`--${first[0]} and --${second[0]} are different ways to hold rows out. Give only one.`);
}

function numbersAmong(table: Table, chosen?: ReturnType<typeof chooseInputs>, given?: Encoding): readonly Column[] {
  if (given) return inputColumns(table, given).filter((_, at) => given.inputs[at].kind === 'number');
  return chosen?.inputs.filter((column) => !chosen.categories.includes(column)) ?? [];
}

/** With `given`, the columns are taken as a saved model takes them, and the options that choose columns do not apply. */
export function prepare(whole: Table, options: PrepareOptions, given?: Encoding): Prepared {
  checkSplit(options);
  const wanted = given ? targetColumns(whole, given) : chooseTargets(whole, options);
  const named = (table: Table, reference?: string | number) =>
    reference === undefined ? undefined : findColumn(table, reference);
  const same = (columns: readonly Column[], from: Table, to: Table) =>
    columns.map((column) => to.columns[from.columns.indexOf(column)]);
  const usable = usableRows(whole, wanted, named(whole, options.weight));
  if (!given && usable.table.rows < 2)
    throw new InputError(`${whole.source} has only one row to fit. Give it two or more.`);
  const shape = options.shape === undefined ? whole.shape : parseShape(options.shape);
  const chosen = given
    ? undefined
    : chooseInputs(usable.table, same(wanted, whole, usable.table), options, shape !== undefined);
  const screened = options.screens && !shape ? numbersAmong(usable.table, chosen, given) : [];
  const { table, notes: cellNotes } = withoutOutlyingInputs(usable.table, screened);
  const kept = (columns: readonly Column[]) => same(columns, usable.table, table);

  const weight = named(table, options.weight);
  const weights = weight && weightsIn(table, weight);
  const roles = chosen && {
    ...chosen,
    inputs: kept(chosen.inputs),
    categories: kept(chosen.categories),
    targets: same(wanted, whole, table),
  };
  const encoding = roles ? learnEncoding(table, roles, shape, weights) : (given as Encoding);
  const ignored = findColumns(table, options.ignore);
  const offered = shape ? [] : slopeColumns(table).filter(({ column }) => !ignored.includes(column));
  const slopes = offered.length > 0 ? knownSlopes(table, offered, encoding) : [];
  const examples = {
    rows: table.rows,
    inputs: rawInputs(table, encoding),
    targets: rawTargets(table, encoding),
    weights,
    ...(slopes.length > 0 && { slopes }),
  };
  checkTargets(table, encoding, examples, options.relative);
  const groups = chosen ? kept(chosen.groups) : [named(table, options.group) ?? []].flat();
  const isPlain = shape !== undefined || options.split === 'rows';
  function positionsOf(option: string, references: ColumnOptions['target']): number[] {
    const fitted = [...inputColumns(table, encoding), ...targetColumns(table, encoding)];
    return findColumns(table, references).map((column) => {
      if (fitted.includes(column)) return fitted.indexOf(column);
      throw new InputError(`${option} names ${quoted(column.name)}, which is neither an input nor a target.`);
    });
  }
  const columnNotes = chosen
    ? [...chosen.notes, ...cellNotes, ...lookalikes(encoding)]
    : [...cellNotes, ...unseenCategories(table, encoding)];
  const hints = given || options.task ? [] : labelHints(encoding, examples);
  return {
    encoding,
    examples,
    shape,
    placeOf: (row) => table.placeOf(row),
    splitter: splitterFinder(table, encoding, examples, { groups, time: named(table, options.time), isPlain }),
    positionsOf,
    notes: [...table.notes, ...usable.notes, ...columnNotes, ...imputedInputs(encoding, examples), ...hints],
  };
}

/** Holds out a `share` of the prepared rows, given as `data`, unless it is 0 or they are too few. */
export const validationSplit = (prepared: Prepared, data: Dataset, share = 0, seed = 0): Split | undefined =>
  splitBy(data, share > 0 ? prepared.splitter().holdOut(share, new Random(seed)) : undefined);
