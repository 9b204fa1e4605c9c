/** How far held-out rows, and the points where a model will be used, lie from the rows that it learns from. */

import { indices, joined, largest, pick, quantile, sum } from '../core/arrays.ts';
import { Random } from '../core/random.ts';
import { evenSample } from '../core/scattered.ts';
import { subset } from '../data/dataset.ts';
import { distinctRows, firstsOf, type Partition } from '../data/distinct.ts';
import { pointsBetween, pointsInBox } from '../data/region.ts';
import { featureSpans, numericFeatures, pointsOf } from '../data/spans.ts';
import type { Factor } from '../data/split/structure.ts';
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
  /** The share of the squared error at known settings that the kernel takes for its own, and not for noise. */
  readonly reducible: number;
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
  /** Whether new rows may lie anywhere in the box of the inputs' ranges. */
  readonly fillsBox: boolean;
}

const meanOf = (values: ArrayLike<number>) => sum(values) / values.length || 0;

export function geometryOf(study: Study, profile: ProfileName, tuning: Tuning, held: Held): Geometry {
  const { data, spans, splitter, folds, goal, run } = study;
  const count = run.sampled(policy.sample.distanceProbes);
  const { readings, unchecked, time, ends } = splitter.layout;
  const all = study.training();
  const chosen = evenSample(all.rows, run.sampled(policy.sample.quadratic));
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
    at(pointsBetween(all, { count, random: new Random(0), free: featuresOfInputs(factors) }));
  const levels = splitter.factors.filter(({ kind }) => kind === 'levels');
  const apart = leftOut(splitter.layout.settings);
  const box = at(pointsInBox(all, { count, random: new Random(0), free: numericFeatures(spans) }));
  const amid = levels.length > 0 ? between(levels) : undefined;
  const runs = splitter.factors.map((factor) => (factor.kind === 'runs' ? leftOut(factor) : undefined));
  // Related inputs fill little of their box, and new rows will then lie about as far off as the table's own do.
  const fillsBox =
    !!ends?.length ||
    [apart, amid, ...runs].some((own) => own && quantile(box, 0.5) < policy.account.boxRatio * quantile(own, 0.5));
  const single = splitter.factors.length === 1 && unchecked.length === 0 && fillsBox ? box : apart;
  const levelsHeld = sum(splitter.factors.map(({ kind }, factor) => (kind === 'levels' ? heldMean(factor) : 0)));
  const uses = splitter.factors.map(({ kind }, factor) => runs[factor] ?? (kind === 'levels' ? amid : single));
  const use = splitter.factors.map(({ kind }, factor) => {
    if (kind === 'groups' || time) return heldMean(factor);
    return meanOf(uses[factor] ?? []) * (kind === 'levels' ? heldMean(factor) / levelsHeld || 0 : 1);
  });
  const open = unchecked.length > 0 ? between([...levels, ...unchecked]) : undefined;
  const raw = (values?: Float64Array) => meanOf(values?.map((own) => own ** (1 / policy.account.tempering)) ?? []);
  const usual = Math.max(...[...uses, open].map((own) => (own ? quantile(own, policy.account.usualQuantile) : 0)));
  // The variance was measured from a sample of the rows, and falls in step with their number.
  const [noise, latent] = [quantile(support.noise, 0.5), (raw(apart) * chosen.length) / all.rows];
  return {
    support,
    noise: variance * noise,
    reducible: latent / (latent + noise),
    variance,
    held: heldDistances,
    use,
    alone: meanOf(single),
    unchecked: Math.max(0, raw(open) - raw(amid)),
    usual,
    fillsBox,
    open: meanOf(open ?? []),
  };
}
