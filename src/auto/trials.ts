/** The candidates' fits to the folds of one study, and what the judge makes of them. */
import { argMax, indices, joined, quantile, sum } from '../core/arrays.ts';
import { subset } from '../data/dataset.ts';
import { distinctRows, sizesOf } from '../data/distinct.ts';
import { weightedErrors } from '../data/measures.ts';
import { norm, product, scaled } from '../linalg/vector.ts';
import { liveWeights } from '../network/network.ts';
import { likeliestGain } from '../training/calibrate.ts';
import type { Candidate } from './candidates/candidate.ts';
import type { Fit } from './candidates/job.ts';
import { heldIn } from './depths.ts';
import { judge } from './judge.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';

export interface Selection {
  /** How many folds it rests on. */
  readonly depth: number;
  /** Those with a share in the model. `gain` makes a classifier's outputs into logits. */
  readonly chosen: readonly { readonly candidate: Candidate; readonly share: number; readonly gain: number }[];
  readonly errorRatios: ReadonlyMap<Candidate, number>;
  /** Those that more folds could yet show to be better. */
  readonly contenders: ReadonlySet<Candidate>;
  /** The least error, as a share of a constant's. */
  readonly error: number;
  /** For the held rows, from blends that were chosen without them. */
  readonly outputs: Float64Array;
}

export class Trials {
  private readonly fits = new Map<Candidate, Fit[]>();

  constructor(
    readonly study: Study,
    private readonly constant: Candidate,
  ) {}

  fitsOf(candidate: Candidate): readonly Fit[] {
    return this.fits.get(candidate) ?? [];
  }

  /** Takes each candidate through as many folds as `depthOf` says, or until it fails. */
  async extend(candidates: readonly Candidate[], depthOf: (candidate: Candidate) => number): Promise<void> {
    await Promise.all(
      [...new Set(candidates)].map(async (candidate) => {
        const done = this.fitsOf(candidate);
        const more = await Promise.all(
          this.study.folds.slice(done.length, depthOf(candidate)).map((fold) => candidate.trial(fold)),
        );
        const failure = more.findIndex((fit) => !fit?.outputs?.every(Number.isFinite));
        this.fits.set(candidate, [...done, ...(more.slice(0, failure < 0 ? undefined : failure) as Fit[])]);
      }),
    );
  }

  outputsOf(candidate: Candidate, depth: number): Float64Array {
    return joined(
      this.fitsOf(candidate)
        .slice(0, depth)
        .map(({ outputs = [] }) => outputs),
    );
  }

  /**
   * What each way of being new counts. Known settings count too, since they break ties, but never so much that a
   * staircase could win. They decide alone where no candidate can predict a new level.
   */
  private weightsOf(squares: readonly Float64Array[], constant: Float64Array): number[] {
    const { factors } = this.study.splitter;
    const best = factors.map((_, factor) => Math.min(...squares.map((own) => own[factor])));
    const known = factors.length - 1;
    const isOpen = (factor: number) =>
      factors[factor].kind === 'groups' ||
      best[factor] < constant[factor] / policy.judge.newGain ||
      best[known] > constant[known] / policy.judge.knownGain;
    const weights = factors.map((_, factor) => Number(factor < known && isOpen(factor)));
    const whole = sum(weights.map((weight, factor) => weight * best[factor]));
    const isSaid = factors.some(({ kind }) => kind === 'groups');
    // The worse that new settings can be predicted, the more a model is of use only at known ones.
    const poorness = sum(best.slice(0, known).map((own, factor) => own / constant[factor] || 0));
    const most = Math.max(policy.judge.knownWeight, policy.judge.poorWeight * poorness);
    return weights.with(known, whole === 0 ? 1 : isSaid ? 0 : Math.min(most, whole / (best[known] || whole)));
  }

  /** Among those of the candidates that have been through `depth` folds. */
  select(candidates: readonly Candidate[], depth: number): Selection {
    const { data, splitter, folds, goal, classifies, loss } = this.study;
    const entered = candidates.filter((candidate) => this.fitsOf(candidate).length >= depth);
    const held = heldIn(folds.slice(0, depth));
    const rows = subset(data, held.rows);
    const width = data.outputs;
    const labels = classifies
      ? held.rows.map((_, at) => argMax(rows.y.subarray(at * width, (at + 1) * width)))
      : undefined;
    const gainOf = (outputs: Float64Array) => (labels ? likeliestGain(outputs, labels, width) : 1);
    const raw = entered.map((candidate) => this.outputsOf(candidate, depth));
    const gains = raw.map(gainOf);
    const outputs = raw.map((own, at) => scaled(own, gains[at]));
    const errors = outputs.map((own) => weightedErrors(own, rows, classifies));
    const constantErrors = weightedErrors(this.outputsOf(this.constant, depth), rows, loss === 'cross-entropy');

    const factorOf = (value: number) => held.factors[Math.floor(value / width)];
    const counts = sizesOf({ of: held.factors, count: splitter.factors.length });
    function meanSquares(own: Float64Array): Float64Array {
      const totals = new Float64Array(counts.length);
      for (let value = 0; value < own.length; value++)
        totals[factorOf(value)] += (own[value] ** 2 * held.rows.length) / counts[factorOf(value)];
      return totals;
    }
    const weights = this.weightsOf(errors.map(meanSquares), meanSquares(constantErrors));
    const roots = constantErrors.map((_, value) =>
      Math.sqrt((weights[factorOf(value)] * held.rows.length) / counts[factorOf(value)]),
    );
    const pieces = distinctRows(
      [held.factors, held.rows.map((row, at) => splitter.factors[held.factors[at]].of[row])],
      held.rows.length,
    );
    // The default keeps its place while it beats a constant, or the pieces are too few to show that it does not.
    const isTrusted = entered.some(
      ({ isDefault }, at) =>
        isDefault && (norm(errors[at]) < norm(constantErrors) || pieces.count < policy.split.fewRows),
    );
    const fewPieces = isTrusted ? Math.exp(policy.judge.smallSamplePenalty / pieces.count) : 1;
    const roughness = splitter.layout.unchecked.length > 0 ? policy.judge.roughPenalty : 1;
    const isNew = (value: number) =>
      weights[factorOf(value)] > 0 &&
      (factorOf(value) < counts.length - 1 || sum(weights) === weights[counts.length - 1]);
    const typical = errors.map((own) =>
      classifies || !goal.blends ? 1 : quantile(own.filter((_, value) => isNew(value)).map(Math.abs), 0.5) + 1e-9,
    );
    // A few rows at a jump can rule the squares, and hide that one candidate is far better everywhere else.
    const crudeness = typical.map((own) =>
      Math.sqrt(Math.max(1, own / Math.min(...typical) / policy.judge.outclassed ** 2)),
    );
    const scored = entered.map((candidate, at) => ({
      errors: product(errors[at], roots),
      size: liveWeights([this.fitsOf(candidate)[0].member]),
      penalty: (candidate.isDefault ? 1 : fewPieces) * (candidate.isSmooth ? 1 : roughness) * crudeness[at],
    }));
    const { shares, sharesWithout, errorRatios, contends } = judge({
      candidates: scored,
      // Errors on the rows of one period go together.
      pieces: indices(rows.y.length).map(
        (value) => (splitter.layout.time ? held.folds : pieces.of)[Math.floor(value / width)],
      ),
      blends: goal.blends && !this.study.hidden,
      power: goal.power,
    });
    const blended = rows.y.map((_, value) =>
      sharesWithout(value).reduce((all, share, at) => all + share * outputs[at][value], 0),
    );
    const gain = gainOf(blended);
    const least = Math.min(...scored.map((own) => norm(own.errors)));
    return {
      depth,
      chosen: entered.flatMap((candidate, at) =>
        shares[at] > 0 ? { candidate, share: shares[at], gain: gain * gains[at] } : [],
      ),
      errorRatios: new Map(entered.map((candidate, at) => [candidate, errorRatios[at]])),
      contenders: new Set(entered.filter((_, at) => contends[at])),
      error: least / norm(product(constantErrors, roots)) || 0,
      outputs: scaled(blended, gain),
    };
  }
}
