/** Picks or blends candidates. It sees only their errors on held-out rows, and their sizes. */
import { argMax, argMin, indices, sum } from '../core/arrays.ts';
import { diagonalOf, type Matrix, timesVector, zeros } from '../linalg/matrix.ts';
import { addScaled, dot, norm } from '../linalg/vector.ts';
import { policy } from './policy.ts';

export interface CandidateErrors {
  /** For each held-out value. Their squares add up to the loss. */
  readonly errors: Float64Array;
  readonly size: number;
  /** What its errors count for: above 1 where it must win clearly. */
  readonly penalty: number;
}

export interface JudgeInput {
  readonly candidates: readonly CandidateErrors[];
  /** For each held-out value, a number that values of one piece share. Their errors are not independent. */
  readonly pieces: Int32Array;
  /** Whether several may be blended. If not, the one whose errors to this power are least is picked. */
  readonly blends: boolean;
  readonly power: number;
}

export interface Judgement {
  /** Each candidate's share in the model. */
  readonly shares: Float64Array;
  /** For each held-out value, the shares that were chosen without its piece. These give an error that no choice flatters. */
  readonly sharesWithout: (value: number) => Float64Array;
  /** Each candidate's error over the least. */
  readonly errorRatios: Float64Array;
  /** Whether more rows could yet show each candidate to be clearly better than the leader. */
  readonly contends: readonly boolean[];
}

const BLOCKS = 20;
/** Losses below this are rounding. */
const EXACT = 1e-24;

/** The shares, of the `allowed` candidates, with the least loss: each step moves weight between the best pair. */
function bestShares(products: Matrix, allowed: readonly number[]): Float64Array {
  const { rows: count, data } = products;
  const shares = new Float64Array(count);
  shares[allowed[argMin(allowed.map((own) => data[own * (count + 1)]))]] = 1;
  for (let step = 0; step < 10 * allowed.length; step++) {
    const slopes = timesVector(products, shares);
    const gainOf = (from: number, to: number) => {
      const [slope, curvature] = [
        slopes[from] - slopes[to],
        data[from * (count + 1)] + data[to * (count + 1)] - 2 * data[from * count + to],
      ];
      const moved = slope > 0 && curvature > 0 ? Math.min(shares[from], slope / curvature) : 0;
      return { from, to, moved, gain: moved * (2 * slope - moved * curvature) };
    };
    const moves = allowed.flatMap((from) => (shares[from] > 0 ? allowed.map((to) => gainOf(from, to)) : []));
    const { from, to, moved, gain } = moves[argMax(moves.map(({ gain }) => gain))];
    if (!(gain > 1e-4 * dot(slopes, shares))) break;
    shares[from] -= moved;
    shares[to] += moved;
  }
  const kept = allowed.filter((own) => shares[own] >= policy.judge.leastShare);
  return kept.length < allowed.filter((own) => shares[own] > 0).length ? bestShares(products, kept) : shares;
}

/** For each block of pieces, the sums of products of the candidates' errors. */
function productsByBlock({ candidates, pieces, blends, power }: JudgeInput): Matrix[] {
  const count = candidates.length;
  const blocks = Array.from({ length: BLOCKS }, () => zeros(count, count));
  for (let value = 0; value < pieces.length; value++) {
    const { data } = blocks[pieces[value] % BLOCKS];
    for (let a = 0; a < count; a++) {
      const own = candidates[a].errors[value];
      if (blends) for (let b = 0; b < count; b++) data[a * count + b] += own * candidates[b].errors[value];
      else data[a * (count + 1)] += Math.abs(own) ** power;
    }
  }
  return blocks;
}

const lossOf = (products: Matrix, shares: Float64Array) => dot(timesVector(products, shares), shares);

const alone = (count: number, candidate: number) => new Float64Array(count).fill(1, candidate, candidate + 1);

const totalOf = (blocks: readonly Matrix[]): Matrix => ({
  ...blocks[0],
  data: blocks.map(({ data }) => data).reduce((all, own) => addScaled(all, 1, own)),
});

/** By how much the loss of some shares exceeds that of others, and the standard error of that. */
function pairedTest(blocks: readonly Matrix[], shares: Float64Array, others: Float64Array) {
  const gaps = Float64Array.from(blocks, (block) => lossOf(block, shares) - lossOf(block, others));
  return { gap: sum(gaps) - EXACT, error: norm(gaps.map((own) => own - sum(gaps) / gaps.length)) };
}

function decide({ candidates, blends, power }: JudgeInput, blocks: readonly Matrix[]): Float64Array {
  const [count, total] = [candidates.length, totalOf(blocks)];
  const penalties = candidates.map(({ penalty }) => penalty ** (blends ? 1 : power / 2));
  const penalised = {
    ...total,
    data: total.data.map((entry, at) => (entry + EXACT) * penalties[at % count] * penalties[Math.floor(at / count)]),
  };
  const all = Array.from(indices(count));
  const best = blends ? bestShares(penalised, all) : alone(count, argMin(diagonalOf(penalised)));

  function ties(shares: Float64Array): boolean {
    const { gap, error } = pairedTest(blocks, shares, best);
    return gap <= Math.min(policy.judge.tie * lossOf(total, best), error);
  }
  const sizeOf = (shares: Float64Array) => sum(all.map((own) => (shares[own] > 0 ? candidates[own].size : 0)));
  const chosen = all.filter((own) => best[own] > 0);
  const largest = chosen[argMax(chosen.map((own) => candidates[own].size))];
  const lighter =
    chosen.length > 2
      ? [
          bestShares(
            penalised,
            chosen.filter((own) => own !== largest),
          ),
        ]
      : [];
  const smaller = [...all.map((own) => alone(count, own)), ...lighter].filter((own) => sizeOf(own) < sizeOf(best));
  return smaller.sort((a, b) => sizeOf(a) - sizeOf(b)).find(ties) ?? best;
}

export function judge(input: JudgeInput): Judgement {
  const blocks = productsByBlock(input);
  const { folds } = policy.split;
  const without = Array.from(indices(folds), (part) =>
    decide(
      input,
      blocks.filter((_, block) => block % folds !== part),
    ),
  );
  const errors = Float64Array.from(input.candidates, ({ errors }) => norm(errors) + Math.sqrt(EXACT));
  const leader = argMin(errors);
  const leading = alone(errors.length, leader);
  const clearGain = policy.judge.clearGain * lossOf(totalOf(blocks), leading);
  function contends(candidate: number): boolean {
    const { gap, error } = pairedTest(blocks, alone(errors.length, candidate), leading);
    return candidate === leader || gap + clearGain < 2 * error;
  }
  return {
    contends: Array.from(indices(errors.length), contends),
    shares: decide(input, blocks),
    sharesWithout: (value) => without[(input.pieces[value] % BLOCKS) % folds],
    errorRatios: errors.map((own) => own / Math.min(...errors)),
  };
}
