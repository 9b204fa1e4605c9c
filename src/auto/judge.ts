/** Picks or blends candidates. It sees only their errors on held-out rows, and their sizes. */
import { argMax, indices, sum } from '../core/arrays.ts';
import { diagonalOf, type Matrix, timesVector, zeros } from '../linalg/matrix.ts';
import { addScaled, dot, norm, scaled } from '../linalg/vector.ts';
import { policy } from './policy.ts';

export interface Entrant {
  /** For each held-out value. Their squares add up to the loss. */
  readonly errors: Float64Array;
  readonly size: number;
  /** What its errors count for: above 1 where it must win clearly. */
  readonly handicap: number;
}

export interface Hearing {
  readonly entrants: readonly Entrant[];
  /** For each held-out value, a number that values of one piece share. Their errors are not independent. */
  readonly pieces: Int32Array;
  /** Whether several may be blended. If not, the one whose errors to this power are least is picked. */
  readonly blends: boolean;
  readonly power: number;
}

export interface Verdict {
  /** Each entrant's share in the model. */
  readonly shares: Float64Array;
  /** For each held-out value, the shares that were chosen without its piece. These give an error that no choice flatters. */
  readonly sharesWithout: (value: number) => Float64Array;
  /** Each entrant's error over the least. */
  readonly standings: Float64Array;
}

const BLOCKS = 20;
/** Losses below this are rounding. */
const EXACT = 1e-24;

/** The shares, of the `allowed` entrants, with the least loss: each step moves weight between the best pair. */
function bestShares(products: Matrix, allowed: readonly number[]): Float64Array {
  const { rows: count, data } = products;
  const shares = new Float64Array(count);
  shares[allowed[argMax(allowed.map((own) => -data[own * (count + 1)]))]] = 1;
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

/** For each block of pieces, the sums of products of the entrants' errors. */
function productsByBlock({ entrants, pieces, blends, power }: Hearing): Matrix[] {
  const count = entrants.length;
  const blocks = Array.from({ length: BLOCKS }, () => zeros(count, count));
  for (let value = 0; value < pieces.length; value++) {
    const { data } = blocks[pieces[value] % BLOCKS];
    for (let a = 0; a < count; a++) {
      const own = entrants[a].errors[value];
      if (blends) for (let b = 0; b < count; b++) data[a * count + b] += own * entrants[b].errors[value];
      else data[a * (count + 1)] += Math.abs(own) ** power;
    }
  }
  return blocks;
}

const lossOf = (products: Matrix, shares: Float64Array) => dot(timesVector(products, shares), shares);

function decide({ entrants, blends, power }: Hearing, blocks: readonly Matrix[]): Float64Array {
  const count = entrants.length;
  const total = {
    ...blocks[0],
    data: blocks.reduce<Float64Array>((all, { data }) => addScaled(all, 1, data), new Float64Array(count ** 2)),
  };
  const handicaps = entrants.map(({ handicap }) => handicap ** (blends ? 1 : power / 2));
  const doubted = {
    ...total,
    data: total.data.map((entry, at) => (entry + EXACT) * handicaps[at % count] * handicaps[Math.floor(at / count)]),
  };
  const alone = (entrant: number) => new Float64Array(count).fill(1, entrant, entrant + 1);
  const all = Array.from(indices(count));
  const best = blends ? bestShares(doubted, all) : alone(argMax(scaled(diagonalOf(doubted), -1)));

  /** The paired test: a loss that is hardly larger, and not by more than its standard error. */
  function ties(shares: Float64Array): boolean {
    const gaps = Float64Array.from(blocks, (block) => lossOf(block, shares) - lossOf(block, best));
    const gap = sum(gaps) - EXACT;
    return (
      gap <= policy.judge.tie * lossOf(total, best) && gap <= norm(gaps.map((own) => own - sum(gaps) / gaps.length))
    );
  }
  const size = sum(all.map((own) => (best[own] > 0 ? entrants[own].size : 0)));
  const smaller = all.filter((own) => entrants[own].size < size).sort((a, b) => entrants[a].size - entrants[b].size);
  return smaller.map(alone).find(ties) ?? best;
}

export function judge(hearing: Hearing): Verdict {
  const blocks = productsByBlock(hearing);
  const { folds } = policy.split;
  const without = Array.from(indices(folds), (part) =>
    decide(
      hearing,
      blocks.filter((_, block) => block % folds !== part),
    ),
  );
  const errors = Float64Array.from(hearing.entrants, ({ errors }) => norm(errors) + Math.sqrt(EXACT));
  return {
    shares: decide(hearing, blocks),
    sharesWithout: (value) => without[(hearing.pieces[value] % BLOCKS) % folds],
    standings: scaled(errors, 1 / Math.min(...errors)),
  };
}
