/** One thread's share of a round of the search: change the network, descend, and keep the result if it is better. */
import { Random } from '../../core/random.ts';
import type { Task } from '../../engine/threads/task.ts';
import { spreadWeights } from '../../network/initialise.ts';
import { type Member, type Network, weightCount } from '../../network/network.ts';
import { hiddenSizes, memberOf, unitsOf } from '../../network/units.ts';
import type { TracePoint } from '../../training/trainer.ts';
import { newtonWork } from '../budget.ts';
import { type Candidate, CLOSE_ENOUGH, Descender, EXACT, type Problem } from './descend.ts';
import { reseed } from './reseed.ts';

export interface Chain {
  /** The shape to start from. */
  readonly network: Network;
  readonly start?: Float64Array;
  readonly best?: Candidate;
  /** A descent that the last round's budget cut short. */
  readonly trial?: Candidate;
}

export interface ChainInput {
  readonly problem: Problem;
  readonly chain: Chain;
  readonly seed: number;
  readonly work: number;
  /** Layers grow while a step costs less work than this. */
  readonly dearestStep: number;
  readonly descendOnly?: boolean;
}

export interface ChainOutput extends Chain {
  readonly best: Candidate;
  /** The best loss after each descent of this round. */
  readonly history: readonly TracePoint[];
}

/** Of the proposals. Below the last hidden layer a unit cannot be aimed well, so restarts pay more often there. */
const RESTART_SHARE = { shallow: 0.05, deep: 0.5 };
const SOFTEN_SHARE = { shallow: 0.05, deep: 0.15 };
/** A change to a single hidden layer shows its worth soonest. The best so far is followed furthest. */
const STALL = { aimed: 0.1, trial: 0.03, best: 0.01 };
const CHANCE = 6;
const WARM_UP = 20;
/** Given weights may fit closely already, which a larger decay would undo. */
const GIVEN_DECAY = 1e-14;
const RESEED_WORK_PER_ROW = 8e3;

function freshStart(network: Network, random: Random, rows: number) {
  return {
    network,
    weights: spreadWeights(network, random, random.logUniform(0.3, 1 + Math.min(1, rows / weightCount(network) / 20))),
    decay: [(random.logUniform(0.1, 1) * Math.min(0.1, (weightCount(network) / rows) ** 2)) / rows],
  };
}

/** Flattens saturated units. Their slopes have vanished, so no descent can move them. */
function soften(member: Member, random: Random): Member {
  const steepest = random.logUniform(3, 100);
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
function propose(descender: Descender, best: Candidate, dearestStep: number, random: Random) {
  const { data } = descender.problem;
  const sizes = hiddenSizes(best.network);
  const depth = sizes.length > 1 ? 'deep' : 'shallow';
  const draw = random.uniform();
  if (sizes.length === 0 || draw < RESTART_SHARE[depth]) return undefined;
  if (draw > 1 - SOFTEN_SHARE[depth]) return soften(best, random);

  const layer = random.below(sizes.length);
  const swapped = Math.min(1 + random.below(3), sizes[layer]);
  const hasRoom =
    best.loss > CLOSE_ENOUGH && newtonWork(best.network, data) < dearestStep && best.weights.length < data.y.length / 2;
  const change =
    hasRoom && random.uniform() < 0.7
      ? { layer, add: Math.min(12, 1 + Math.ceil(sizes[layer] / 3)), remove: 0 }
      : { layer, add: swapped, remove: swapped };
  descender.work += data.rows * RESEED_WORK_PER_ROW;
  return reseed(descender.criterionAt(best), best, change, random);
}

/** With few rows to a weight, scores differ much by chance, and chasing them overfits. */
export const beats = (challenger: Candidate, best: Candidate, { data, separates }: Problem): boolean =>
  challenger.score < best.score - (separates ? 0 : Math.min(1.5, CHANCE * (best.weights.length / data.y.length) ** 2));

export const isExact = ({ loss, isWild }: Candidate): boolean => loss < EXACT && !isWild;

export const chainTask: Task<ChainInput, ChainOutput> = {
  name: 'search-chain',
  async run({ problem, chain, seed, work, dearestStep, descendOnly }, monitor) {
    const random = new Random(seed);
    const descender = new Descender(problem, monitor);
    const history: TracePoint[] = [];
    let { best, trial } = chain;
    do {
      const unfinished = best?.settled === false ? best : trial;
      const changed = best && !unfinished ? propose(descender, best, dearestStep, random) : undefined;
      const given = chain.start && { network: chain.network, weights: chain.start, decay: [GIVEN_DECAY] };
      const start = unfinished ?? (best ? changed && { ...changed, decay: best.decay } : given);
      const plan = {
        work: work - descender.work,
        stall: best && start === best ? STALL.best : changed?.network.layers.length === 2 ? STALL.aimed : STALL.trial,
        warmUp: start ? undefined : WARM_UP,
      };
      const network = best?.network ?? chain.network;
      const result = await descender.descend(start ?? freshStart(network, random, problem.data.rows), plan);

      const wins =
        !best || (start === best ? !result.isWild || result.score < best.score : beats(result, best, problem));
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
  },
};
