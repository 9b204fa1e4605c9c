import { fitOn } from '../api/fit.ts';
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
import type { FitSettings } from '../options/fit.ts';
import type { Platform } from '../runtime/platform.ts';
import type { Job, Outcome } from './job.ts';

/** Of these, any fold leaves two to fit. */
const FEWEST_ROWS = 4;

/** Every setting and seed gets the same folds, so that their scores differ only through them. */
function split(table: Table, settings: FitSettings, { index, count }: NonNullable<Job['fold']>) {
  const splitter = table.rows < FEWEST_ROWS ? undefined : prepare(table, settings).splitter();
  const folds = splitter?.folds(new Random(0), count) ?? [];
  if (folds.length < count) {
    const pieces = splitter && splitter.factors.length > 1 ? ` ${describeSplit(splitter)}` : '';
    throw new InputError(
      `${table.source} has ${counted(table.rows, 'row')}, too few for ${count} folds.${pieces} Add rows, or lower "folds".`,
    );
  }
  return { training: table.take(folds[index].rest), heldOut: table.take(folds[index].held) };
}

/** One fit on one thread. */
export async function runJob(
  platform: Platform,
  table: Table,
  { fold, settings, signal }: { fold: Job['fold']; settings: FitSettings; signal: AbortSignal },
): Promise<Outcome> {
  const fit = (rows: Table) => fitOn(platform, rows, { ...settings, threads: 1, signal });
  if (!fold) {
    const { model, summary } = await fit(table);
    return { kind: 'model', text: JSON.stringify(model), notes: [...summary.notes] };
  }
  const weightOf = (rows: Table) => (settings.weight === undefined ? undefined : findColumn(rows, settings.weight));
  const { training, heldOut } = split(
    usableRows(table, chooseTargets(table, settings), weightOf(table)).table,
    settings,
    fold,
  );
  const { model, summary } = await fit(training);
  const { encoding } = model.data;
  const weight = weightOf(heldOut);
  const truth = {
    rows: heldOut.rows,
    targets: rawTargets(heldOut, encoding),
    weights: weight && weightsIn(heldOut, weight),
  };
  const predictions = model.predictColumns(rawInputs(heldOut, encoding), heldOut.rows);
  const errors = measureErrors(encoding, predictions, truth, settings.relative);
  return { kind: 'scored', rows: truth.weights ? sum(truth.weights) : truth.rows, errors, weights: summary.weights };
}
