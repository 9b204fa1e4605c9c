/** The one Newton fit: a local descent, with the weight decay tuned by the evidence on the way. */

import { policy } from '../../auto/policy.ts';
import { nonZero, pick, quantile } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import type { Random } from '../../core/random.ts';
import type { Loss } from '../../criteria/loss.ts';
import { type LossName, losses } from '../../criteria/losses/index.ts';
import { nrae } from '../../criteria/nrae.ts';
import type { Dataset } from '../../data/dataset.ts';
import { DenseEngine } from '../../engine/f64/engine.ts';
import { NetworkObjective } from '../../engine/f64/objective.ts';
import { dot } from '../../linalg/vector.ts';
import { spreadWeights } from '../../network/initialise.ts';
import { type Member, type Network, weightCount } from '../../network/network.ts';
import { decayed } from '../../optimize/decayed.ts';
import { minimise, type Optimizer, type Outcome } from '../../optimize/driver.ts';
import { levenbergMarquardt } from '../../optimize/levenberg-marquardt.ts';
import type { CurvedObjective } from '../../optimize/objective.ts';
import { restricted } from '../../optimize/restricted.ts';
import { afterSteps } from '../../optimize/stop-rules.ts';
import { decayGroups, type Evidence, weighEvidence } from './evidence.ts';
import { canProject, relativeStiffness, rowFactors, solveLastLayer } from './projection.ts';
import { newtonWork } from './work.ts';

/** What a search tries to fit. */
export interface Problem {
  readonly data: Dataset;
  /** By name where the problem goes to another thread. */
  readonly loss: LossName | Loss;
  /** Discount the rows that fit worst, by a negative tilt. */
  readonly robust?: boolean;
  /** The labels are known to hold little noise, so the decay stays small and the loss alone ranks networks. */
  readonly separates?: boolean;
}

export interface Start extends Member {
  /** The decay of each group of weights (see `decayGroups`). */
  readonly decay: readonly number[];
}

export interface Descended extends Start {
  /** The mean loss on the rows that it was trained on. */
  readonly loss: number;
  /** Ranks networks from their training rows alone. Lower is better, and a difference of 0.01 is about 1% of loss. */
  readonly score: number;
  /** Whether further descent promises little. */
  readonly settled: boolean;
}

export interface Plan {
  readonly work: number;
  /** Give up once the score falls by less than this over two updates of the decay. */
  readonly stall: number;
  /** Whether weights of 0 stay 0. */
  readonly keepsZeros?: boolean;
  /** Steps before the first update. The evidence of a network that has learnt nothing says that all is noise. */
  readonly warmUp?: number;
}

/** A mean loss below this, on standardised targets, is rounding. */
export const EXACT = 1e-22;

/** The logarithm of the loss that would make the data as likely as the evidence does, with no weights to pay for. */
function scoreOf(
  loss: Loss,
  value: number,
  { occam, decay }: Pick<Evidence, 'occam' | 'decay'>,
  data: Dataset,
): number {
  const price = policy.newton.sizePrice * Math.log(decay.length);
  if (!loss.hasNoiseScale) return Math.log(value + occam / data.rows) + price / policy.newton.classPriceDivisor;
  return Math.log(value + EXACT / 100) + (2 * occam) / data.y.length + price;
}

export const lossOf = ({ loss }: Problem): Loss => (typeof loss === 'string' ? losses[loss] : loss);

/** With few rows to an input, a decay for each would pick out chance correlations. */
const groupsFor = (network: Network, { data }: Problem) =>
  decayGroups(network, policy.screen.rowsPerInput * data.inputs <= data.rows);

const engineFor = (network: Network, data: Dataset, last?: DenseEngine) =>
  last && JSON.stringify(last.network) === JSON.stringify(network) ? last : new DenseEngine(network, data, last);

/** Descends on one problem, keeping the engine for as long as the network's shape stays the same. */
export class Descender {
  /** The work spent so far. */
  work = 0;
  steps = 0;
  private engine?: DenseEngine;

  constructor(
    readonly problem: Problem,
    readonly monitor: Monitor,
  ) {}

  objectiveOf({ network }: Pick<Member, 'network'>, lambda = 0): NetworkObjective {
    this.engine = engineFor(network, this.problem.data, this.engine);
    return new NetworkObjective(this.engine, nrae(lossOf(this.problem), lambda));
  }

  /** The criterion at these weights: the mean, or a negative tilt scaled by the median loss. */
  criterionAt(member: Member): NetworkObjective {
    const plain = this.objectiveOf(member);
    if (!this.problem.robust) return plain;
    const median = quantile(plain.losses(member.weights), 0.5) + EXACT;
    return this.objectiveOf(
      member,
      plain.criterion.loss.hasNoiseScale ? -1 / (policy.robust.reach * median) : policy.robust.classTilt,
    );
  }

  /** Steps at one decay, which move only the `free` weights if those are given. */
  async settle(
    objective: CurvedObjective,
    weights: Float64Array,
    steps: number,
    optimizer: Optimizer<CurvedObjective>,
    free?: Int32Array,
  ): Promise<Outcome> {
    const part = free && restricted(objective, free, weights.length);
    const start = free ? pick(weights, free) : weights;
    const outcome = await minimise({
      objective: part ?? objective,
      start,
      optimizer,
      until: [afterSteps(steps)],
      monitor: this.monitor,
    });
    this.steps += outcome.steps;
    return { ...outcome, weights: part?.expand(outcome.weights) ?? outcome.weights };
  }

  async descend(start: Start, plan: Plan): Promise<Descended> {
    const { data, robust, separates } = this.problem;
    const { network } = start;
    const groups = groupsFor(network, this.problem);
    const stepWork = newtonWork(network, data);
    const end = this.work + plan.work;
    let objective = this.criterionAt(start);
    let weights = start.weights;
    let decay = decayOf(
      separates ? { ...start, decay: [policy.newton.separatingDecay / data.rows] } : start,
      this.problem,
    );
    const scores: number[] = [];
    const free = plan.keepsZeros && weights.includes(0) ? nonZero(weights) : undefined;
    // A fresh network's units are not yet worth solving for exactly: that gives huge weights that cancel.
    const projects = !plan.warmUp && !free && canProject(objective);
    let factors: Float64Array;
    const optimizer = levenbergMarquardt({
      damping: plan.warmUp ? 1e-2 : 1e-6,
      stiffness: (at) =>
        free ? pick(relativeStiffness(network, weights, false), free) : relativeStiffness(network, at, projects),
      refine: projects ? (at) => solveLastLayer(objective.engine, at, decay, factors) : undefined,
    });

    // One step solves a linear least-squares problem.
    const stepsPerUpdate = projects && network.layers.length === 1 ? 1 : policy.newton.stepsPerUpdate;
    for (let steps = plan.warmUp ?? stepsPerUpdate; ; steps = stepsPerUpdate) {
      factors = rowFactors(objective, weights);
      const allowed = Math.max(1, Math.min(steps, Math.ceil((end - this.work) / stepWork)));
      const outcome = await this.settle(decayed(objective, decay), weights, allowed, optimizer, free);
      weights = outcome.weights;
      this.work += (outcome.steps + Number(outcome.stop.code === 'converged')) * stepWork;
      if (robust) objective = this.criterionAt({ network, weights });

      const loss = objective.value(weights);
      const weigh = () => (separates ? { decay, occam: 0 } : weighEvidence(objective, weights, decay, groups, free));
      const evidence = this.monitor.interruption ? undefined : weigh();
      const penalty =
        dot(
          decay,
          weights.map((weight) => weight * weight),
        ) / 2;
      const score = evidence
        ? scoreOf(objective.criterion.loss, loss + penalty, evidence, data)
        : (scores.at(-1) ?? Infinity);
      decay = evidence?.decay ?? decay;
      const settled = loss < EXACT || !evidence || (scores.at(-2) ?? Infinity) - score < plan.stall;
      scores.push(score);
      if (settled || this.work >= end) {
        const byGroup: number[] = [];
        for (const [i, group] of groups.entries()) byGroup[group] = decay[i];
        return { network, weights, decay: byGroup, loss, score, settled };
      }
    }
  }
}

/** Each weight's decay. One number stands for all groups. */
export function decayOf({ network, decay }: Start, problem: Problem): Float64Array {
  return Float64Array.from(groupsFor(network, problem), (group) =>
    decay.length > 1 ? (decay[group] ?? decay[0]) : decay[0],
  );
}

export function freshStart(network: Network, random: Random, rows: number): Start {
  return {
    network,
    weights: spreadWeights(
      network,
      random,
      random.logUniform(
        policy.newton.leastSpread,
        1 + Math.min(1, rows / weightCount(network) / policy.newton.rowsForSpread),
      ),
    ),
    decay: [
      (random.logUniform(0.1, 1) * Math.min(policy.newton.mostFirstDecay, (weightCount(network) / rows) ** 2)) / rows,
    ],
  };
}

/** Given weights may fit closely already, which a larger decay would undo. A linear fit can start from none. */
export const givenStart = (
  network: Network,
  weights: Float64Array = new Float64Array(weightCount(network)),
): Start => ({
  network,
  weights,
  decay: [weights.some(Boolean) ? 1e-14 : 1e-6],
});
