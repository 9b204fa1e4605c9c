/** The minimax fit, by raising the tilt of Gui's criterion from the least-squares optimum. */

import { argMin, largest, nonZero, pick } from '../../core/arrays.ts';
import { nrae } from '../../criteria/nrae.ts';
import type { Dataset } from '../../data/dataset.ts';
import { DenseEngine } from '../../engine/f64/engine.ts';
import { NetworkObjective } from '../../engine/f64/objective.ts';
import { decayed } from '../../optimize/decayed.ts';
import { minimise } from '../../optimize/driver.ts';
import { lbfgs } from '../../optimize/lbfgs.ts';
import { levenbergMarquardt } from '../../optimize/levenberg-marquardt.ts';
import { restricted } from '../../optimize/restricted.ts';
import { afterSteps, stalled } from '../../optimize/stop-rules.ts';
import type { Task } from '../../runtime/task.ts';
import { decayOf, EXACT, lossOf, type Problem, type Start } from '../../training/newton/descend.ts';
import { relativeStiffness } from '../../training/newton/projection.ts';
import { gradientWork, newtonWork } from '../../training/newton/work.ts';
import type { TracePoint } from '../../training/trainer.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';

/** Rows whose share is below e to this power are skipped. */
const NEGLIGIBLE = -14;

interface Convexified extends Start {
  /** The largest loss of a row. */
  readonly worst: number;
  readonly history: readonly TracePoint[];
}

export const convexifyTask: Task<{ problem: Problem; start: Start; work: number }, Convexified> = {
  name: 'convexify',
  async run({ problem: { data, loss }, start, work }, monitor) {
    const { network } = start;
    const engine = new DenseEngine(network, data);
    const tilted = (lambda: number) => new NetworkObjective(engine, nrae(lossOf({ data, loss }), lambda, NEGLIGIBLE));
    const plain = tilted(0);
    // Pruned weights stay zero.
    const free = nonZero(start.weights);
    const affordable = (stepWork: number) => Math.floor(work / policy.worst.tilts.length / stepWork);
    const usesNewton = affordable(newtonWork(network, data)) >= policy.worst.steps.fewest;
    const steps = usesNewton
      ? Math.min(policy.worst.steps.most, affordable(newtonWork(network, data)))
      : Math.max(policy.worst.steps.fewest, Math.min(500, affordable(gradientWork(network, data))));
    const history: TracePoint[] = [];
    let [weights, done] = [start.weights, 0];
    let best = { weights, worst: largest(plain.losses(weights)) };

    for (const tilt of policy.worst.tilts) {
      if (best.worst < EXACT || monitor.interruption) break;
      const lambda = tilt / largest(plain.losses(weights));
      const objective = restricted(decayed(tilted(lambda), decayOf(start, { data, loss })), free, engine.size);
      const stiffness = (at: Float64Array) => pick(relativeStiffness(network, objective.expand(at), false), free);
      const optimizer = usesNewton ? levenbergMarquardt({ damping: 1e-9, stiffness }) : lbfgs();
      const until = [afterSteps(steps), stalled(1e-3, usesNewton ? 6 : 30)];
      const outcome = await minimise({ objective, optimizer, start: pick(weights, free), until, monitor });
      weights = objective.expand(outcome.weights);
      done += outcome.steps;
      history.push({ step: done, loss: plain.value(weights), lambda });
      const worst = largest(plain.losses(weights));
      if (worst < best.worst) best = { weights, worst };
    }
    return { network, decay: start.decay, ...best, history };
  },
};

/** The best minimax fit from any of these starts. */
export async function convexified(study: Study, data: Dataset, starts: readonly Start[]): Promise<Start> {
  const work = study.work / policy.worst.parts;
  const inputs = starts.map((start) => ({ problem: { data, loss: study.loss }, start, work }));
  const results = await study.run.inTurn(() => study.run.context.pool.map(convexifyTask, inputs));
  const best = results[argMin(results.map(({ worst }) => worst))];
  study.run.record(best.history);
  study.show('Lowering the worst error', best);
  return best;
}
