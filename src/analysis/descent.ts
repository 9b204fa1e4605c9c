/**
 * One local search in a space, under conditions: projected BFGS steps on an augmented Lagrangian (Nocedal and Wright,
 * chapter 17). It yields the points that it wants scored, so that many searches can share each call of a model.
 */

import { argMin, indices, largest } from '../core/arrays.ts';
import { scattered } from '../core/scattered.ts';
import { type Matrix, timesVector } from '../linalg/matrix.ts';
import { addScaled, dot, norm } from '../linalg/vector.ts';
import { bfgsUpdate } from '../optimize/bfgs.ts';
import { type Point, type Space, withinUnit } from './space.ts';

/** The objective, then what must be 0, then what must be at most 0. All are of a size near 1. */
export type Scores = Float64Array;

export interface Scored {
  readonly point: Point;
  readonly scores: Scores;
}

export interface Terms {
  readonly space: Space;
  /** How many of the scores must be 0. */
  readonly equalities: number;
  /** A descent ends when a step gains less than this. */
  readonly precision: number;
}

export type Search<Result> = Generator<Point[], Result, Scores[]>;

/** Kernel units cancel, and so leave more than rounding in a prediction. */
const MATCHED = 1e-4;
/** Inequalities are aimed this far inside, so that the answer meets them. */
const MARGIN = 1e-7;
const DIFFERENCE = 2e-4;
const LENGTHS = [4, 1.8, 1, 0.4, 0.1, 0.01, 1e-3];
const FIRST_STEP = 0.04;
const MOST = { steps: 80, rounds: 9, levels: 24, changes: 20 };
const FIRST_PENALTY = 20;

/** 0 where all conditions hold. */
export function violationOf(scores: Scores, equalities: number): number {
  let worst = 0;
  for (let at = 1; at < scores.length; at++)
    worst = Math.max(worst, at <= equalities ? Math.abs(scores[at]) - MATCHED : scores[at]);
  return Number.isFinite(worst + scores[0]) ? worst : Infinity;
}

class Lagrangian {
  private penalty = FIRST_PENALTY;
  private multipliers: Float64Array;

  constructor(
    size: number,
    private readonly equalities: number,
  ) {
    this.multipliers = new Float64Array(size);
  }

  /** The derivative of `value` in each score, which is also the next estimate of its multiplier. */
  slopes(scores: Scores): Float64Array {
    return scores.map((score, at) => {
      if (at === 0) return 1;
      const slope = this.multipliers[at] + this.penalty * score;
      return at <= this.equalities ? slope : Math.max(0, slope + this.penalty * MARGIN);
    });
  }

  value(scores: Scores): number {
    if (scores.length === 1) return Number.isNaN(scores[0]) ? Infinity : scores[0];
    const slopes = this.slopes(scores).subarray(1);
    const value = scores[0] + dot(slopes, slopes) / (2 * this.penalty);
    return Number.isNaN(value) ? Infinity : value;
  }

  /** Gives how far the multipliers were from settled, in the units of the scores. */
  tighten(scores: Scores): number {
    const slopes = this.slopes(scores).fill(0, 0, 1);
    const change = largest(addScaled(slopes, -1, this.multipliers).map(Math.abs)) / this.penalty;
    this.multipliers = slopes;
    this.penalty *= 4;
    return change;
  }
}

function* gradientAt({ continuous }: Space, merit: Lagrangian, { point, scores }: Scored): Search<Float64Array> {
  const moved = continuous.flatMap((at) =>
    [-1, 1].map((side) => point.with(at, withinUnit(point[at] + side * DIFFERENCE))),
  );
  const [around, slopes] = [yield moved, merit.slopes(scores)];
  return Float64Array.from(
    continuous,
    (at, k) =>
      (dot(slopes, around[2 * k + 1]) - dot(slopes, around[2 * k])) / (moved[2 * k + 1][at] - moved[2 * k][at]),
  );
}

function* bestOf(points: Point[], merit: Lagrangian): Search<Scored> {
  const scores = yield points;
  const best = argMin(scores.map((own) => merit.value(own)));
  return { point: points[best], scores: scores[best] };
}

function* alongContinuous({ space, precision }: Terms, merit: Lagrangian, start: Scored): Search<Scored> {
  const { continuous } = space;
  const size = continuous.length;
  let here = start;
  let inverse: Matrix | undefined;
  let last: { point: Point; gradient: Float64Array; face: string } | undefined;
  for (let steps = 0; size > 0 && steps < MOST.steps; steps++) {
    const { point } = here;
    const whole = yield* gradientAt(space, merit, here);
    const isHeld = continuous.map((at, k) => point[at] === (whole[k] > 0 ? 0 : 1));
    const [gradient, face] = [whole.map((slope, k) => (isHeld[k] ? 0 : slope)), String(isHeld)];
    if (!(norm(gradient) > 0)) break;
    if (last?.face !== face) inverse = undefined;
    else {
      const from = last.point;
      const step = Float64Array.from(continuous, (at) => point[at] - from[at]);
      const change = addScaled(gradient, -1, last.gradient);
      const product = dot(step, change);
      if (product > 0) inverse = bfgsUpdate({ step, change, product }, inverse);
    }
    last = { point, gradient, face };
    const direction = inverse ? timesVector(inverse, gradient) : gradient;
    const lengths = inverse
      ? LENGTHS
      : [...LENGTHS, 1e-4, 1e-5, 1e-6].map((own) => (own * FIRST_STEP) / norm(gradient));
    const trials = lengths.map((length) => {
      const trial = point.slice();
      for (const [k, at] of continuous.entries()) trial[at] = withinUnit(point[at] - length * direction[k]);
      return trial;
    });
    const next = yield* bestOf(trials, merit);
    const gain = merit.value(here.scores) - merit.value(next.scores);
    if (gain > 0) here = next;
    if (gain > precision * Math.min(1, Math.abs(merit.value(here.scores)))) continue;
    // An old estimate may be what holds it back, and a first step only finds the curvature.
    if (inverse ? gain > 0 : !(gain > 0)) break;
    if (inverse) last = undefined;
  }
  return here;
}

/** The points that differ from this one in one discrete axis. Of many levels, the next ones and a spread of the rest. */
function neighboursOf({ axes, discrete }: Space, point: Point): Point[] {
  return discrete.flatMap((at) => {
    const count = axes[at].levels?.length ?? 0;
    const own = Math.floor(point[at] * count);
    const near = Array.from(indices(Math.ceil(Math.log2(count))), (power) => [
      own - 2 ** power,
      own + 2 ** power,
    ]).flat();
    const far = Array.from(indices(Math.min(count, MOST.levels)), (k) =>
      count > MOST.levels ? scattered(k, count) : k,
    );
    return [...new Set([...near, ...far])]
      .filter((level) => level !== own && level >= 0 && level < count)
      .map((level) => point.with(at, (level + 0.5) / count));
  });
}

function* alongAll(terms: Terms, merit: Lagrangian, start: Scored): Search<Scored> {
  let here = yield* alongContinuous(terms, merit, start);
  for (let changes = 0; terms.space.discrete.length > 0 && changes < MOST.changes; changes++) {
    const next = yield* bestOf(neighboursOf(terms.space, here.point), merit);
    if (!(merit.value(next.scores) < merit.value(here.scores))) break;
    here = yield* alongContinuous(terms, merit, next);
  }
  return here;
}

/** Gives the best point that meets the conditions or, if there is none, the one that comes nearest. */
export function* descend(terms: Terms, start: Scored): Search<Scored> {
  const { equalities } = terms;
  const merit = new Lagrangian(start.scores.length, equalities);
  const violation = ({ scores }: Scored) => violationOf(scores, equalities);
  let [here, best] = [start, start];
  for (let round = 0, before = Infinity; round < MOST.rounds; round++) {
    here = yield* alongAll(terms, merit, here);
    const [now, isSettled] = [violation(here), merit.tighten(here.scores) < MARGIN];
    if ((now - violation(best) || here.scores[0] - best.scores[0]) <= 0 || (now === 0 && isSettled)) best = here;
    // A violation that a much higher penalty does not shrink is a local minimum of its own.
    if ((now === 0 && isSettled) || (round > 3 && now > Math.max(0.9 * before, MATCHED))) break;
    before = now;
  }
  return best;
}
