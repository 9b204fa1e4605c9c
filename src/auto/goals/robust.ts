/**
 * A fit that ignores gross errors. A search under a negative tilt finds them; the ordinary strategy then fits the
 * other rows. The tilt alone would also give up on rows that are right but hard to fit.
 */

import { columnOf, indices, quantile, sum } from '../../core/arrays.ts';
import { InputError } from '../../core/errors.ts';
import { type Dataset, someRows } from '../../data/dataset.ts';
import { softmax } from '../../data/decode.ts';
import { encode } from '../../data/encode.ts';
import type { Encoding } from '../../data/encoding.ts';
import { residualsOf, weightedErrors } from '../../data/measures.ts';
import { nearestRows } from '../../data/neighbours.ts';
import { ColumnRunner } from '../../engine/predict/columns.ts';
import { lower, type Predictive } from '../../model/lower.ts';
import { denseLayers, describeNetwork } from '../../network/network.ts';
import { canSearch, searchRows } from '../budget.ts';
import { chainsOf, growingShapes, searchWork } from '../candidates/searched.ts';
import { fitWithout, type Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import type { Run } from '../run.ts';
import { isConstant, scaledRows } from '../sample.ts';
import { search } from '../search/search.ts';
import { type Sample, Study } from '../study.ts';
import type { Goal } from './goal.ts';

/** The standard deviation of normal errors, over their median size. */
const DEVIATION_PER_MEDIAN = 1.483;

/** The rows that these members can explain. */
function inliersOf({ output }: Encoding, predicted: Float64Array, data: Dataset): Int32Array {
  const { rows, outputs, y } = data;
  const columns = indices(outputs);
  if (output.task === 'classify') {
    const odds = softmax(predicted, outputs);
    const least = policy.robust.leastProbability * (2 / outputs);
    return indices(rows).filter((row) => columns.some((j) => y[row * outputs + j] * odds[row * outputs + j] > least));
  }
  const residuals = residualsOf(predicted, data);
  const sizes = residuals.map(Math.abs);
  const limits = Array.from(columns, (j) => {
    const own = columnOf(sizes, outputs, j);
    // Gross errors inflate the median, so it is taken again without them.
    const rough = DEVIATION_PER_MEDIAN * quantile(own, 0.5);
    const deviation =
      DEVIATION_PER_MEDIAN *
      quantile(
        own.filter((size) => size <= policy.robust.trimming * rough),
        0.5,
      );
    // A close fit's own errors have long tails, so the limit lies between them and the spread of the target, which is 1.
    return Math.max(
      policy.robust.deviations * deviation,
      policy.robust.tailFactor * deviation ** policy.robust.tailPower,
      1e-6,
    );
  });
  const residualOf = (row: number, j: number) => residuals[row * outputs + j];
  /** Where most rows nearby are off too, the fit is what is wrong, and a row need only agree with them. */
  function agreesNearby(row: number, j: number): boolean {
    const nearby = Float64Array.from(nearestRows(data, row, policy.robust.neighbours), (other) => residualOf(other, j));
    if (quantile(nearby.map(Math.abs), policy.robust.nearbyQuantile) <= limits[j]) return false;
    const middle = quantile(nearby, 0.5);
    const spread = quantile(
      nearby.map((residual) => Math.abs(residual - middle)),
      policy.robust.nearbyQuantile,
    );
    return Math.abs(residualOf(row, j) - middle) <= policy.robust.nearbySpreads * spread;
  }
  return indices(rows).filter((row) =>
    columns.every((j) => sizes[row * outputs + j] <= limits[j] || agreesNearby(row, j)),
  );
}

/** The median and the spread about it, which gross errors do not move. */
function resistant({ encoding, examples }: Sample): Encoding {
  const { output } = encoding;
  if (output.task === 'classify') return encoding;
  const { y } = encode(encoding, examples);
  const targets = output.targets.map((target, j) => {
    const values = columnOf(y, output.targets.length, j);
    const centre = quantile(values, 0.5);
    const spread =
      DEVIATION_PER_MEDIAN *
      quantile(
        values.map((value) => Math.abs(value - centre)),
        0.5,
      );
    return spread > 0
      ? { ...target, centre: target.centre + centre * target.scale, scale: spread * target.scale }
      : target;
  });
  return { ...encoding, output: { ...output, targets } };
}

/** A search under a negative tilt, which gives up on the rows that fit worst. */
async function tiltedFit(run: Run, sample: Sample, goal: Goal): Promise<Predictive> {
  const encoding = resistant(sample);
  const data = scaledRows({ ...sample, encoding }, run.recipe.relative, 1);
  const study = new Study(run, { ...sample, encoding, data, goal, work: run.planned, folds: [], spans: [] });
  const [start, { hidden }] = [run.context.start?.[0], run.recipe];
  const given =
    start && denseLayers(start.network) && !start.mix
      ? start.network
      : hidden !== undefined && study.network([hidden].flat());
  const shapes = given ? { networks: [given] } : growingShapes(study);
  if (!canSearch(data, shapes.networks[0], policy.robust.slack))
    throw new InputError(
      `--goal robust needs second-order steps, which ${describeNetwork(shapes.networks[0])} is too large for. Use fewer inputs or units.`,
    );
  const plan = {
    data: someRows(data, searchRows(shapes.networks[0])),
    chains: chainsOf(study, shapes),
    grow: shapes.grow,
    robust: true,
  };
  const { best } = await search(study, { ...plan, work: searchWork(study, shapes) / 2, random: run.random });
  return { encoding, members: [{ network: best.network, weights: best.weights }] };
}

export async function fitRobustly(
  run: Run,
  sample: Sample,
  goal: Goal,
  usual: (sample: Sample) => Promise<Outcome>,
): Promise<Outcome> {
  if (isConstant(sample)) return { ...(await usual(sample)), discounted: new Int32Array() };
  const rowsFor = ({ encoding }: Predictive) => scaledRows({ ...sample, encoding }, run.recipe.relative, 1);
  const outputsBy = (model: Predictive) =>
    new ColumnRunner(lower(model)).outputs(sample.examples.inputs, sample.examples.rows);
  function outliersOf(model: Predictive): Int32Array {
    const kept = new Set(inliersOf(model.encoding, outputsBy(model), rowsFor(model)));
    return indices(sample.examples.rows).filter((row) => !kept.has(row));
  }
  const tilted = await tiltedFit(run, sample, goal);
  let dropped = outliersOf(tilted);
  if (run.interruption) return { ...tilted, stop: run.interruption, notes: [], discounted: dropped };

  for (let refit = 1; ; refit++) {
    const outcome = await fitWithout(sample, dropped, usual);
    const [next, gone] = [outliersOf(outcome), new Set(outcome.discounted)];
    const leaving = next.filter((row) => !gone.has(row));
    const changes = leaving.length + gone.size - (next.length - leaving.length);
    const data = rowsFor(outcome);
    const errors = weightedErrors(outputsBy(outcome), data, outcome.encoding.output.task === 'classify');
    const lossOf = (isCounted: (row: number) => boolean) =>
      sum(errors.map((error, at) => (isCounted(Math.floor(at / data.outputs)) ? error ** 2 : 0)));
    // At the edge of noise some rows always come and go, unless a gross error has passed for noise.
    const isNoisy =
      outcome.stop.code !== 'exact' &&
      lossOf((row) => !gone.has(row)) > policy.robust.leastNoise &&
      lossOf((row) => leaving.includes(row)) < policy.robust.grossShare * lossOf((row) => !gone.has(row));
    if (
      changes <= (isNoisy ? policy.outliers.slips * data.rows : 0) ||
      refit === policy.robust.refits ||
      run.interruption
    )
      return outcome;
    dropped = next;
  }
}
