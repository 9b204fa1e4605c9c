/** Gross outliers: targets that are far beyond all other errors, and that no neighbour bears out. */

import { indices, joined, largest, quantile, sum } from '../core/arrays.ts';
import { evenSample } from '../core/scattered.ts';
import { type Dataset, withTarget } from '../data/dataset.ts';
import { distinctRows } from '../data/distinct.ts';
import { type Examples, encode, rowsOfExamples } from '../data/encode.ts';
import { taskOf } from '../data/encoding.ts';
import { nearestRows } from '../data/neighbours.ts';
import { isSentinel, outlyingRows } from '../data/outliers.ts';
import { pointsOf } from '../data/spans.ts';
import { unitsBetween } from '../engine/kernel/matrix.ts';
import { timesVector } from '../linalg/matrix.ts';
import { Posterior } from '../training/kernel/evidence.ts';
import type { PilotStudy } from './pilot.ts';
import { policy } from './policy.ts';
import type { Sample } from './study.ts';

/** At most this many rows are checked, with the highest and lowest targets among them. */
const MOST_CHECKED = 5000;

type Pilot = { readonly study: PilotStudy; readonly plain: Awaited<ReturnType<PilotStudy['plain']>> };

/** For each target, how far each of these rows lies from a fit that did not see it. */
export function missesOf({ plain: { problem, tuned, data }, study }: Pilot, examples: Examples): Float64Array[] {
  if (tuned.leftOut.length !== examples.targets.length) return [];
  const rows = encode(study.given.encoding, examples);
  const { shape, points, weights } = new Posterior(problem, tuned.settings);
  const own = pointsOf(rows, study.spans);
  const units = unitsBetween(shape, own, points);
  const places = distinctRows(
    own.map((values, at) => joined([points[at], values])),
    data.rows + rows.rows,
  ).of;
  const seen = new Map(Array.from(indices(data.rows), (row) => [places[row], row]));
  return problem.targets.map(({ values }, j) => {
    const [fitted, { y }, mean] = [timesVector(units, weights[j]), withTarget(rows, j), sum(values) / values.length];
    return y.map((value, row) => {
      const twin = seen.get(places[data.rows + row]);
      return twin !== undefined && values[twin] === value ? tuned.leftOut[j][twin] : value - mean - fitted[row];
    });
  });
}

/** The few largest sizes, if a clear gap parts them from the rest. */
function standingOut(errors: Float64Array): number[] {
  const order = Array.from(indices(errors.length)).sort((a, b) => Math.abs(errors[b]) - Math.abs(errors[a]));
  const size = (rank: number) => Math.abs(errors[order[rank]]);
  // A fit that chased an outlier misses its neighbours too, so the gap is to the bulk of the rows.
  const usual = size(Math.ceil(policy.outliers.mostShare * errors.length));
  return order
    .slice(0, Math.ceil(policy.outliers.mostShare * errors.length))
    .filter(
      (_, rank) =>
        size(rank) > policy.outliers.suspectRatio * usual && size(rank) > size(0) / policy.outliers.suspectSpread,
    );
}

/** Whether the rows around a suspect lean its way, as they do on the flanks of a true spike. */
function isCorroborated(data: Dataset, errors: Float64Array, row: number): boolean {
  const usual = quantile(errors.map(Math.abs), 1 - policy.outliers.mostShare);
  const near = nearestRows(data, row, 2 * data.inputs + 1).filter((other) => other !== row);
  return near.some(
    (other) =>
      errors[other] / errors[row] > policy.outliers.flankShare &&
      Math.abs(errors[other]) > policy.outliers.flankRatio * usual,
  );
}

/** `pilotWithout` fits anew, without some rows. */
export async function outlyingTargets(
  sample: Sample,
  first: Pilot,
  pilotWithout: (rows: Int32Array) => Promise<Pilot | undefined>,
): Promise<Int32Array> {
  const { encoding, examples } = sample;
  const none = new Int32Array();
  if (taskOf(encoding) === 'classify') return none;
  if (examples.targets.length > policy.targets.mostApart || examples.rows < 2 * policy.outliers.fewestRows) return none;
  const extremes =
    examples.rows > MOST_CHECKED
      ? examples.targets.flatMap((values) => [...outlyingRows(Float64Array.from(values))])
      : [];
  const checked = Int32Array.from(new Set([...evenSample(examples.rows, MOST_CHECKED), ...extremes]));
  const rows = rowsOfExamples(examples, checked);
  const suspects = Int32Array.from(new Set(missesOf(first, rows).flatMap(standingOut)));
  if (suspects.length === 0) return none;

  const second = await pilotWithout(suspects.map((at) => checked[at]));
  if (!second) return none;
  const data = encode(second.study.given.encoding, rows);
  const outliers = missesOf(second, rows).flatMap((errors, j) => {
    const ranked = Array.from(suspects).sort((a, b) => Math.abs(errors[b]) - Math.abs(errors[a]));
    const others = largest(errors.map((error, at) => (suspects.includes(at) ? 0 : Math.abs(error))));
    const sizes = [...ranked.map((at) => Math.abs(errors[at])), 0];
    const count =
      1 + ranked.findLastIndex((_, rank) => sizes[rank] > policy.outliers.ratio * Math.max(others, sizes[rank + 1]));
    const far = ranked.slice(0, count).filter((at) => Math.abs(errors[at]) > policy.outliers.leastError);
    const areSentinels = far.every((at) => isSentinel(rows.targets[j][at]));
    const areSlips = far.length <= Math.max(1, policy.outliers.slips * rows.rows);
    return areSentinels ? far : far.filter((at) => areSlips && !isCorroborated(data, errors, at));
  });
  return Int32Array.from(new Set(outliers), (at) => checked[at]).sort();
}
