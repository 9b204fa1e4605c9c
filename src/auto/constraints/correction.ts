/**
 * The likeliest change to a model that gives it the right slopes: a Gaussian process that is 0 at the rows, and is
 * pushed where a slope falls short (Da Veiga and Marrel). It acts mostly where the rows leave room.
 */

import { argMax, indices, joined, largest, pick, quantile } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { evenSample } from '../../core/scattered.ts';
import { type Examples, encodeInputs, rowsOfExamples } from '../../data/encode.ts';
import { featureSpans, pointsOf } from '../../data/spans.ts';
import { unitsBetween } from '../../engine/kernel/matrix.ts';
import { meanOutputs } from '../../engine/predict/predictor.ts';
import { Cholesky } from '../../linalg/cholesky.ts';
import { withJitter } from '../../linalg/jitter.ts';
import { gramOf, type Matrix, submatrix, timesVector, transpose, zeros } from '../../linalg/matrix.ts';
import { addScaled, dot, scaled } from '../../linalg/vector.ts';
import { unpackSupports } from '../../model/uncertainty.ts';
import { basisWeights, denseNetwork, type Member } from '../../network/network.ts';
import { kernelWeights } from '../../training/kernel/columns.ts';
import type { Support } from '../../uncertainty/distance.ts';
import type { Outcome } from '../outcome.ts';
import { policy } from '../policy.ts';
import { directionsOf } from './directions.ts';
import { probesOf, type Shortfall } from './proof.ts';

const MOST_ROWS = 300;
const PROBES = 1500;
/** A slope is the difference over this, to either side. */
const STEP = 0.02;
/** As a share of a slope's variance. It keeps near pushes from fighting. */
const SLACK = 1e-11;

/** A slope that must be raised by `need`, between two points. */
interface Push {
  readonly ends: Float64Array;
  readonly need: number;
}

/** The x ≥ 0 that makes ½ xᵀAx - bᵀx least (Lawson and Hanson). */
function nonNegativeSolution(a: Matrix, b: Float64Array, slack: number): Float64Array {
  let x: Float64Array = new Float64Array(b.length);
  for (let round = 0; round < 3 * b.length; round++) {
    const pulls = addScaled(b, -1, timesVector(a, x)).map((pull, at) => (x[at] > 0 ? 0 : pull));
    const next = argMax(pulls);
    if (!(pulls[next] > 1e-3 * largest(b))) break;
    for (
      let free = indices(b.length).filter((at) => x[at] > 0 || at === next);
      free.length > 0;
      free = free.filter((at) => x[at] > 0)
    ) {
      const solved = Cholesky.of(submatrix(a, free, free), new Float64Array(free.length).fill(slack))?.solve(
        pick(b, free),
      );
      if (!solved) return x;
      const shares = solved.map((own, k) => (own > 0 ? 1 : x[free[k]] / (x[free[k]] - own) || 0));
      const share = Math.min(...shares);
      x = x.slice();
      for (const [k, at] of free.entries())
        x[at] = share < 1 && shares[k] === share ? 0 : x[at] + share * (solved[k] - x[at]);
      if (share === 1) break;
    }
  }
  return x;
}

/** From a column for each end of each push, to one for each push's slope. */
function differenced({ rows, columns, data }: Matrix): Matrix {
  const result = zeros(rows, columns / 2);
  for (let at = 0; at < result.data.length; at++) result.data[at] = (data[2 * at + 1] - data[2 * at]) / (2 * STEP);
  return result;
}

/** For one output. Nothing if its slopes need no change, or rounding forbids one. */
function correctionOf(
  { encoding, members }: Outcome,
  rows: Float64Array,
  { shape, noise }: Support,
  output: number,
  shortfalls: readonly Shortfall[],
): Member | undefined {
  const [spans, directions, random] = [featureSpans(encoding), directionsOf(encoding), new Random(0)];
  const [inputs, width] = [directions.features.length, directions.outputs.length];
  const datasetOf = (x: Float64Array) => ({ x, rows: x.length / inputs, inputs, outputs: 0, y: new Float64Array() });
  const centres = pointsOf(datasetOf(rows), spans);
  const [units, usualNoise] = [unitsBetween(shape, centres, centres), quantile(noise, 0.5)];
  const factor = withJitter((jitter) =>
    Cholesky.of(
      units,
      centres[0].map(() => usualNoise + jitter),
    ),
  );
  if (!factor) return undefined;
  let [pushes, member]: [Push[], Member?] = [[]];
  for (let round = 0; round < policy.monotone.rounds; round++) {
    const added = shortfalls.flatMap(({ feature, estimate, losses }) => {
      const step = STEP * directions.features[feature] * directions.outputs[output];
      const x = probesOf(encoding, PROBES, feature, step, random);
      const slopesOf = (values: Float64Array, count: number, j: number) =>
        Float64Array.from(
          indices(PROBES),
          (at) => (values[(2 * at + 1) * count + j] - values[2 * at * count + j]) / (2 * STEP),
        );
      const surplus = losses[output] + policy.monotone.surplus * Math.abs(estimate[output]);
      const needs = slopesOf(meanOutputs(members, x, 2 * PROBES), width, output).map(
        (slope) => losses[output] + surplus - slope,
      );
      const left = member ? addScaled(needs, -1, slopesOf(meanOutputs([member], x, 2 * PROBES), 1, 0)) : needs;
      const short = indices(PROBES)
        .filter((at) => left[at] > surplus / 2)
        .sort((a, b) => left[b] - left[a]);
      const chosen = Array.from(
        evenSample(Math.min(short.length, 4 * policy.monotone.added), policy.monotone.added),
        (at) => short[at],
      );
      return chosen.map((at) => ({ ends: x.slice(2 * at * inputs, 2 * (at + 1) * inputs), need: needs[at] }));
    });
    if (added.length === 0) break;
    pushes = [...pushes, ...added];
    const ends = pointsOf(datasetOf(joined(pushes.map((own) => own.ends))), spans);
    const [prior, cross] = [
      differenced(transpose(differenced(unitsBetween(shape, ends, ends)))),
      differenced(unitsBetween(shape, centres, ends)),
    ];
    const covariance = { ...prior, data: addScaled(prior.data, -1, gramOf(factor.whiten(cross)).data) };
    const forces = nonNegativeSolution(
      covariance,
      Float64Array.from(pushes, ({ need }) => need),
      SLACK * (1 + largest(prior.data)),
    );
    const atEnds = Array.from(forces.filter((force) => force > 0)).flatMap((force) => [
      -force / (2 * STEP),
      force / (2 * STEP),
    ]);
    pushes = pushes.filter((_, at) => forces[at] > 0);
    const all = datasetOf(joined([rows, ...pushes.map((own) => own.ends)]));
    member = {
      network: { ...denseNetwork([inputs, 1]), basis: { kind: 'kernel', units: all.rows, profile: shape.profile } },
      weights: joined([
        kernelWeights(all, spans, shape),
        scaled(factor.solve(timesVector(cross, forces)), -1),
        atEnds,
        [0],
      ]),
    };
  }
  return member;
}

/** A member to add to a model's mean. Its size, a root mean square, is in its mix, so that retraining keeps it small. */
export interface Addition {
  readonly member: Member;
  readonly size: number;
}

/** Nothing where the model has no process, or some members read the inputs in another way than it does. */
export function correctionsOf(outcome: Outcome, examples: Examples, shortfalls: readonly Shortfall[]): Addition[] {
  const { encoding, members, uncertainty } = outcome;
  if (uncertainty?.basis !== 'kernel' || members.some(({ plain }) => plain)) return [];
  const some = rowsOfExamples(examples, evenSample(examples.rows, MOST_ROWS));
  const [rows, supports] = [
    Float64Array.from(encodeInputs(encoding, some.inputs, some.rows)),
    unpackSupports(uncertainty, encoding),
  ];
  const probes = probesOf(encoding, PROBES, 0, 0, new Random(0));
  return uncertainty.targets.flatMap(({ shape }, output, { length: width }) => {
    if (shortfalls.every(({ estimate }) => estimate[output] === 0)) return [];
    const found = correctionOf(outcome, rows, supports[shape], output, shortfalls);
    const values = found && meanOutputs([found], probes, 2 * PROBES);
    const size = values ? Math.sqrt(dot(values, values) / values.length) : 0;
    if (!found || !(size > 0)) return [];
    const first = basisWeights(found.network);
    const weights = found.weights.map((weight, at) => (at < first ? weight : weight / size));
    return { size, member: { ...found, weights, mix: Array.from(indices(width), (j) => [j === output ? size : 0]) } };
  });
}
