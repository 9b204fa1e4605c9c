/** Which candidates a study gets. */

import { argMax, indices, joined } from '../../core/arrays.ts';
import { Random } from '../../core/random.ts';
import { type Dataset, rowShares, someRows, subset } from '../../data/dataset.ts';
import { softmax } from '../../data/decode.ts';
import { meanRow } from '../../data/distinct.ts';
import { nearestRows } from '../../data/neighbours.ts';
import { pointsBetween } from '../../data/region.ts';
import { numericFeatures } from '../../data/spans.ts';
import type { Fold } from '../../data/split/splitter.ts';
import { outputsOf } from '../../engine/predict/predictor.ts';
import { dot, scaled } from '../../linalg/vector.ts';
import { weightCount } from '../../network/network.ts';
import { canSearch, isNoisy, workFor } from '../budget.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';
import { type Candidate, candidateOf, type Findings } from './candidate.ts';
import { adamRecipe, ensembleCandidates } from './ensembles.ts';
import { type KernelCandidate, kernelCandidates } from './kernels.ts';
import { constantCandidate, linearCandidate, polynomialCandidates } from './polynomials.ts';
import { growingShapes, largestShapes, type Shapes, searchedCandidate, searchWork } from './searched.ts';
import { slopeCandidate } from './slopes.ts';

/** The rows, and as much weight again in a teacher's outputs between them. */
async function taughtRows(study: Study, teacher: Candidate, fold?: Fold): Promise<Dataset> {
  const rows = study.training(fold);
  const member = fold ? (await teacher.trial(fold))?.member : (await teacher.refit(1))[0];
  if (!member) return rows;
  const x = pointsBetween(rows, {
    count: policy.sample.taughtPoints,
    random: new Random(0),
    free: numericFeatures(study.spans),
  });
  const outputs = outputsOf(member, { x, rows: policy.sample.taughtPoints });
  const y = study.loss === 'cross-entropy' ? softmax(outputs, rows.outputs) : outputs;
  const weights = joined([
    rowShares(rows),
    new Float64Array(policy.sample.taughtPoints).fill(1 / policy.sample.taughtPoints),
  ]);
  const count = weights.length;
  const own = study.classifies ? rows.y : outputsOf(member, rows);
  return {
    ...rows,
    rows: count,
    x: joined([rows.x, x]),
    y: joined([own, y]),
    weights: scaled(weights, count / 2),
    errorScales: undefined,
  };
}

/** Where decay would take an intricate boundary, such as two spirals, for noise. */
function separating(study: Study, shapes: Shapes): Candidate[] {
  if (!study.classifies || study.folds.length === 0) return [];
  // A shape that was asked for has found nothing where kernel units find much. No fold can tell it what to look for.
  const supersedes = (error: number) =>
    study.hidden !== undefined &&
    error > 1 - policy.judge.clearGain &&
    (study.pilot?.error ?? 1) < 1 - 2 * policy.judge.clearGain;
  const suits = ({ error }: Findings) => supersedes(error) || labelsLookExact(study, error);
  const traits = { name: 'a network with almost no decay', wave: 2, suits };
  return [{ ...searchedCandidate(study, traits, { ...shapes, separates: true }), supersedes }];
}

/** Noise causes no more errors than copying the nearest row's label does (Cover and Hart). */
function labelsLookExact({ data: whole }: Study, error: number): boolean {
  const data = someRows(whole, policy.sample.quadratic);
  const classOf = (row: number) => argMax(data.y.subarray(row * data.outputs, (row + 1) * data.outputs));
  const differing = indices(data.rows).filter((row) => classOf(row) !== classOf(nearestRows(data, row, 2)[1] ?? row));
  const shares = meanRow(data.y, data.outputs);
  return differing.length / data.rows < error ** 2 * (1 - dot(shares, shares));
}

/** Ways to train the one shape that was asked for. */
function forShape(
  study: Study,
  hidden: readonly number[],
  kernels: readonly Candidate[],
  sloped?: Candidate,
): Candidate[] {
  const { data } = study;
  const shapes = { networks: [study.network(hidden)] };
  const inBatches = () =>
    candidateOf(study, { name: 'mini-batches', wave: 0 }, adamRecipe(study, [study.network(hidden, 'silu')]));
  if (!canSearch(data, shapes.networks[0], policy.budget.slack)) return [inBatches()];
  // Where second-order steps are expensive, mini-batches first show whether the data is clean enough to repay them.
  if (!canSearch(data, shapes.networks[0], policy.search.expensive) && study.folds.length > 0)
    return [
      inBatches(),
      searchedCandidate(study, { name: 'second-order steps', wave: 1, suits: ({ error }) => !isNoisy(error) }, shapes),
    ];
  const teacher = sloped ?? kernels.find(({ isDefault }) => isDefault);
  const isTiny = (data.rows < policy.split.fewRows || sloped) && teacher;
  if (isTiny) {
    const taught = study.with({ data: subset(data, new Int32Array(policy.sample.taughtPoints)) });
    const candidate = searchedCandidate(
      study,
      { name: 'a network taught by kernel units', wave: 0 },
      { ...shapes, work: searchWork(taught, shapes) },
      (fold) => taughtRows(study, teacher, fold),
    );
    return [candidate];
  }
  const views = viewsOf(study).map((view) => searchedCandidate(view, { name: 'second-order steps', wave: 0 }, shapes));
  return [...views, ...separating(study, shapes)];
}

/** Transforms suit some networks, and wreck the straight ridges that others would find. */
const viewsOf = (study: Study) => [study, study.withoutTransforms() ?? []].flat();

/**
 * Cheap candidates that check the learnt transforms. A polynomial may be exact without them, and the evidence for them
 * is fooled by levels and runs, and for a target also by values that crowd at one end.
 */
const checksOf = (
  study: Study,
  { linear, kernel }: Pick<Proposal, 'linear' | 'kernel'>,
  polynomials: readonly Candidate[],
) => [linear, ...polynomials, ...(kernel && (study.splitter.factors.length > 1 || !study.plain) ? [kernel] : [])];

function searches(study: Study): Candidate[] {
  const shapes = growingShapes(study);
  const share = study.work / workFor(study.data) / study.run.effort;
  if (study.data.rows < policy.split.fewRows || !canSearch(study.data, shapes.networks[0], share / policy.search.parts))
    return [];
  const largest = largestShapes(study);
  const isLarger = !study.classifies && weightCount(largest.networks[0]) > 2 * weightCount(shapes.networks[1]);
  const isOpen = (error: number) => error ** 2 > policy.newton.closeEnough;
  const grown = viewsOf(study).flatMap((view) => {
    // Only a close fit gains from being tried in two ways.
    const suits = ({ error }: Findings) =>
      isOpen(error) && (view === study || !isNoisy(error) || study.splitter.factors.length > 1);
    const startsEarly =
      view === study && !study.run.isQuick && (study.pilot?.error ?? 1) ** 4 > policy.newton.closeEnough;
    const follows = searchedCandidate(view, { name: 'a network grown to size', wave: 1, suits, startsEarly }, shapes);
    const traits = {
      name: 'a large network',
      wave: 2,
      follows,
      suits: ({ error }: Findings) => isOpen(error) && error < policy.noise.nearlyClean,
    };
    return isLarger ? [follows, searchedCandidate(view, traits, largest)] : follows;
  });
  return [...grown, ...separating(study, { ...shapes, networks: shapes.networks.toReversed() })];
}

export interface Proposal {
  /** Those that may be chosen. */
  readonly candidates: readonly Candidate[];
  /** These are tried in any case, for the summary to compare with. */
  readonly constant: Candidate;
  readonly linear: Candidate;
  /** It shapes the intervals, whatever is chosen. */
  readonly kernel?: KernelCandidate;
  /** Those that show soonest whether this study is better than one with transforms. */
  readonly checks: readonly Candidate[];
}

export function propose(study: Study): Proposal {
  const [{ hidden }, { activation }] = [study, study.run.recipe];
  const [constant, linear, kernels] = [constantCandidate(study), linearCandidate(study), kernelCandidates(study)];
  const common = { constant, linear, kernel: kernels.find(({ isDefault }) => isDefault) };
  const sloped = slopeCandidate(study);
  if (hidden !== undefined) {
    const candidates = forShape(study, hidden, kernels, sloped);
    return { ...common, candidates, checks: candidates.slice(0, 1) };
  }
  if (sloped?.standsAlone) return { ...common, candidates: [sloped], checks: study.plain ? [] : [sloped] };
  if (study.folds.length === 0) return { ...common, candidates: [sloped ?? common.kernel ?? linear], checks: [] };
  const [polynomials, searched, plain] = [polynomialCandidates(study), searches(study), study.withoutTransforms()];
  const untransformed = plain ? propose(plain).checks.filter(({ wave }) => wave === 0) : [];
  const ofValues = [...kernels, ...untransformed];
  const units = sloped ? [sloped, ...ofValues.map((own) => ({ ...own, isDefault: false }))] : ofValues;
  // Whoever names an activation wants a network of it.
  const bases = activation ? [] : [...polynomials, ...units];
  return {
    ...common,
    candidates: [constant, linear, ...bases, ...searched, ...ensembleCandidates(study)],
    checks:
      sloped && !study.plain
        ? [sloped]
        : [...(activation ? [linear] : checksOf(study, common, polynomials)), ...searched.slice(0, 1)],
  };
}
