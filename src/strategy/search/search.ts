/** The global search: chains run side by side, and compare notes only between rounds, so threads change nothing. */
import { indices } from '../../core/arrays.ts';
import type { Stop } from '../../core/stop.ts';
import type { Dataset } from '../../data/dataset.ts';
import { newtonWork } from '../budget.ts';
import { sampleOf } from '../folds.ts';
import { errorRate, outputsOf, residualsOf } from '../measures.ts';
import type { Study } from '../study.ts';
import { beats, type Chain, type ChainOutput, chainTask, isExact } from './chain.ts';
import { type Candidate, CLOSE_ENOUGH } from './descend.ts';
import { gapsBetween } from './gaps.ts';
import { neighbourTree, treeRows } from './neighbours.ts';
import { looksLikeNoise } from './noise-floor.ts';

export interface SearchPlan {
  readonly data: Dataset;
  readonly chains: readonly Chain[];
  /** For all chains together. */
  readonly work: number;
  /** The work planned after this search, for the progress bar. */
  readonly ahead: number;
  readonly grow?: boolean;
  readonly descendOnly?: boolean;
  /** One long round, in which no chain goes over to another. */
  readonly apart?: boolean;
  readonly robust?: boolean;
  readonly separates?: boolean;
}

export interface Found {
  readonly data: Dataset;
  /** The best first. */
  readonly chains: readonly ChainOutput[];
  readonly best: Candidate;
  readonly stop: Stop;
  /** Whether the best network leaves plain noise, on so many rows that no other start would differ much. */
  readonly isFinal: boolean;
}

const STEPS_PER_ROUND = 80;
const USUAL_ROUNDS = 8;
/** A large budget is spent in more rounds, not longer ones, so that a search that has settled is seen to have. */
const LONG_ROUND_WORK = 1.2e9;
/** A growing network must leave each chain this many steps of the whole search. */
const STEPS_AFTER_GROWTH = 100;

const CLOSE_FIT = 1e-3;
const FINAL_VALUES_PER_WEIGHT = 15;
export const NOISE_FLOOR: Stop = {
  code: 'noise-floor',
  message: 'what is left looks like noise: neighbouring rows share none of it.',
};

export async function search(study: Study, plan: SearchPlan): Promise<Found> {
  const { data, robust, separates, descendOnly } = plan;
  const watched = sampleOf(data, indices(data.rows), treeRows(data), study.random);
  const edges = study.classifies || descendOnly ? undefined : neighbourTree(watched);
  // Between the rows of a sample lie other rows, whose targets may rightly be far off.
  const gaps = edges && watched === data && !robust ? gapsBetween(data, edges) : undefined;
  const problem = { data, robust, separates, gaps, loss: study.loss };
  const steps = plan.work / newtonWork(plan.chains[0].best?.network ?? plan.chains[0].network, data);
  // With few steps, one good descent is worth more than several cut short.
  let chains = plan.chains.slice(0, steps < STEPS_PER_ROUND ? 1 : steps < 2 * STEPS_PER_ROUND ? 2 : undefined);
  const rounds = Math.min(
    Math.ceil(steps / chains.length / STEPS_PER_ROUND),
    Math.ceil(USUAL_ROUNDS * Math.sqrt(study.effort)),
  );
  /** For each chain. */
  let left = plan.work / chains.length;
  const evenShare = left / (plan.apart ? 1 : rounds);
  const dearestStep = plan.grow ? left / STEPS_AFTER_GROWTH : 0;
  const roundWork = ([{ best, network }]: readonly Chain[]) => {
    const enough = Math.max(
      LONG_ROUND_WORK * study.effort,
      STEPS_PER_ROUND * newtonWork((best ?? { network }).network, data),
    );
    return Math.min(left, evenShare, plan.apart ? Infinity : enough);
  };
  const scores: number[] = [];

  const leavesNoise = (best: Candidate) =>
    edges !== undefined && looksLikeNoise(residualsOf(outputsOf(best, watched), watched), data.outputs, edges);
  const isFinal = (best: Candidate) =>
    best.loss > CLOSE_FIT && data.y.length > FINAL_VALUES_PER_WEIGHT * best.weights.length && leavesNoise(best);

  function verdict(best: Candidate): Stop | undefined {
    if (isExact(best)) return { code: 'exact', message: 'the fit is exact, to rounding.' };
    if (plan.grow && best.settled && best.loss < CLOSE_ENOUGH && !best.isWild)
      return { code: 'converged', message: "the errors are below a ten-millionth of the target's spread." };
    const idleFor = (count: number) => best.settled && (scores.at(-count) ?? Infinity) - best.score < 0.02;
    if (study.classifies && idleFor(2) && errorRate(outputsOf(best, data), data) === 0)
      return { code: 'converged', message: 'every row gets its class, and the search finds no simpler boundary.' };
    // Among many inputs a small misfit passes for noise, so a close fit is given longer.
    if (idleFor(best.loss < CLOSE_FIT ? 4 : 2) && leavesNoise(best)) return NOISE_FLOOR;
    if (left > evenShare / 100) return undefined;
    return { code: 'budget', message: 'the search has used its budget. More --effort may fit closer.' };
  }

  for (;;) {
    const work = roundWork(chains);
    left -= work;
    const inputs = chains.map((chain) => ({
      problem,
      chain,
      seed: study.random.seed(),
      work,
      dearestStep,
      descendOnly,
    }));
    let running = chains.length;
    const ahead = () => plan.ahead + chains.length * left + running * work;
    const onDone = () => {
      running--;
      study.report('Searching', work, ahead());
    };
    const ranked = (await study.context.pool.map(chainTask, inputs, onDone)).sort(
      (a, b) => a.best.score - b.best.score || a.best.loss - b.best.loss,
    );
    const [{ best, network, history }] = ranked;
    study.record(history);
    study.report('Searching', 0, ahead(), best);
    const stop = study.interruption ?? verdict(best);
    if (stop) return { data, chains: ranked, best, stop, isFinal: isFinal(best) };
    scores.push(best.score);
    // The weaker half goes over to the leader. The rest keep the search broad.
    chains = ranked.map((chain, rank) =>
      rank >= ranked.length / 2 && beats(best, chain.best, problem) ? { network, best } : chain,
    );
  }
}
