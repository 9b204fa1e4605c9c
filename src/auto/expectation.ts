/**
 * From held-out errors to those to expect. A fold lacks rows that the model has, and a held-out level leaves twice
 * the gap that lies between two. The part of the error that is not noise shrinks with that distance.
 */

import { indices, joined, largest, pick, quantile, sum } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { evenSample } from '../core/scattered.ts';
import { type Dataset, subset } from '../data/dataset.ts';
import { distinctRows, firstsOf, type Partition } from '../data/distinct.ts';
import { describeNumbers } from '../data/learn-encoding.ts';
import { pointsBetween } from '../data/region.ts';
import { featureSpans, numericFeatures, pointsOf } from '../data/spans.ts';
import type { Factor } from '../data/split/structure.ts';
import { dot, product } from '../linalg/vector.ts';
import type { ProfileName } from '../network/profiles.ts';
import { kernelProblem } from '../training/kernel/columns.ts';
import { noiseOf, Posterior, shapeOf } from '../training/kernel/evidence.ts';
import { rowsOfProblem, settingsFrom, type Tuning } from '../training/kernel/problem.ts';
import { Distance, type Support } from '../uncertainty/distance.ts';
import type { Held } from './depths.ts';
import { policy } from './policy.ts';
import { rawNoiseOf } from './sample.ts';
import type { Study } from './study.ts';

/** Distances from the rows, for one kernel. Each is a variance, tempered. */
export interface Geometry {
  readonly support: Support;
  /** The noise and the variance of the kernel's process, in scaled units. */
  readonly noise: number;
  readonly variance: number;
  /** For each held row, from the rows of its fold. */
  readonly held: Float64Array;
  /** The mean from all rows, at points that are new in each of the splitter's ways. Those of levels are shared out. */
  readonly use: readonly number[];
  /** The mean at a row that is left out alone, and what lying between unchecked levels adds. */
  readonly alone: number;
  readonly unchecked: number;
  readonly open: number;
  /** Nine points of use in ten are nearer than this. */
  readonly usual: number;
}

const PROBES = 200;
const meanOf = (values: ArrayLike<number>) => sum(values) / values.length || 0;

export function geometryOf(study: Study, profile: ProfileName, tuning: Tuning, held: Held): Geometry {
  const { data, spans, splitter, folds, goal } = study;
  const { readings, unchecked, time, ends } = splitter.layout;
  const all = study.training();
  const chosen = evenSample(all.rows, policy.account.centres);
  const rows = subset(all, chosen);
  const whole = kernelProblem(profile, all, spans, rawNoiseOf(all, goal.rawness));
  const problem = rowsOfProblem(whole, chosen);
  const support = { shape: shapeOf(problem, tuning), centres: pointsOf(rows, spans), noise: noiseOf(problem, tuning) };
  const distance = new Distance(support);
  const tempered = (variances: Float64Array) => variances.map((own) => own ** policy.account.tempering);
  const at = (x: Float64Array) =>
    tempered(distance.variances(pointsOf({ x, rows: x.length / data.inputs, inputs: data.inputs }, spans)));
  const variance = meanOf(new Posterior(problem, settingsFrom(problem, tuning)).variances) || 1;

  const centreOf = (row: number) => readings?.of[row] ?? row;
  const distances = folds.slice(0, largest(held.folds) + 1).map(({ held, rest }) => {
    const seen = new Set(Array.from(rest, centreOf));
    const kept = indices(chosen.length).filter((centre) => seen.has(chosen[centre]));
    const own = new Distance({
      ...support,
      centres: support.centres.map((values) => pick(values, kept)),
      noise: pick(support.noise, kept),
    });
    return tempered(own.variances(pointsOf(subset(data, held), spans)));
  });
  const heldDistances = joined(distances);
  const heldMean = (factor: number) => meanOf(heldDistances.filter((_, entry) => held.factors[entry] === factor));

  const firsts = readings && firstsOf(readings);
  const leftOut = ({ of }: Partition) =>
    tempered(distance.leftOut(distinctRows([chosen.map((centre) => of[firsts?.[centre] ?? centre])], chosen.length)));
  const featuresOfInputs = (factors: readonly Factor[]) =>
    numericFeatures(
      featureSpans(study.encoding).filter(({ input }) => factors.some((factor) => (factor.input ?? input) === input)),
    );
  const between = (factors: readonly Factor[]) =>
    at(pointsBetween(all, { count: PROBES, random: new Random(0), free: featuresOfInputs(factors) }));
  const levels = splitter.factors.filter(({ kind }) => kind === 'levels');
  const single = ends?.length ? at(alongCurve(all)) : leftOut(splitter.layout.settings);
  const amid = levels.length > 0 ? between(levels) : undefined;
  const levelsHeld = sum(splitter.factors.map(({ kind }, factor) => (kind === 'levels' ? heldMean(factor) : 0)));
  const uses = splitter.factors.map((factor) =>
    factor.kind === 'runs' ? leftOut(factor) : factor.kind === 'levels' ? amid : single,
  );
  const use = splitter.factors.map(({ kind }, factor) => {
    if (kind === 'groups' || time) return heldMean(factor);
    return meanOf(uses[factor] ?? []) * (kind === 'levels' ? heldMean(factor) / levelsHeld || 0 : 1);
  });
  const open = unchecked.length > 0 ? between([...levels, ...unchecked]) : undefined;
  const raw = (values?: Float64Array) => meanOf(values?.map((own) => own ** (1 / policy.account.tempering)) ?? []);
  const usual = Math.max(...[...uses, open].map((own) => (own ? quantile(own, 0.9) : 0)));
  return {
    support,
    noise: variance * quantile(support.noise, 0.5),
    variance,
    held: heldDistances,
    use,
    alone: meanOf(single),
    unchecked: Math.max(0, raw(open) - raw(amid)),
    usual,
    open: meanOf(open ?? []),
  };
}

/** Evenly spaced values of a lone input. */
function alongCurve({ x, rows, inputs }: Dataset): Float64Array {
  const { min, max } = describeNumbers(
    pick(
      x,
      indices(rows).map((row) => row * inputs),
    ),
  );
  return new Float64Array(PROBES * inputs).map((_, at) =>
    at % inputs ? 0 : min + ((max - min) * (at / inputs + 0.5)) / PROBES,
  );
}

/** One target's errors to expect, as mean squares in scaled units. */
export interface Expectation {
  /** At new settings, and at known ones. */
  readonly fresh: number;
  readonly known: number;
  /** For each of the splitter's factors, what its held-out errors came to. */
  readonly measured: readonly number[];
  /** A row's expected square is `flat` + `gain` times its distance. */
  readonly flat: number;
  readonly gain: number;
  /** The share of the error at known settings that the kernel takes for noise. */
  readonly noiseShare: number;
  /** The held-out errors over those that their distances foretold. */
  readonly scores: Float64Array;
}

export function expectationOf(
  study: Study,
  held: Held,
  errors: Float64Array,
  weights: Float64Array,
  training: number,
  geometry?: Geometry,
): Expectation {
  const { factors } = study.splitter;
  const known = factors.length - 1;
  const meanBy = (values: Float64Array, factor: number) => {
    const own = weights.map((weight, entry) => (held.factors[entry] === factor ? weight : 0));
    return dot(own, values) / sum(own) || 0;
  };
  const distances = geometry?.held ?? errors.map(() => 1);
  const squares = product(errors, errors);
  const measured = factors.map((_, factor) => meanBy(squares, factor));
  const reach = factors.map((_, factor) => meanBy(distances, factor));
  const latent = geometry
    ? geometry.variance *
      meanBy(
        distances.map((own) => own ** (1 / policy.account.tempering)),
        known,
      )
    : 0;
  const noiseShare = geometry ? geometry.noise / (geometry.noise + latent) : 1;
  const least = Math.min(...measured.filter((own) => own > 0));
  // What the model misses of its own rows, it will miss of new ones.
  const noise = Math.max(training, Math.min(noiseShare * (measured[known] || least), least) || 0);
  const excess = measured.map((own, factor) => (reach[factor] > 0 ? Math.max(0, own - noise) : 0));
  const shrunk = excess.map((own, factor) => own * Math.min(1, (geometry?.use[factor] ?? 1) / reach[factor]) || 0);
  const wholes = known > 0 ? indices(known) : [known];
  const over = (values: readonly number[], kinds: (kind: Factor['kind']) => boolean) =>
    sum(Array.from(wholes, (factor) => (kinds(factors[factor].kind) ? values[factor] : 0)));
  // No input tells a new group from an old one, so what it adds is the same everywhere.
  const flat = noise + over(shrunk, (kind) => kind === 'groups');
  const [growing, distance] = [shrunk, geometry?.use ?? reach].map((values) =>
    over(values, (kind) => kind !== 'groups'),
  );
  const guess = geometry ? policy.account.guess * geometry.variance * geometry.unchecked : 0;
  const gain =
    (growing + guess) / Math.max(distance, geometry?.open ?? 0) || shrunk[known] / (geometry?.alone ?? 1) || 0;
  const scores = errors.map((error, entry) => {
    const factor = held.factors[entry];
    const own = factors[factor].kind === 'groups' ? 1 : distances[entry] / reach[factor];
    return Math.abs(error) / Math.sqrt(Math.min(noise, measured[factor]) + excess[factor] * own) || 0;
  });
  return { fresh: flat + growing + guess, known: noise + shrunk[known], measured, flat, gain, noiseShare, scores };
}
