import { describe, expect, it } from 'vitest';
import { Monitor } from '../../src/core/monitor.ts';
import { Random } from '../../src/core/random.ts';
import { losses } from '../../src/criteria/losses/index.ts';
import { datasetOf } from '../../src/data/dataset.ts';
import { denseNetwork } from '../../src/network/network.ts';
import { adamRule } from '../../src/optimize/updates/adam.ts';
import { momentumRule } from '../../src/optimize/updates/momentum.ts';
import { shuffledOrder } from '../../src/training/minibatch/order.ts';
import { triangle } from '../../src/training/minibatch/schedules.ts';
import { trainInBatches } from '../../src/training/minibatch/train.ts';
import { allOutputs, gap } from '../support/reference.ts';

const random = new Random(0);
const x = Array.from({ length: 300 }, () => [random.uniform(-2, 2), random.uniform(-2, 2)]);
const data = datasetOf(
  x,
  x.map(([a, b]) => [Math.sin(a) * b]),
);
const network = denseNetwork([2, 24, 24, 1], 'silu');
const train = (changes) =>
  trainInBatches({
    network,
    data,
    loss: losses.squared,
    rule: adamRule(),
    batch: 32,
    epochs: 150,
    rate: triangle(0.02),
    seed: 1,
    monitor: new Monitor(),
    ...changes,
  });

describe('mini-batch training', () => {
  it('fits a smooth function, the same way for one seed and another way for another', async () => {
    const { weights, stop, trace } = await train({});
    expect(gap(allOutputs(network, weights, data), data.y)).toBeLessThan(0.1);
    expect([stop.code, trace.at(-1).step]).toEqual(['budget', Math.ceil((150 * 300) / 32)]);
    expect((await train({})).weights).toEqual(weights);
    expect((await train({ seed: 2 })).weights).not.toEqual(weights);
  });

  it('goes back and lowers a rate that diverges', async () => {
    const { weights, stop, rateScale } = await train({ rule: momentumRule(0.9), rate: triangle(2) });
    expect(stop.code).toBe('budget');
    expect(rateScale).toBeLessThan(1);
    expect(gap(allOutputs(network, weights, data), data.y)).toBeLessThan(0.2);
  });

  it('stops with the last good weights if no rate will do', async () => {
    let good: Float64Array;
    const onStretch = (_, point) => {
      good = point.weights;
    };
    const { weights, stop } = await train({ rate: (done) => (done < 0.5 ? 0.01 : 1e30), onStretch });
    expect(stop.code).toBe('diverged');
    expect(weights).toBe(good);
    expect(gap(allOutputs(network, weights, data), data.y)).toBeLessThan(0.3);
  });

  it('takes every row once in each epoch, from wherever it is asked', () => {
    const rows = Int32Array.of(2, 3, 5, 7, 11, 13, 17);
    const whole = shuffledOrder(rows, 3)(0, 21);
    for (const first of [0, 7, 14]) expect(whole.slice(first, first + 7).sort()).toEqual(rows);
    expect(whole.slice(0, 7)).not.toEqual(whole.slice(7, 14));
    expect(shuffledOrder(rows, 3)(9, 10)).toEqual(whole.slice(9, 19));
  });
});
