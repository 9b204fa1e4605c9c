/** Mini-batch training through the one driver, for which a step is a stretch of many batches. */
import { indices } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import { Random } from '../../core/random.ts';
import type { Stop } from '../../core/stop.ts';
import { counted, figure } from '../../core/words.ts';
import { type Dataset, rowShares, subset } from '../../data/dataset.ts';
import type { BatchEngine, BatchSetup, OptimizerState } from '../../engine/batch.ts';
import { wasmEngine } from '../../engine/f32/engine.ts';
import { dot } from '../../linalg/vector.ts';
import { fanInWeights } from '../../network/initialise.ts';
import { multiplyAdds, weightCount } from '../../network/network.ts';
import { minimise, type Point } from '../../optimize/driver.ts';
import type { Pool } from '../../runtime/pool.ts';
import type { TracePoint } from '../trainer.ts';
import { seedOfPart, shuffledOrder } from './order.ts';
import type { Schedule } from './schedules.ts';

export interface BatchPlan {
  /** It need not be whole. */
  readonly epochs: number;
  readonly rate: Schedule;
  /** The tilt within each batch. */
  readonly lambda?: Schedule;
  readonly seed: number;
  readonly monitor: Monitor;
  /** The rows to learn from: all, unless given. */
  readonly rows?: Int32Array;
  /** Random weights, unless given. */
  readonly start?: Float64Array;
  /** Rows whose mean loss is noted about 25 times in the run. */
  readonly watch?: Dataset;
  /** With a pool, the run is checkpointed. */
  readonly pool?: Pool;
  readonly onStretch?: (done: number, point: Point) => void;
}

export interface BatchOutcome extends Point {
  readonly stop: Stop;
  readonly trace: TracePoint[];
  readonly watched: { readonly done: number; readonly loss: number }[];
  /** Below 1 if the run diverged, and went back to go on at so much of the planned rate. */
  readonly rateScale: number;
}

/** Multiply-adds between two looks at the clock and at signals. */
const STRETCH_WORK = 4e9;
const FEWEST_STRETCHES = 25;
const MOST_SETBACKS = 6;
const SETBACK_FACTOR = 0.25;
/** A loss this many times the first one, or 1 if that is more, counts as diverged. */
const EXPLOSION = 1e3;
const PROBE_ROWS = 64;

interface Progress extends Point {
  readonly stretch: number;
  readonly setbacks: number;
  readonly limit: number;
  readonly trace: TracePoint[];
  readonly watched: BatchOutcome['watched'];
  readonly state?: OptimizerState;
}

/** Trains on an engine that the caller keeps, with its mask and the rule's state. It ends with the weights returned. */
export async function trainOn(engine: BatchEngine, plan: BatchPlan): Promise<BatchOutcome> {
  const { network, data, batch } = engine.setup;
  const { epochs, seed, monitor } = plan;
  const rows = (plan.rows ?? indices(data.rows)).filter((row) => data.weights?.[row] !== 0);
  const order = shuffledOrder(rows, seed);
  const steps = Math.ceil((epochs * rows.length) / batch);
  const stepWork = batch * (multiplyAdds(network) + 1000) + 6 * weightCount(network);
  const stretchSteps = Math.ceil(Math.min(((engine.pace ?? 1) * STRETCH_WORK) / stepWork, steps / FEWEST_STRETCHES));

  // A stretch's own mean loss does not show what its last steps did.
  const probe = subset(data, order(0, PROBE_ROWS));
  const meanLoss = async (rows: Dataset) => dot((await engine.score(rows)).losses, rowShares(rows));
  const loop = plan.pool?.loop<Progress>('mini-batches');
  const weights = loop?.restored?.weights ?? plan.start ?? fanInWeights(network, new Random(seed));
  await engine.setWeights(weights);
  if (loop?.restored) await engine.restoreState(loop.restored.state);
  const value = loop?.restored?.value ?? (await meanLoss(probe));
  const fresh: Progress = {
    weights,
    value,
    stretch: 0,
    setbacks: 0,
    limit: EXPLOSION * Math.max(value, 1),
    trace: [],
    watched: [],
  };
  let { stretch, setbacks, limit, trace, watched } = loop?.restored ?? fresh;

  async function step(_: unknown, from: Point): Promise<Point> {
    const first = stretch * stretchSteps;
    const count = Math.min(stretchSteps, steps - first);
    for (; setbacks <= MOST_SETBACKS; setbacks++) {
      const loss = await engine.train({
        rows: order(first * batch, count * batch),
        rate: (done) => plan.rate((first + done * count) / steps) * SETBACK_FACTOR ** setbacks,
        lambda: plan.lambda?.(first / steps),
        seed: seedOfPart(seed, stretch),
      });
      const weights = await engine.readWeights();
      if (loss < limit && (await meanLoss(probe)) < limit && Number.isFinite(dot(weights, weights))) {
        const point = { weights, value: loss };
        trace.push({ step: first + count, loss });
        const done = (first + count) / steps;
        if (plan.watch && done * FEWEST_STRETCHES >= watched.length + 1)
          watched.push({ done, loss: await meanLoss(plan.watch) });
        stretch++;
        if (loop?.due) {
          const state = await engine.saveState();
          loop.save(() => ({ ...point, stretch, setbacks, limit, trace, watched, state }));
        }
        plan.onStretch?.(done, point);
        return point;
      }
      await engine.setWeights(from.weights);
      await engine.restoreState();
    }
    return { weights: from.weights, value: Number.NaN };
  }

  const planned = Number.isInteger(epochs) ? counted(epochs, 'epoch') : `${figure(epochs)} epochs`;
  const spent = (): Stop | undefined =>
    stretch * stretchSteps >= steps ? { code: 'budget', message: `the budget of ${planned} is spent.` } : undefined;
  const outcome = await minimise({
    objective: { value: () => value },
    optimizer: { step },
    start: weights,
    until: [spent],
    monitor,
  });
  return {
    weights: outcome.weights,
    value: outcome.value,
    stop: outcome.stop,
    trace,
    watched,
    rateScale: SETBACK_FACTOR ** setbacks,
  };
}

/** Trains one network on this thread. A batch larger than the data is cut to it. */
export async function trainInBatches(training: BatchSetup & BatchPlan): Promise<BatchOutcome> {
  const { network, data, loss, rule } = training;
  const batch = Math.min(training.batch, training.rows?.length ?? data.rows);
  const engine = await wasmEngine({ network, data, loss, rule, batch });
  return trainOn(engine, training).finally(() => engine.close());
}
