/**
 * A fit that ignores gross errors. A search under a negative tilt finds them; the ordinary strategy then fits the
 * other rows. The tilt alone would also give up on rows that are right but hard to fit.
 */

import { indices, quantile, sum } from '../../core/arrays.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import { softmax } from '../../data/decode.ts';
import { withMeanWeightOne } from '../../data/distinct.ts';
import { meanOutputs } from '../../engine/predict/predictor.ts';
import type { Member } from '../../network/network.ts';
import { searchRows } from '../budget.ts';
import { sampleOf } from '../folds.ts';
import { residualsOf, rowLosses } from '../measures.ts';
import { nearestRows } from '../search/neighbours.ts';
import { search } from '../search/search.ts';
import { chainsOf, requireSearch, type Shapes, searchWork } from '../single.ts';
import type { Fitted, Study } from '../study.ts';

/** A label to which the model gives less probability than this is taken to be wrong. */
const LEAST_PROBABILITY = 0.1;
/** The standard deviation of normal errors, over their median size. */
const DEVIATION_PER_MEDIAN = 1.483;
const MOST_REFITS = 3;
const NEIGHBOURS = 21;
const GROSS_SHARE = 0.2;

/** The rows that these members find believable. */
function believable(study: Study, members: readonly Member[]): Int32Array {
  const { data } = study;
  const { rows, outputs, y } = data;
  const predicted = meanOutputs(members, data.x, rows);
  const columns = indices(outputs);
  if (study.classifies) {
    const odds = softmax(predicted, outputs);
    const least = LEAST_PROBABILITY * (2 / outputs);
    return indices(rows).filter((row) => columns.some((j) => y[row * outputs + j] * odds[row * outputs + j] > least));
  }
  const residuals = residualsOf(predicted, data);
  const sizes = residuals.map(Math.abs);
  const limits = Array.from(columns, (j) => {
    const own = sizes.filter((_, at) => at % outputs === j);
    // Gross errors inflate the median, so it is taken again without them.
    const rough = DEVIATION_PER_MEDIAN * quantile(own, 0.5);
    const deviation =
      DEVIATION_PER_MEDIAN *
      quantile(
        own.filter((size) => size <= 4 * rough),
        0.5,
      );
    // A close fit's own errors have long tails, so the limit lies between them and the spread of the target, which is 1.
    return Math.max(3.5 * deviation, 2 * deviation ** 0.7, 1e-6);
  });
  const residualOf = (row: number, j: number) => residuals[row * outputs + j];
  /** Where most rows nearby are off too, the fit is what is wrong, and a row need only agree with them. */
  function agreesNearby(row: number, j: number): boolean {
    const nearby = Float64Array.from(nearestRows(data, row, NEIGHBOURS), (other) => residualOf(other, j));
    if (quantile(nearby.map(Math.abs), 0.4) <= limits[j]) return false;
    const middle = quantile(nearby, 0.5);
    const spread = quantile(
      nearby.map((residual) => Math.abs(residual - middle)),
      0.4,
    );
    return Math.abs(residualOf(row, j) - middle) <= 6 * spread;
  }
  return indices(rows).filter((row) =>
    columns.every((j) => sizes[row * outputs + j] <= limits[j] || agreesNearby(row, j)),
  );
}

/** Of the loss on the rows that were `kept`, the share of those that are not among the `next`. */
function lossShareLeaving(study: Study, members: readonly Member[], kept: Int32Array, next: Int32Array): number {
  const [rows, staying] = [subset(study.data, kept), new Set(next)];
  const losses = rowLosses(study, meanOutputs(members, rows.x, rows.rows), rows);
  return sum(losses.filter((_, at) => !staying.has(kept[at]))) / sum(losses);
}

export async function fitRobustly(
  study: Study,
  shapes: Shapes,
  fitRows: (data: Dataset) => Promise<Fitted>,
): Promise<Fitted & { kept: Int32Array }> {
  const { data } = study;
  requireSearch(study, shapes.networks[0], '--goal robust');
  const sample = sampleOf(data, indices(data.rows), searchRows(shapes.networks[0]), study.random);
  const plan = { data: sample, chains: chainsOf(study, shapes), grow: shapes.grow, robust: true, ahead: study.work };
  const { best } = await search(study, { ...plan, work: searchWork(study, shapes) / 2 });
  let kept = believable(study, [best]);
  if (study.interruption) return { members: [best], stop: study.interruption, notes: [], kept };

  for (let refit = 1; ; refit++) {
    const fitted = await fitRows(withMeanWeightOne(subset(data, kept)));
    const next = believable(study, fitted.members);
    const known = new Set(kept);
    const joined = next.filter((row) => !known.has(row)).length;
    const changes = joined + kept.length - (next.length - joined);
    // A committee means noise, at the edge of which some rows always come and go, unless a gross error passed for it.
    const isNoisy = fitted.members.length > 1 && lossShareLeaving(study, fitted.members, kept, next) < GROSS_SHARE;
    if (changes <= (isNoisy ? data.rows / 50 : 0) || refit === MOST_REFITS || study.interruption) {
      const heldOut = fitted.heldOut && { ...fitted.heldOut, rows: fitted.heldOut.rows.map((row) => kept[row]) };
      return { ...fitted, heldOut, kept };
    }
    kept = next;
  }
}
