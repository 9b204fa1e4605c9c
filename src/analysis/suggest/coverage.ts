/**
 * Where a run teaches the model most: where it removes most variance from the whole space (Cohn's criterion). Variance
 * counts for more near runs that their neighbours could not predict, so runs gather at a local feature.
 */
import { argMax } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import type { Random } from '../../core/random.ts';
import { unitsBetween } from '../../engine/kernel/matrix.ts';
import { columnSquares, type Matrix, multiply, rowOf, transpose } from '../../linalg/matrix.ts';
import { addScaled } from '../../linalg/vector.ts';
import type { Point } from '../space.ts';
import { Process, tuned } from './process.ts';
import type { Runs } from './runs.ts';

/** Firmer than a fit's: a few runs would make the weak ones sure that an input is idle, or acts alone. */
const PRIORS = { logLength: [0.3, 1], logitShare: [1, 2.5] };
const REFERENCES = 600;
const CANDIDATES = 500;
/** No place counts for less than this share of the usual, since a feature may lie where no run has met it. */
const LEAST_WEIGHT = 0.05;

/** The leave-one-out errors of the runs around each place, by Shepard's weights. Their mean is about 1. */
function localErrorsAt(process: Process, places: readonly Float64Array[]): Float64Array {
  const leaveOneOutErrors = process.leaveOneOutErrors();
  const { steepness } = process.shape;
  return new Float64Array(places[0].length).map((_, point) => {
    let [total, weights] = [0, 0];
    for (let run = 0; run < leaveOneOutErrors.length; run++) {
      let squares = 1e-9;
      for (let at = 0; at < places.length; at++)
        squares += Math.min(1, steepness[at]) * (places[at][point] - process.centres[at][run]) ** 2;
      const weight = squares ** -(1 + Math.min(places.length, 20) / 2);
      total += weight * leaveOneOutErrors[run];
      weights += weight;
    }
    return LEAST_WEIGHT + total / weights;
  });
}

/** What a process leaves open between the references and the candidates, as runs are added. */
class Covariances {
  /** A row for each candidate. */
  private readonly cross: Matrix;
  private readonly own: Float64Array;
  private readonly explained: Matrix;
  private readonly added: Float64Array[] = [];
  private readonly weights: Float64Array;

  constructor(
    runs: Runs,
    private readonly process: Process,
    references: readonly Float64Array[],
    private readonly candidates: readonly Float64Array[],
    private readonly importance: number,
  ) {
    this.weights = localErrorsAt(process, references);
    const all = runs.open[0].length > 0 ? process.believing(runs.open, new Float64Array(runs.open[0].length)) : process;
    const explained = all.explained(candidates);
    this.explained = transpose(explained);
    this.own = columnSquares(explained).map((share) => 1 - share);
    const [prior, known] = [
      unitsBetween(process.shape, candidates, references),
      multiply(this.explained, all.explained(references)),
    ];
    this.cross = { ...prior, data: addScaled(prior.data, -1, known.data) };
  }

  private varianceAt(candidate: number): number {
    return Math.max(0, this.own[candidate]) + this.process.usualNoise + 1e-12;
  }

  gains(): Float64Array {
    const { cross, weights } = this;
    return this.own.map((_, candidate) => {
      const row = rowOf(cross, candidate);
      let total = 0;
      for (let at = 0; at < row.length; at++) total += weights[at] * row[at] * row[at];
      return (this.importance * total) / this.varianceAt(candidate);
    });
  }

  add(chosen: number): void {
    const { cross, explained, candidates, added } = this;
    const place = candidates.map((values) => values.subarray(chosen, chosen + 1));
    const [deviation, taken, known] = [
      Math.sqrt(this.varianceAt(chosen)),
      rowOf(cross, chosen).slice(),
      rowOf(explained, chosen),
    ];
    const shared = unitsBetween(this.process.shape, place, candidates).data.map((prior, candidate) => {
      let left = prior;
      for (let at = 0; at < known.length; at++) left -= known[at] * explained.data[candidate * known.length + at];
      for (const earlier of added) left -= earlier[chosen] * earlier[candidate];
      return left / deviation;
    });
    added.push(shared);
    shared.forEach((share, candidate) => {
      const row = rowOf(cross, candidate);
      for (let at = 0; at < row.length; at++) row[at] -= (share * taken[at]) / deviation;
      this.own[candidate] -= share * share;
    });
  }
}

/** Each group of targets gets a process of its own. Each call of the result gives one more run. */
export async function covering(
  runs: Runs,
  groups: readonly (readonly Float64Array[])[],
  count: number,
  random: Random,
  monitor: Monitor,
) {
  const { space } = runs;
  const references = runs.placesOf(space.sample(REFERENCES, random));
  const drawn = space.sample(CANDIDATES + 2 * count, random);
  // Half are pushed outwards, since errors are largest at the edges.
  const candidates = drawn.map((point, at) =>
    at % 2 ? point : space.snapped(point.map((share) => (1 - Math.cos(Math.PI * share)) / 2)),
  );
  const places = runs.placesOf(candidates);
  const each: Covariances[] = [];
  for (const targets of groups) {
    // Smoother units would be too sure of what lies between the runs.
    const problem = runs.problem(
      'matern',
      targets.map((values) => ({ values })),
      PRIORS,
    );
    const process = Process.of(problem, (await tuned(problem, monitor)).settings);
    each.push(new Covariances(runs, process, references, places, Math.max(...process.variances)));
  }
  return (): Point => {
    const areNew = runs.areNew(candidates);
    const gains = each.map((own) => own.gains()).reduce((all, own) => addScaled(all, 1, own));
    const chosen = argMax(gains.map((gain, at) => (areNew[at] ? gain : -1)));
    for (const own of each) own.add(chosen);
    return candidates[chosen];
  };
}
