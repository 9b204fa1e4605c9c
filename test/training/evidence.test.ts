import { expect, test } from 'vitest';
import { indices } from '../../src/core/arrays.ts';
import { Monitor } from '../../src/core/monitor.ts';
import { Random } from '../../src/core/random.ts';
import { profileNames } from '../../src/network/profiles.ts';
import { Posterior } from '../../src/training/kernel/evidence.ts';
import { priorsOf, settingsAt, tuningOf } from '../../src/training/kernel/problem.ts';
import { solveKernel } from '../../src/training/kernel/solve.ts';
import { gap } from '../support/reference.ts';

const random = new Random(8);
const column = (make) => new Float64Array(23).map((_, row) => make(row));
const warp = { logShift: -1, leastLogShift: -3, isNatural: true };
const [a, b, kind] = [() => random.uniform(), () => random.normal(), (row) => row % 3].map(column);
const problemOf = (profile) => ({
  profile,
  inputs: [{ values: a, warp }, { values: b }, { values: kind, isCategory: true }],
  targets: [{ values: column((row) => (1 + a[row] * Math.sin(b[row] + kind[row])) / 2), warp }],
  noises: [column(() => 1), column((row) => 1 + (row % 2))],
});

test.each(profileNames)('the slopes of the evidence for %s units match its differences', (profile) => {
  const problem = problemOf(profile);
  const priors = priorsOf(problem);
  const free = indices(priors.length).filter((at) => priors[at].deviation > 0);
  const settings = settingsAt(problem, { logLength: -0.3, logNoise: -3, power: 0.4 });
  const { gradient } = new Posterior(problem, settings).slopes(free);
  const differences = Float64Array.from(free, (at) => {
    const [low, high] = [-1e-5, 1e-5].map(
      (step) => new Posterior(problem, settings.with(at, settings[at] + step)).value,
    );
    return (high - low) / 2e-5;
  });
  expect(gap(gradient, differences)).toBeLessThan(1e-5);
});

test('a subset of the centres gives the exact fit, where the other rows only repeat them', async () => {
  const twice = (values) => Float64Array.of(...values, ...values);
  const once = {
    profile: 'matern',
    inputs: [{ values: b }, { values: a }],
    targets: [{ values: kind }],
    noises: [column(() => 0.5)],
  };
  const repeated = {
    ...once,
    inputs: [b, a].map((values) => ({ values: twice(values) })),
    targets: [{ values: twice(kind) }],
    noises: [twice(column(() => 1))],
  };
  const tuning = tuningOf(once, settingsAt(once, { logLength: -1, logNoise: -2 }));
  const [[exact], [subset]] = [
    await solveKernel(once, tuning, indices(23), new Monitor()),
    await solveKernel(repeated, tuning, indices(23), new Monitor()),
  ];
  expect(gap(subset, exact)).toBeLessThan(1e-6);
});
