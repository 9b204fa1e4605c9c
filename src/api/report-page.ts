/** Sorts a fit's rows into trained, held-out and discounted ones, and its notes by whom they are for. */

import { wantsLarge } from '../auto/large/auto.ts';
import { indices } from '../core/arrays.ts';
import { counted, describeNetworks } from '../core/words.ts';
import { outputWidth } from '../data/encoding.ts';
import { measureErrors } from '../data/measures.ts';
import type { Table } from '../data/table.ts';
import { denseLayers } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import { fitReport } from '../report/fit-report.ts';
import { namedAll, unescaped } from '../report/text.ts';
import {
  byOutput,
  interleaved,
  rowsFor,
  type Sample,
  someRows,
  unjudgedRows,
  type View,
  viewOf,
} from '../report/view.ts';
import { type Evaluation, evaluationOf } from './evaluation.ts';
import { diagnosesOf } from './examine.ts';
import { isAuto, screensRows } from './recipe.ts';
import type { FitResult, Summary } from './result.ts';
import { isUnchecked, verdictSection, weakestFirst } from './verdict.ts';

function errorsOn({ encoding, relative }: View, sample: Sample): Evaluation {
  return evaluationOf(encoding, measureErrors(encoding, interleaved(sample.predicted), sample, relative));
}

/** Training in single precision measures its errors a little differently. */
const ROUNDING = 1e-3;

function agree(a: Evaluation, b?: Evaluation): boolean {
  if (a.errorRate !== undefined) return Math.abs(a.errorRate - (b?.errorRate ?? Number.NaN)) <= ROUNDING;
  return Object.entries(a.rmse).every(
    ([name, rmse]) => Math.abs(rmse - (b?.rmse?.[name] ?? Number.NaN)) <= ROUNDING * rmse,
  );
}

/** The view with its rows sorted as the fit sorted them. Nothing unless they give the fit's errors, and so are its rows. */
function asFitted(view: View, { summary, heldOut }: FitResult): View | undefined {
  const all = { ...view.rows, kind: 'training' };
  if (all.rows !== summary.rows) return undefined;
  const rowAt = new Map(Array.from(indices(all.rows), (row) => [all.placeOf(row), row]));
  const [held, dropped] = [heldOut?.places, summary.discounted].map((places = []) =>
    Int32Array.from(places, (place) => rowAt.get(place) ?? -1),
  );
  if (held.includes(-1) || dropped.includes(-1)) return undefined;
  const isDropped = new Set(dropped);
  const rows =
    dropped.length > 0
      ? someRows(
          all,
          indices(all.rows).filter((row) => !isDropped.has(row)),
        )
      : all;
  const judged = heldOut
    ? { ...someRows(all, held, 'held-out'), predicted: byOutput(heldOut.predictions, outputWidth(view.encoding)) }
    : rows;
  if (!agree(errorsOn(view, judged), summary.heldOut ?? summary.kept ?? summary.training)) return undefined;
  return { ...view, rows, judged, discounted: dropped.length > 0 ? someRows(all, dropped, 'left-out') : undefined };
}

function judgingOf(view: View, { split = '' }: Summary, areRescaled: boolean): string {
  const [{ judged }, others] = [view, unjudgedRows(view)];
  const weighted = judged.weights ? ' Below, each row counts once, whatever its weight.' : '';
  if (judged.kind === 'training')
    return `No rows were held out, so these are errors on the training rows, which flatter the model.${weighted}`;
  if (judged.kind === 'supplied')
    return `These rows were supplied for the report, and are not the fit's table. Any that the model was trained on flatter it.${weighted}`;
  const rescaled = areRescaled
    ? ' The errors are scaled to the size to expect of the saved model, which learnt from every row.'
    : '';
  const some =
    others > 0
      ? ` Only part of the table is needed for this, so ${counted(others, 'row has', 'rows have')} no held-out error.`
      : '';
  return `A held-out row is predicted by a fit that did not see it. ${unescaped(split)}${some}${rescaled}${weighted}`;
}

const isOnTheSearch = (note: string) => /^Chosen by|\d epochs?\b/.test(note);

export async function reportPage(result: FitResult, table: Table, title?: string): Promise<string> {
  const { summary, trace } = result;
  const model = result.model.data;
  const recipe: Recipe = model.provenance.options;

  const prepared = rowsFor(model.encoding, table, { weight: recipe.weight, screens: screensRows(recipe) });
  const supplied = viewOf(model, prepared, 'supplied');
  const view = asFitted(supplied, result) ?? supplied;
  // The default method's trace joins those of many candidates, most of which were not kept.
  const comparesCandidates = isAuto(recipe) && !wantsLarge(prepared, recipe);
  const dense = model.members.filter(({ network }) => denseLayers(network)).slice(0, 1);
  const [diagnosis] = await diagnosesOf(model, dense, view.rows.inputs, view.rows.rows);
  const remarks = [
    `The model is ${describeNetworks(summary.networks)} (${counted(summary.weights, 'weight')}), fitted to ${counted(summary.rows, 'row')} of ${counted(summary.inputs.length, 'input')}.`,
    `Stopped: ${summary.stopReason}`,
    ...summary.notes.filter(isOnTheSearch),
  ];
  const account = {
    model,
    view,
    verdict: verdictSection(summary, view, view === supplied ? errorsOn(view, view.rows) : undefined),
    judging: judgingOf(view, summary, comparesCandidates && summary.task === 'regress'),
    weakestFirst: weakestFirst(summary),
    assumptions: summary.notes.filter((note) => !isOnTheSearch(note) && !isUnchecked(note)),
    transforms: summary.transforms,
    details: { remarks, trace: comparesCandidates ? [] : trace, diagnosis },
  };
  return fitReport(account, title ?? `A fit of ${namedAll(summary.targets, 3)}`);
}
