/** The global search: chains run side by side, and compare notes only between rounds, so threads change nothing. */

import type { Random } from '../../core/random.ts';
import { type Dataset, someRows } from '../../data/dataset.ts';
import { errorRate, residualsOf } from '../../data/measures.ts';
import { neighbourTree, treeRows } from '../../data/neighbours.ts';
import { outputsOf } from '../../engine/predict/predictor.ts';
import type { Descended } from '../../training/newton/descend.ts';
import { newtonWork } from '../../training/newton/work.ts';
import { policy } from '../policy.ts';
import { looksLikeNoise } from '../residuals.ts';
import type { Study } from '../study.ts';
import { beats, type Chain, type ChainOutput, isExact } from './chain.ts';

export interface SearchPlan {
  readonly data: Dataset;
  readonly chains: readonly Chain[];
  /** For all chains together. */
  readonly work: number;
  readonly random: Random;
  readonly grow?: boolean;
  readonly descendOnly?: boolean;
  /** One long round, in which no chain goes over to another. */
  readonly apart?: boolean;
  readonly robust?: boolean;
  readonly separates?: boolean;
  /** Whether it is given up when it cannot catch up with the study's best candidate so far. */
  readonly competes?: boolean;
}

export interface Found {
  readonly data: Dataset;
  /** The best first. */
  readonly chains: readonly ChainOutput[];
  readonly best: Descended;
  readonly work: number;
  /** Whether the best network leaves plain noise, on so many rows that no other start would differ much. */
  readonly isFinal: boolean;
}

export async function search(study: Study, plan: SearchPlan): Promise<Found> {
  const { data, robust, separates, descendOnly, random } = plan;
  const { steps: roundSteps, valuesPerWeight } = policy.newton;
  const watched = someRows(data, treeRows(data));
  const edges = study.classifies || descendOnly ? undefined : neighbourTree(watched);
  const problem = { data, robust, separates, loss: study.loss };
  const steps = plan.work / newtonWork(plan.chains[0].best?.network ?? plan.chains[0].network, data);
  // With few steps, one good descent is worth more than several cut short.
  let chains = plan.chains.slice(0, steps < roundSteps ? 1 : steps < 2 * roundSteps ? 2 : undefined);
  const rounds = Math.min(
    Math.ceil(steps / chains.length / roundSteps),
    Math.ceil(policy.search.rounds * Math.sqrt(study.run.effort)),
  );
  /** For each chain. */
  let left = plan.work / chains.length;
  const evenShare = left / (plan.apart ? 1 : rounds);
  const maxStepWork = plan.grow ? left / roundSteps : 0;
  const roundWork = ([{ best, network }]: readonly Chain[]) => {
    const enough = Math.max(
      // A large budget is spent in more rounds, not longer ones, so that a search that has settled is seen to have.
      (policy.budget.table * study.run.effort) / (2 * policy.search.rounds * policy.search.chains),
      roundSteps * newtonWork((best ?? { network }).network, data),
    );
    return Math.min(left, evenShare, plan.apart ? Infinity : enough);
  };
  const scores: number[] = [];
  let spent = 0;

  const leavesNoise = (best: Descended) =>
    edges !== undefined && looksLikeNoise(residualsOf(outputsOf(best, watched), watched), data.outputs, edges);
  /** Under noise a lower score is mostly chance, so a broad search is not worth its work. */
  const meetsNoise = (best: Descended) =>
    study.classifies ? !separates && !study.hidden : best.loss > policy.search.closeFit && leavesNoise(best);

  function isDone(best: Descended, isNoisy: boolean): boolean {
    if (isExact(best) || left <= evenShare / 100) return true;
    if (plan.grow && best.settled && best.loss < policy.newton.closeEnough) return true;
    const idleFor = (count: number) => (scores.at(-count) ?? Infinity) - best.score < policy.newton.stall;
    if (isNoisy) return idleFor(1);
    if (study.classifies) return best.settled && idleFor(2) && errorRate(outputsOf(best, data), data) === 0;
    // A training loss must be well below another's held-out one.
    const toBeat = plan.competes ? (study.account.error ?? Infinity) ** 2 / 2 : Infinity;
    const [behind, pace] = [Math.log(best.loss / toBeat), (scores.at(-1) ?? Infinity) - best.score];
    const isOutOfReach =
      behind > policy.search.outOfReach * Math.log(policy.judge.outclassed) + (pace * left) / evenShare / 2;
    return isOutOfReach || (behind > 0 && idleFor(2)) || (best.settled && idleFor(3) && leavesNoise(best));
  }

  for (;;) {
    const work = roundWork(chains);
    left -= work;
    spent += work * chains.length;
    const inputs = chains.map((chain) => ({
      problem,
      chain,
      seed: random.seed(),
      work,
      maxStepWork,
      descendOnly,
    }));
    study.account.spent += work * chains.length;
    const ranked = (await Promise.all(inputs.map((input) => study.run.advance(input)))).sort(
      (a, b) => a.best.score - b.best.score || a.best.loss - b.best.loss,
    );
    const [{ best, network, history }] = ranked;
    study.run.record(history);
    study.show('Searching', best);
    const isNoisy = meetsNoise(best);
    if (study.run.interruption || isDone(best, isNoisy)) {
      const isFinal = isNoisy && !study.classifies && data.y.length > valuesPerWeight * best.weights.length;
      return { data, chains: ranked, best, work: spent, isFinal };
    }
    scores.push(best.score);
    // The weaker half goes over to the leader. The rest keep the search broad.
    chains = ranked.map((chain, rank) =>
      rank >= ranked.length / 2 && beats(best, chain.best, problem) ? { network, best } : chain,
    );
    if (isNoisy)
      chains = chains.slice(0, Math.max(2, (policy.search.chains * Math.floor(Math.sqrt(study.run.effort))) / 2));
  }
}
