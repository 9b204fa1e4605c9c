/** One thread's share of a round of the search: change the network, descend, and keep the result if it is better. */

import type { Monitor } from '../../core/monitor.ts';
import { Random } from '../../core/random.ts';
import type { Member, Network } from '../../network/network.ts';
import { hiddenSizes, memberOf, unitsOf } from '../../network/units.ts';
import {
  type Descended,
  Descender,
  EXACT,
  freshStart,
  givenStart,
  type Problem,
} from '../../training/newton/descend.ts';
import { newtonWork } from '../../training/newton/work.ts';
import type { TracePoint } from '../../training/trainer.ts';
import { policy } from '../policy.ts';
import { reseed } from './reseed.ts';

export interface Chain {
  /** The shape to start from. */
  readonly network: Network;
  readonly start?: Float64Array;
  readonly best?: Descended;
  /** A descent that the last round's budget cut short. */
  readonly trial?: Descended;
}

export interface ChainInput {
  readonly problem: Problem;
  readonly chain: Chain;
  readonly seed: number;
  readonly work: number;
  /** Layers grow while a step costs less work than this. */
  readonly maxStepWork: number;
  readonly descendOnly?: boolean;
}

export interface ChainOutput extends Chain {
  readonly best: Descended;
  /** The best loss after each descent of this round. */
  readonly history: readonly TracePoint[];
}

const RESEED_WORK_PER_ROW = 8e3;

/** Flattens saturated units. Their slopes have vanished, so no descent can move them. */
function soften(member: Member, random: Random): Member {
  const steepest = random.logUniform(...policy.search.softenedLengths);
  const layers = unitsOf(member).map((units, layer, all) =>
    units.map((unit) => {
      const length = Math.hypot(...unit.slice(0, -1));
      const limit = layer === 0 ? steepest : steepest / 3;
      return layer < all.length - 1 && length > limit ? unit.map((weight) => (weight * limit) / length) : unit;
    }),
  );
  return memberOf(member.network, layers);
}

/** The next start to descend from. */
function propose(descender: Descender, best: Descended, maxStepWork: number, random: Random) {
  const { data } = descender.problem;
  const sizes = hiddenSizes(best.network);
  // Below the last hidden layer a unit cannot be aimed well, so blind changes pay more often there.
  const draw = random.uniform() * (sizes.length > 1 ? 1 : policy.search.shallowRarity);
  const { restarts, softening } = policy.search;
  if (sizes.length === 0 || draw < restarts) return undefined;
  if (draw < restarts + softening) return soften(best, random);

  const layer = random.below(sizes.length);
  const swapped = Math.min(1 + random.below(policy.search.mostSwapped), sizes[layer]);
  const hasRoom =
    best.loss > policy.newton.closeEnough &&
    newtonWork(best.network, data) < maxStepWork &&
    best.weights.length < data.y.length / 2;
  const change =
    hasRoom && random.uniform() < policy.search.growing
      ? {
          layer,
          add: Math.min(policy.search.pairs, 1 + Math.ceil(sizes[layer] / policy.search.growthDivisor)),
          remove: 0,
        }
      : { layer, add: swapped, remove: swapped };
  descender.work += data.rows * RESEED_WORK_PER_ROW;
  return reseed(descender.criterionAt(best), best, change, random);
}

/** With few rows to a weight, scores differ much by chance, and chasing them overfits. */
export const beats = (challenger: Descended, best: Descended, { data, separates }: Problem): boolean =>
  challenger.score <
  best.score -
    (separates
      ? 0
      : Math.min(policy.search.mostMargin, policy.search.chance * (best.weights.length / data.y.length) ** 2));

export const isExact = ({ loss }: Descended): boolean => loss < EXACT;

export async function advanceChain(input: ChainInput, monitor: Monitor): Promise<ChainOutput> {
  const { problem, chain, seed, work, maxStepWork, descendOnly } = input;
  const random = new Random(seed);
  const descender = new Descender(problem, monitor);
  const history: TracePoint[] = [];
  let { best, trial } = chain;
  do {
    const unfinished = best?.settled === false ? best : trial;
    const changed = best && !unfinished ? propose(descender, best, maxStepWork, random) : undefined;
    const given = chain.start && givenStart(chain.network, chain.start);
    const start = unfinished ?? (best ? changed && { ...changed, decay: best.decay } : given);
    const plan = {
      work: work - descender.work,
      // A change to a single hidden layer shows its worth soonest. The best so far is followed furthest.
      stall:
        policy.newton.stall *
        (best && start === best
          ? 1 / policy.newton.patience
          : changed?.network.layers.length === 2
            ? policy.newton.patience
            : 1),
      warmUp: start ? undefined : policy.newton.warmUp,
    };
    const network = best?.network ?? chain.network;
    const result = await descender.descend(start ?? freshStart(network, random, problem.data.rows), plan);

    const wins = !best || start === best || beats(result, best, problem);
    const event = wins && best && !unfinished ? (start ? 'reseed' : 'restart') : undefined;
    best =
      wins || !best
        ? {
            ...result,
            score: Number.isFinite(result.score) ? result.score : (best?.score ?? Infinity),
            settled: result.settled && start === best,
          }
        : { ...best, settled: true };
    trial = wins || result.settled ? undefined : result;
    history.push({ step: descender.steps, loss: best.loss, event });
  } while (descender.work < work && !isExact(best) && !(descendOnly && best.settled) && !monitor.interruption);
  return { network: chain.network, best, trial, history };
}
