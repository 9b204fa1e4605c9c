import type { Monitor } from '../core/monitor.ts';
import type { Stop } from '../core/stop.ts';
import { figure } from '../core/words.ts';
import type { StopRule } from './stop-rules.ts';

export interface Point {
  readonly weights: Float64Array;
  readonly value: number;
}

/** An optimiser may remember earlier steps, so each run of descents takes a new one. */
export interface Optimizer<Target> {
  /** All that it remembers, as plain data, for checkpoints. */
  readonly memory?: object;
  /** The next point, or nothing if there is no way down. */
  step(objective: Target, from: Point): Point | undefined | Promise<Point | undefined>;
}

/** Where a descent stands. `values` has the value at the start and after each step. */
export interface DescentState {
  readonly point: Point;
  readonly best: Point;
  readonly values: number[];
}

export interface Descent<Target> {
  readonly objective: Target;
  readonly optimizer: Optimizer<Target>;
  readonly start: Float64Array;
  readonly until: readonly StopRule[];
  readonly monitor: Monitor;
  /** An earlier descent to go on with, in place of `start`. */
  readonly resumed?: DescentState;
  readonly onStep?: (point: Point, steps: number, state: DescentState) => unknown;
}

/** The last point with a finite value. It is also the best, unless the optimiser takes fixed steps. */
export interface Outcome extends Point {
  readonly best: Point;
  readonly steps: number;
  readonly stop: Stop;
}

/** The one training loop. */
export async function minimise<Target extends { value(weights: Float64Array): number | Promise<number> }>(
  descent: Descent<Target>,
): Promise<Outcome> {
  const { objective, optimizer, start, until, monitor, resumed, onStep } = descent;
  let point: Point = resumed?.point ?? { weights: start, value: await objective.value(start) };
  let best = resumed?.best ?? point;
  const values = resumed?.values ?? [point.value];
  const ended = (stop: Stop): Outcome => ({ ...point, best, steps: values.length - 1, stop });

  for (;;) {
    await monitor.yieldIfDue();
    const stop = monitor.interruption ?? until.map((rule) => rule(values, point)).find(Boolean);
    if (stop) return ended(stop);

    const next = await optimizer.step(objective, point);
    if (!next)
      return ended({ code: 'converged', message: `no step lowers the criterion from ${figure(point.value)}.` });
    if (!Number.isFinite(next.value))
      return ended({ code: 'diverged', message: 'the criterion overflowed; these are the last good weights.' });

    point = next;
    if (point.value < best.value) best = point;
    values.push(point.value);
    if (onStep) await onStep(point, values.length - 1, { point, best, values });
  }
}
