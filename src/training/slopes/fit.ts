/** Kernel units fitted to values and slopes together. */
import { policy } from '../../auto/policy.ts';
import { indices, joined, pick, sum } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import { evenSample } from '../../core/scattered.ts';
import { type Dataset, subset } from '../../data/dataset.ts';
import type { KnownSlopes } from '../../data/slopes.ts';
import { type FeatureSpan, pointsOf } from '../../data/spans.ts';
import { outputsOf } from '../../engine/predict/predictor.ts';
import { addScaled, dot, identical, norm } from '../../linalg/vector.ts';
import { denseNetwork, type Member } from '../../network/network.ts';
import { bfgs } from '../../optimize/bfgs.ts';
import { minimise } from '../../optimize/driver.ts';
import { afterSteps, type StopRule } from '../../optimize/stop-rules.ts';
import { kernelProblem, kernelWeights } from '../kernel/columns.ts';
import { shapeOf } from '../kernel/evidence.ts';
import {
  type KernelProblem,
  LOG_LENGTH,
  LOGIT_SHARE,
  placesIn,
  priorsOf,
  settingsFrom,
  type Tuning,
  tuningOf,
  withinBounds,
} from '../kernel/problem.ts';
import { type Observations, SlopeProcess, type SmoothProfile } from './process.ts';

/** Rows with one output, and its slopes. Their `input` is a position among the spans. */
export interface SlopeRows {
  readonly data: Dataset;
  readonly spans: readonly FeatureSpan[];
  readonly slopes: readonly KnownSlopes[];
}

export const slopeRowsAt = ({ data, spans, slopes }: SlopeRows, rows: Int32Array): SlopeRows => ({
  data: subset(data, rows),
  spans,
  slopes: slopes.map((own) => ({ ...own, values: pick(own.values, rows) })),
});

export const observationCount = ({ data, slopes }: SlopeRows): number =>
  data.rows + sum(slopes.map(({ values }) => values.filter(Number.isFinite).length));

/** An even sample of the rows, with about this many observations at most. */
export const thinned = (all: SlopeRows, most: number): SlopeRows =>
  slopeRowsAt(all, evenSample(all.data.rows, Math.max(2, Math.floor((all.data.rows * most) / observationCount(all)))));

/** As a share of the variance. Two units that are a short step apart stand for a slope, and lose more digits than one does. */
const LEAST_NOISE = 1e-12;
/** In lengths of the kernel. A shorter step would magnify rounding, and a longer one is no longer a derivative. */
const STEP = 4e-5;
const JITTERS = [0, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7];
/** A miss at the rows that no more noise could improve on, in scaled units. */
const CLOSE = 1e-5;

function observationsOf({ data, spans, slopes }: SlopeRows) {
  const mean = sum(data.y) / data.rows;
  const each = Array.from(indices(data.rows), (row) => [
    { along: -1, value: data.y[row] - mean },
    ...slopes.flatMap(({ input, values }) =>
      Number.isFinite(values[row]) ? { along: input, value: values[row] } : [],
    ),
  ]);
  const starts = new Int32Array(data.rows + 1);
  for (const [row, own] of each.entries()) starts[row + 1] = starts[row] + own.length;
  const seen: Observations = {
    points: pointsOf(data, spans),
    starts,
    along: Int32Array.from(each.flat(), ({ along }) => along),
    values: Float64Array.from(each.flat(), ({ value }) => value),
  };
  return { seen, mean, rowOf: each.flatMap((own, row) => own.map(() => row)) };
}

/** The evidence as a function of a kernel problem's settings. Its noises are the values', and then each slope column's. */
class Evidence {
  readonly problem: KernelProblem;
  readonly observed;
  /** For each observation, which noise it has, and how much of it. */
  private readonly kinds: Int32Array;
  private readonly sizes: Float64Array;

  constructor(
    private readonly profile: SmoothProfile,
    rows: SlopeRows,
  ) {
    const { data, spans, slopes } = rows;
    const plain = kernelProblem(profile, data, spans);
    this.problem = { ...plain, noises: [plain.noises[0], ...slopes.map(() => plain.noises[0])] };
    this.observed = observationsOf(rows);
    this.kinds = this.observed.seen.along.map((along) => 1 + slopes.findIndex(({ input }) => input === along));
    this.sizes = Float64Array.from(this.observed.rowOf, (row) => plain.noises[0][row]);
  }

  at(tuning: Tuning, jitter = 0) {
    const shape = { ...shapeOf(this.problem, tuning), profile: this.profile };
    const learnt = this.sizes.map((size, at) => size * Math.exp(tuning.logNoises[this.kinds[at]]));
    return {
      shape,
      learnt,
      process: new SlopeProcess(
        shape,
        this.observed.seen,
        learnt.map((own) => own + LEAST_NOISE + jitter),
      ),
    };
  }

  gradient({ shape, learnt, process }: ReturnType<Evidence['at']>): Float64Array {
    const [at, { bySteepness, byShare, byNoise }] = [placesIn(this.problem), process.gradients()];
    const gradient = new Float64Array(at.size);
    for (const [input, share] of shape.shares.entries()) {
      gradient[at.input(input) + LOG_LENGTH] = -bySteepness[input];
      gradient[at.input(input) + LOGIT_SHARE] = byShare[input] * share * (1 - share);
    }
    for (const [own, kind] of this.kinds.entries()) gradient[at.noise(kind)] += byNoise[own] * learnt[own];
    return gradient;
  }
}

/** From the tuning of a fit to the values alone. `value` is the negative log of the evidence times the priors. */
export async function tuneWithSlopes(profile: SmoothProfile, rows: SlopeRows, from: Tuning, monitor: Monitor) {
  const evidence = new Evidence(profile, rows);
  const [{ problem }, priors] = [evidence, priorsOf(evidence.problem)];
  // Bounds are kept by a steep wall, beyond which the evidence is that at the bound.
  const inside = (settings: Float64Array) => withinBounds(settings, priors);
  let last: { settings: Float64Array; fit: ReturnType<Evidence['at']>; gradient?: Float64Array } | undefined;
  function visit(settings: Float64Array) {
    if (!last || !identical(last.settings, settings))
      last = { settings, fit: evidence.at(tuningOf(problem, inside(settings))) };
    return last;
  }
  const offsets = (settings: Float64Array) =>
    settings.map((own, at) => (priors[at].deviation ? (own - priors[at].mean) / priors[at].deviation : 0));
  const beyond = (settings: Float64Array) => addScaled(settings, -1, inside(settings));
  const objective = {
    value: (settings: Float64Array) =>
      visit(settings).fit.process.value +
      (dot(offsets(settings), offsets(settings)) + dot(beyond(settings), beyond(settings))) / 2,
    gradient(settings: Float64Array) {
      const [own, pulls, out] = [visit(settings), offsets(settings), beyond(settings)];
      own.gradient ??= evidence
        .gradient(own.fit)
        .map((slope, at) => (priors[at].deviation ? (out[at] || slope) + pulls[at] / priors[at].deviation : 0));
      return own.gradient;
    },
  };
  // Values alone may take an input for idle or additive, from where no slope leads back.
  const open = {
    logLengths: from.logLengths.map((own) => Math.min(own, 2.5)),
    logitShares: from.logitShares.map((own) => Math.min(3, Math.max(own, -3))),
    logNoises: problem.noises.map(() => Math.max(from.logNoises[0], -14)),
  };
  const start = inside(settingsFrom(problem, open));
  if (!Number.isFinite(objective.value(start))) return { tuning: open, value: Infinity, steps: 0 };
  const hasStalled: StopRule = (values) =>
    values[values.length - 4] - values[values.length - 1] < policy.slopes.stall
      ? { code: 'converged', message: 'the evidence has settled.' }
      : undefined;
  const { weights, value, steps } = await minimise({
    objective,
    optimizer: bfgs({ selfScaled: true }),
    start,
    until: [afterSteps(policy.slopes.steps), hasStalled],
    monitor,
  });
  return { tuning: tuningOf(problem, inside(weights)), value, steps };
}

/** A unit at each row, and for each slope two more, a short step to either side. Nothing if rounding forbids it. */
function unitsOf(evidence: Evidence, { data, spans }: SlopeRows, tuning: Tuning, jitter: number): Member | undefined {
  const fit = evidence.at(tuning, jitter);
  if (!fit.process.weights) return undefined;
  const [{ shape }, { seen, mean, rowOf }] = [fit, evidence.observed];
  const units = Array.from(fit.process.weights).flatMap((weight, at) => {
    const [row, along] = [rowOf[at], seen.along[at]];
    const step = STEP / shape.steepness[along];
    return along < 0
      ? { row, along, step: 0, weight }
      : [-step, step].map((own) => ({ row, along, step: own, weight: weight / (2 * own) }));
  });
  const centres = subset(
    data,
    units.map(({ row }) => row),
  );
  for (const [at, { along, step }] of units.entries())
    if (along >= 0) centres.x[at * data.inputs + spans[along].first] += step;
  return {
    network: {
      ...denseNetwork([data.inputs, 1]),
      basis: { kind: 'kernel', units: units.length, profile: shape.profile },
    },
    weights: joined([kernelWeights(centres, spans, shape), units.map(({ weight }) => weight), [mean]]),
  };
}

/** Large weights magnify what two units differ from a derivative by, so noise is added for as long as that helps. */
export function solveWithSlopes(profile: SmoothProfile, rows: SlopeRows, tuning: Tuning): Member | undefined {
  const [evidence, { data }] = [new Evidence(profile, rows), rows];
  let best: { member: Member; miss: number } | undefined;
  for (const jitter of JITTERS) {
    const member = unitsOf(evidence, rows, tuning, jitter);
    if (!member) continue;
    const miss = norm(addScaled(outputsOf(member, data), -1, data.y)) / Math.sqrt(data.rows);
    if (best && !(miss < 0.9 * best.miss)) break;
    best = { member, miss };
    if (miss < CLOSE) break;
  }
  return best?.member;
}
