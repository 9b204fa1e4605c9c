/** Pruning by the Wald statistic under the whole curvature, with the Newton fit to retrain. */

import { policy } from '../auto/policy.ts';
import { argMin, nonZero, pick, smallest } from '../core/arrays.ts';
import { mean } from '../criteria/mean.ts';
import { type Dataset, totalWeight } from '../data/dataset.ts';
import { DenseEngine } from '../engine/f64/engine.ts';
import { NetworkObjective } from '../engine/f64/objective.ts';
import { Cholesky } from '../linalg/cholesky.ts';
import { dot, scaled } from '../linalg/vector.ts';
import { weightCount } from '../network/network.ts';
import { decayed } from '../optimize/decayed.ts';
import { levenbergMarquardt } from '../optimize/levenberg-marquardt.ts';
import { restricted } from '../optimize/restricted.ts';
import { Descender, type Start } from '../training/newton/descend.ts';
import { decayGroups, weighEvidence } from '../training/newton/evidence.ts';
import { newtonWork } from '../training/newton/work.ts';
import { clearDeadUnits } from './dead-units.ts';
import type { Cut, GradualSchedule, Pruner, PrunerSetup } from './pruner.ts';
import { Surgeon } from './surgeon.ts';

const STEPS_PER_POINT = 16;
const EVIDENCE_UPDATES = 2;
/** The linearisation is renewed once the loss is this far above what it predicted, in units of log-likelihood. */
const MISPREDICTION = 5;

export class WaldPruner implements Pruner {
  readonly gradual: GradualSchedule;
  private readonly objectives = new Map<Dataset, NetworkObjective>();
  private readonly descender: Descender;
  /** For weights whose removal was tried and undone, the z that it showed. */
  private readonly provenZ: Float64Array;

  constructor(private readonly setup: PrunerSetup) {
    // A larger zc cuts all that a smaller one did, so refusals seldom end.
    this.gradual = { patience: 4, mistake: setup.loss.hasNoiseScale ? 0 : 1 };
    this.descender = new Descender(setup, setup.monitor);
    this.provenZ = new Float64Array(weightCount(setup.network));
  }

  private get objective(): NetworkObjective {
    return this.descender.objectiveOf(this.setup);
  }

  private objectiveOn(data: Dataset): NetworkObjective {
    const { network, loss } = this.setup;
    const objective = this.objectives.get(data) ?? new NetworkObjective(new DenseEngine(network, data), mean(loss));
    this.objectives.set(data, objective);
    return objective;
  }

  /** The decay that the evidence suggests, and the `unit` that turns the objective into a log-likelihood. */
  private weigh(weights: Float64Array): { decay: Float64Array; unit: number } {
    const { network, data, loss } = this.setup;
    const unitOf = (noise: number) => (loss.hasNoiseScale ? 2 * Math.max(noise, 1e-30) : 1) / totalWeight(data);
    const [groups, live] = [decayGroups(network, false), nonZero(weights)];
    let unit = unitOf(this.objective.value(weights) / data.outputs);
    const first = (unit * live.length) / (dot(weights, weights) || 1);
    let decay: Float64Array = weights.map(() => first);
    for (let update = 0; update < EVIDENCE_UPDATES; update++) {
      const evidence = weighEvidence(this.objective, weights, decay, groups, live);
      if (evidence) [decay, unit] = [evidence.decay, unitOf(evidence.noise)];
    }
    return { decay, unit };
  }

  async retrain(
    weights: Float64Array,
    _thorough?: boolean,
    onPoint?: (weights: Float64Array) => void,
  ): Promise<Float64Array> {
    const { network, data, epochs = policy.newton.steps } = this.setup;
    // A group that is pruned or idle has a huge decay, which would wipe out the others before the evidence is weighed.
    let point: Start = { network, weights, decay: [smallest(this.weigh(weights).decay)] };
    for (let left = epochs; left > 0; left -= STEPS_PER_POINT) {
      const work = Math.min(left, STEPS_PER_POINT) * newtonWork(network, data);
      const next = await this.descender.descend(point, { work, stall: policy.newton.stall / 30, keepsZeros: true });
      point = next;
      onPoint?.(next.weights);
      if (next.settled) break;
    }
    return point.weights;
  }

  async cut(weights: Float64Array, limits: Cut): Promise<Float64Array> {
    const { network, monitor } = this.setup;
    while (!monitor.interruption && nonZero(weights).length > limits.keep) {
      const { decay, unit } = this.weigh(weights);
      const before = decayed(this.objective, decay).value(weights);
      const removal = this.removeWhileLinear(weights, decay, unit, limits);
      if (removal.removed.length === 0) break;
      const cleared = clearDeadUnits({ network, weights: removal.weights });
      const after = await this.descender.settle(
        decayed(this.objective, decay),
        cleared,
        STEPS_PER_POINT / 2,
        levenbergMarquardt(),
        nonZero(cleared),
      );
      const rise = (after.value - before) / unit;
      // Saturated units hide their curvature, so a vital weight can have a small z. The likelihood ratio then shows it.
      if (rise <= removal.rise + MISPREDICTION) weights = after.weights;
      else for (const index of removal.removed) this.provenZ[index] = Math.sqrt(2 * rise) || Infinity;
    }
    return weights;
  }

  /** Removes weights for as long as one linearisation holds, and predicts the `rise` in negative log-likelihood. */
  private removeWhileLinear(weights: Float64Array, decay: Float64Array, unit: number, { critical, keep }: Cut) {
    const live = nonZero(weights);
    const objective = restricted(decayed(this.objective, decay), live, weights.length);
    const curvature = objective.curvature(pick(weights, live));
    const inverse = Cholesky.of(curvature.whole(), scaled(curvature.diagonal, 1e-13))?.inverse();
    let trusted = { weights, removed: [] as number[], rise: 0 };
    if (!inverse) return trusted;
    const surgeon = new Surgeon(pick(weights, live), { ...inverse, data: scaled(inverse.data, unit) });
    const before = objective.value(surgeon.weights);
    for (let { removed, rise } = trusted; removed.length < live.length - keep; ) {
      const statistics = surgeon.statistics().map((z, i) => Math.max(z, this.provenZ[live[i]]));
      const weakest = argMin(statistics);
      if (!(statistics[weakest] < critical)) break;
      surgeon.remove(weakest);
      [removed, rise] = [[...removed, live[weakest]], rise + statistics[weakest] ** 2 / 2];
      const holds = (objective.value(surgeon.weights) - before) / unit <= rise + MISPREDICTION;
      if (holds || removed.length === 1) trusted = { weights: objective.expand(surgeon.weights), removed, rise };
      if (!holds) break;
    }
    return trusted;
  }

  async errors(weights: Float64Array, data: Dataset): Promise<Float64Array> {
    const losses = this.objectiveOn(data).losses(weights);
    // A few confident mistakes would decide a mean log-likelihood. The chance of the wrong class is bounded.
    return this.setup.loss.hasNoiseScale ? losses : losses.map((loss) => -Math.expm1(-loss));
  }
}
