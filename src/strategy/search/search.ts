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
}

const STEPS_PER_ROUND = 80;
const MOST_ROUNDS = 8;
/** A growing network must leave each chain this many steps of the whole search. */
const STEPS_AFTER_GROWTH = 100;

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
  const rounds = plan.apart
    ? 1
    : Math.min(Math.ceil(steps / chains.length / STEPS_PER_ROUND), Math.ceil(MOST_ROUNDS * Math.sqrt(study.effort)));
  const work = plan.work / rounds / chains.length;
  const dearestStep = plan.grow ? (rounds * work) / STEPS_AFTER_GROWTH : 0;
  const scores: number[] = [];

  function verdict(best: Candidate, round: number): Stop | undefined {
    if (isExact(best)) return { code: 'exact', message: 'the fit is exact, to rounding.' };
    if (plan.grow && best.settled && best.loss < CLOSE_ENOUGH && !best.isWild)
      return { code: 'converged', message: "the errors are below a ten-millionth of the target's spread." };
    const idleFor = (count: number) => best.settled && (scores.at(-count) ?? Infinity) - best.score < 0.02;
    if (study.classifies && idleFor(2) && errorRate(outputsOf(best, data), data) === 0)
      return { code: 'converged', message: 'every row gets its class, and the search finds no simpler boundary.' };
    // Among many inputs a small misfit passes for noise, so a close fit is given longer.
    if (edges && idleFor(best.loss < 1e-3 ? 4 : 2)) {
      if (looksLikeNoise(residualsOf(outputsOf(best, watched), watched), data.outputs, edges))
        return { code: 'noise-floor', message: 'what is left looks like noise: neighbouring rows share none of it.' };
    }
    if (round < rounds) return undefined;
    return { code: 'budget', message: 'the search has used its budget. More --effort may fit closer.' };
  }

  for (let round = 1; ; round++) {
    const inputs = chains.map((chain) => ({
      problem,
      chain,
      seed: study.random.seed(),
      work,
      dearestStep,
      descendOnly,
    }));
    let left = chains.length * (rounds - round + 1);
    const onDone = () => study.report('Searching', work, plan.ahead + work * --left);
    const ranked = (await study.context.pool.map(chainTask, inputs, onDone)).sort(
      (a, b) => a.best.score - b.best.score || a.best.loss - b.best.loss,
    );
    const [{ best, network, history }] = ranked;
    study.record(history);
    study.report('Searching', 0, plan.ahead + work * left, best);
    const stop = study.interruption ?? verdict(best, round);
    if (stop) return { data, chains: ranked, best, stop };
    scores.push(best.score);
    // The weaker half goes over to the leader. The rest keep the search broad.
    chains = ranked.map((chain, rank) =>
      rank >= ranked.length / 2 && beats(best, chain.best, problem) ? { network, best } : chain,
    );
  }
}
