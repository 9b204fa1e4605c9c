import { describe, expect, test } from 'vitest';
import { Monitor } from '../../src/core/monitor.ts';
import { minimise } from '../../src/optimize/driver.ts';
import { firstOrder } from '../../src/optimize/first-order.ts';
import { levenbergMarquardt } from '../../src/optimize/levenberg-marquardt.ts';
import { optimizers } from '../../src/optimize/optimizers.ts';
import { afterSteps } from '../../src/optimize/stop-rules.ts';
import { knownProblems, leastSquares } from '../support/least-squares.ts';
import { gap } from '../support/reference.ts';

const descend = ({ residuals, start }, options = {}, monitor = new Monitor()) =>
  minimise({
    objective: leastSquares(residuals),
    optimizer: levenbergMarquardt(options),
    start: Float64Array.from(start),
    until: [afterSteps(2000)],
    monitor,
  });

/** Steps of a fixed rate need one that suits these problems, and many more of them. */
const FIXED = {
  gd: { rate: 1e-3, momentum: 0.97 },
  sgd: { rate: 1e-3, momentum: 0.97 },
  adam: { rate: (step) => 0.1 * (1 - step / 6000) },
  'fixed-newton': { rate: 0.1, damping: 0.1 },
};

describe.each(Object.entries(knownProblems))('on %s', (_, { residuals, start, minimum }) => {
  async function missOf(optimizer, steps) {
    const descent = { objective: leastSquares(residuals), start: Float64Array.from(start), monitor: new Monitor() };
    return gap((await minimise({ ...descent, optimizer, until: [afterSteps(steps)] })).weights, minimum, 1);
  }

  test.each(Object.entries(optimizers))('%s finds the minimum', async (name, kind) => {
    const constants = FIXED[name] ?? {};
    const optimizer = 'rule' in kind ? firstOrder(kind.rule(constants), constants.rate) : kind.create(constants);
    // Powell's minimum is quartic, so fixed steps near it only slowly.
    const [steps, within] = name in FIXED ? [6000, 0.05] : [500, 1e-4];
    expect(await missOf(optimizer, steps)).toBeLessThan(within);
  });

  test('so does lm without geodesic acceleration', async () =>
    expect(await missOf(levenbergMarquardt({ geodesic: false }), 500)).toBeLessThan(1e-4));
});

test('geodesic acceleration shortens the way along a narrow valley', async () => {
  const valley = { residuals: ([x, y]) => [1000 * (y - x * x), 1 - x], start: [-1.2, 1] };
  const [bent, straight] = [await descend(valley), await descend(valley, { geodesic: false })];
  expect(bent.steps).toBeLessThan(straight.steps / 2);
});

test('a cancelled descent says so, and keeps its weights', async () => {
  const { stop, weights } = await descend(knownProblems.rosenbrock, {}, new Monitor({ signal: AbortSignal.abort() }));
  expect([stop.code, ...weights]).toEqual(['cancelled', -1.2, 1]);
});
