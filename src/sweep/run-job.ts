import { type FitOptions, fitOn } from '../api/fit.ts';
import { sum } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import { counted } from '../core/words.ts';
import { rawInputs, rawTargets } from '../data/match.ts';
import { measureErrors } from '../data/measures.ts';
import { prepare } from '../data/prepare.ts';
import { findColumn } from '../data/references.ts';
import { chooseTargets } from '../data/roles.ts';
import { describeSplit } from '../data/split/find.ts';
import type { Table } from '../data/table.ts';
import { usableRows, weightsIn } from '../data/usable-rows.ts';
import { type FitSettings, fitOptions } from '../options/fit.ts';
import { checkOptions } from '../options/option.ts';
import type { Platform } from '../runtime/platform.ts';
import type { Job, Outcome } from './job.ts';

/** Of these, any fold leaves two to fit. */
const FEWEST_ROWS = 4;

const weightOf = (table: Table, { weight }: FitSettings) =>
  weight === undefined ? undefined : findColumn(table, weight);

function findFolds(whole: Table, settings: FitSettings, count: number) {
  const { table } = usableRows(whole, chooseTargets(whole, settings), weightOf(whole, settings));
  const splitter = table.rows < FEWEST_ROWS ? undefined : prepare(table, settings).splitter();
  const folds = splitter?.folds(new Random(0), count) ?? [];
  if (folds.length < count) {
    const pieces = splitter && splitter.factors.length > 1 ? ` ${describeSplit(splitter)}` : '';
    throw new InputError(
      `${table.source} has ${counted(table.rows, 'row')}, too few for ${count} folds.${pieces} Add rows, or lower "folds".`,
    );
  }
  return { table, folds };
}

const lastFolds = new WeakMap<Table, ReturnType<typeof findFolds> & { key: string }>();

/** Every setting and seed gets the same folds, so a thread finds them once for a table. */
function split(whole: Table, { index, count, options }: NonNullable<Job['fold']>) {
  const key = JSON.stringify([count, options]);
  let found = lastFolds.get(whole);
  if (found?.key !== key) found = { key, ...findFolds(whole, checkOptions(fitOptions, options), count) };
  lastFolds.set(whole, found);
  const { table, folds } = found;
  return { training: table.take(folds[index].rest), heldOut: table.take(folds[index].held) };
}

export async function runJob(
  platform: Platform,
  table: Table,
  fold: Job['fold'],
  settings: FitOptions,
): Promise<Outcome> {
  if (!fold) {
    const { model, summary } = await fitOn(platform, table, settings);
    return { kind: 'model', text: JSON.stringify(model), notes: [...summary.notes] };
  }
  const { training, heldOut } = split(table, fold);
  const { model, summary } = await fitOn(platform, training, settings);
  const { encoding } = model.data;
  const weight = weightOf(heldOut, settings);
  const truth = {
    rows: heldOut.rows,
    targets: rawTargets(heldOut, encoding),
    weights: weight && weightsIn(heldOut, weight),
  };
  const predictions = model.predictColumns(rawInputs(heldOut, encoding), heldOut.rows);
  const errors = measureErrors(encoding, predictions, truth, settings.relative);
  return { kind: 'scored', rows: truth.weights ? sum(truth.weights) : truth.rows, errors, weights: summary.weights };
}
