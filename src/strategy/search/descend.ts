/** One local descent, with the weight decay tuned on the way. */
import { quantile } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import type { Loss } from '../../criteria/loss.ts';
import { type LossName, losses } from '../../criteria/losses/index.ts';
import { nrae } from '../../criteria/nrae.ts';
import type { Dataset } from '../../data/dataset.ts';
import { DenseEngine } from '../../engine/dense/engine.ts';
import { NetworkObjective } from '../../engine/dense/objective.ts';
import { dot } from '../../linalg/vector.ts';
import type { Member, Network } from '../../network/network.ts';
import { decayed } from '../../optimize/decayed.ts';
import { minimise } from '../../optimize/driver.ts';
import { levenbergMarquardt } from '../../optimize/levenberg-marquardt.ts';
import { afterSteps } from '../../optimize/stop-rules.ts';
import { decayGroups, type Evidence, weighEvidence } from '../../training/evidence.ts';
import { newtonWork } from '../budget.ts';
import { type Gaps, wildness } from './gaps.ts';
import { canProject, relativeStiffness, rowFactors, solveLastLayer } from './projection.ts';

/** What a search tries to fit. */
export interface Problem {
  readonly data: Dataset;
  readonly loss: LossName;
  /** Discount the rows that fit worst, by a negative tilt. */
  readonly robust?: boolean;
  /** The labels are known to hold little noise, so the decay stays small and the loss alone ranks candidates. */
  readonly separates?: boolean;
  readonly gaps?: Gaps;
}

export interface Start extends Member {
  /** The decay of each group of weights (see `decayGroups`). */
  readonly decay: readonly number[];
}

export interface Candidate extends Start {
  /** The mean loss on the rows that it was trained on. */
  readonly loss: number;
  /** Ranks candidates from their training rows alone. Lower is better, and a difference of 0.01 is about 1% of loss. */
  readonly score: number;
  /** Whether further descent promises little. */
  readonly settled: boolean;
  readonly isWild: boolean;
}

export interface Plan {
  readonly work: number;
  /** Give up once the score falls by less than this over `PATIENCE` updates of the decay. */
  readonly stall: number;
  /** Steps before the first update. The evidence of a network that has learnt nothing says that all is noise. */
  readonly warmUp?: number;
}

/** A mean loss below this, on standardised targets, is rounding. */
export const EXACT = 1e-22;
/** Seven digits: no reason for more weights. */
export const CLOSE_ENOUGH = 1e-14;
const SEPARATING_DECAY = 1e-3;
/** Below 1, so that between two equally wild networks the closer fit still wins. */
const WILD_WEIGHT = 0.85;
const STEPS_PER_UPDATE = 4;
const PATIENCE = 2;
/** A row with this many times the median loss keeps 1/e of its weight in a robust fit. */
const ROBUST_REACH = 12;

/** A larger network must lower the loss by its growth in weights to this power. */
const SIZE_PRICE = 0.4;

/** The logarithm of the loss that would make the data as likely as the evidence does, with no weights to pay for. */
function scoreOf(
  loss: Loss,
  value: number,
  { occam, decay }: Pick<Evidence, 'occam' | 'decay'>,
  data: Dataset,
): number {
  const price = SIZE_PRICE * Math.log(decay.length);
  if (!loss.hasNoiseScale) return Math.log(value + occam / data.rows) + price / 4;
  return Math.log(value + EXACT / 100) + (2 * occam) / data.y.length + price;
}

/** With few rows to an input, a decay for each would pick out chance correlations. */
const groupsFor = (network: Network, { data }: Problem) => decayGroups(network, 4 * data.inputs <= data.rows);

const engineFor = (network: Network, data: Dataset, last?: DenseEngine) =>
  last && JSON.stringify(last.network) === JSON.stringify(network) ? last : new DenseEngine(network, data, last);

/** Descends on one problem, keeping the engine for as long as the network's shape stays the same. */
export class Descender {
  /** The work spent so far. */
  work = 0;
  steps = 0;
  private engine?: DenseEngine;
  private prober?: DenseEngine;

  constructor(
    readonly problem: Problem,
    readonly monitor: Monitor,
  ) {}

  objectiveOf({ network }: Pick<Member, 'network'>, lambda = 0): NetworkObjective {
    this.engine = engineFor(network, this.problem.data, this.engine);
    return new NetworkObjective(this.engine, nrae(losses[this.problem.loss], lambda));
  }

  /** The criterion at these weights: the mean, or a negative tilt scaled by the median loss. */
  criterionAt(member: Member): NetworkObjective {
    const plain = this.objectiveOf(member);
    if (!this.problem.robust) return plain;
    const median = quantile(plain.losses(member.weights), 0.5) + EXACT;
    return this.objectiveOf(member, plain.criterion.loss.hasNoiseScale ? -1 / (ROBUST_REACH * median) : -0.7);
  }

  private wildnessOf({ network, weights }: Member): number {
    const { gaps } = this.problem;
    if (!gaps) return 0;
    this.prober = engineFor(network, gaps.probes, this.prober);
    return wildness(this.prober.outputs(weights), gaps);
  }

  async descend(start: Start, plan: Plan): Promise<Candidate> {
    const { data, robust, separates } = this.problem;
    const { network } = start;
    const groups = groupsFor(network, this.problem);
    const stepWork = newtonWork(network, data);
    const end = this.work + plan.work;
    let objective = this.criterionAt(start);
    let weights = start.weights;
    let decay = decayOf(separates ? { ...start, decay: [SEPARATING_DECAY / data.rows] } : start, this.problem);
    const scores: number[] = [];
    // A fresh network's units are not yet worth solving for exactly: that gives huge weights that cancel.
    const projects = !plan.warmUp && canProject(objective);
    let factors: Float64Array;
    const optimizer = levenbergMarquardt({
      damping: plan.warmUp ? 1e-2 : 1e-6,
      stiffness: (at) => relativeStiffness(network, at, projects),
      refine: projects ? (at) => solveLastLayer(objective.engine, at, decay, factors) : undefined,
    });

    for (let steps = plan.warmUp ?? STEPS_PER_UPDATE; ; steps = STEPS_PER_UPDATE) {
      factors = rowFactors(objective, weights);
      const until = [afterSteps(Math.max(1, Math.min(steps, Math.ceil((end - this.work) / stepWork))))];
      const descent = { objective: decayed(objective, decay), optimizer, start: weights, until, monitor: this.monitor };
      const outcome = await minimise(descent);
      weights = outcome.weights;
      this.steps += outcome.steps;
      this.work += (outcome.steps + Number(outcome.stop.code === 'converged')) * stepWork;
      if (robust) objective = this.criterionAt({ network, weights });

      const loss = objective.value(weights);
      const weigh = () => (separates ? { decay, occam: 0 } : weighEvidence(objective, weights, decay, groups));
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
      const settled = loss < EXACT || !evidence || (scores.at(-PATIENCE) ?? Infinity) - score < plan.stall;
      scores.push(score);
      if (settled || this.work >= end) {
        const byGroup: number[] = [];
        for (const [i, group] of groups.entries()) byGroup[group] = decay[i];
        const wild = this.wildnessOf({ network, weights });
        return {
          network,
          weights,
          decay: byGroup,
          loss,
          score: score + WILD_WEIGHT * Math.log1p(wild / (loss + EXACT)),
          settled,
          isWild: wild > loss,
        };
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
