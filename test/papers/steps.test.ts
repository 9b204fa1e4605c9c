// One step of each algorithm, worked by hand on the line ŷ = wx + b.
import { expect, test } from 'vitest';
import * as parts from '../../src/api/methods.ts';
import { criticalLambda } from '../../src/papers/algorithms/egdc.ts';
import { overfitting } from '../../src/papers/algorithms/nrae-mse.ts';
import { gap } from '../support/reference.ts';

const { DenseEngine, FullBatch, Monitor, Pairwise, Random, Session, losses } = parts;
const network = parts.denseNetwork([1, 1]);
// From zero weights the losses are 1 and 4, and the rows' gradients (2, -2) and (-4, -4).
const data = parts.datasetOf([[-1], [1]], [[1], [2]]);
const stall = { epochs: 1000, change: 0 };
/** At this λ the rows' shares are 1/4 and 3/4. */
const lambda = Math.log(3) / 3;
const monitor = new Monitor();

const fullBatch = (options, rows = data) => new FullBatch(new DenseEngine(network, rows), losses.squared, options);
const descent = (options = {}) => fullBatch({ optimizer: 'gd', rate: 0.1, momentum: 0, ...options });
async function pairwise(batch, rows = data) {
  const engine = await parts.wasmEngine({
    network,
    data: rows,
    loss: losses.squared,
    rule: parts.momentumRule(0),
    batch,
  });
  return new Pairwise(engine, new Random(0), monitor, { rate: 0.1 });
}
/** The weights and the phase of every epoch. */
async function epochsOf(mode, epochs, algorithm) {
  const seen = [];
  const onEpoch = ({ latest }, phase) => seen.push({ ...phase, weights: latest.weights });
  await algorithm(new Session(mode, new Float64Array(2), { monitor, epochs, onEpoch }));
  return seen;
}
const after = async (mode, phase, epochs = 1) =>
  (await epochsOf(mode, epochs, (session) => parts.nraeTraining(session, phase, stall))).at(-1).weights;
const expectNear = (actual, expected, within = 1e-12) => expect(gap(actual, expected)).toBeLessThan(within);

test('gradient descent, with momentum and with a decaying rate', async () => {
  // The mean gradient is (2w - 1, 2b - 3).
  expectNear(await after(descent(), { lambda: 0 }), [0.1, 0.3]);
  expectNear(await after(descent({ momentum: 0.5 }), { lambda: 0 }, 2), [0.23, 0.69]);
  expectNear(await after(descent({ rateDecay: 0.5, decayEvery: 1 }), { lambda: 0 }, 2), [0.14, 0.42]);
});

test("Adam's first step has the length of its rate", async () =>
  expectNear(await after(descent({ optimizer: 'adam' }), { lambda: 0 }), [0.1, 0.1], 1e-6));

test("Shen's fixed step", async () =>
  expectNear(
    await after(fullBatch({ optimizer: 'fixed-newton', rate: 0.5, damping: 2 }), { lambda: 0 }),
    [1 / 8, 3 / 8],
    1e-10,
  ));

test("Shen's fixed step takes his error to curve alike in all directions", async () => {
  // Each row's curvature is 1 / |error|, so a whole step solves a weighted least squares, which is exact here.
  const options = { optimizer: 'fixed-newton', rate: 1, damping: 1e-12 };
  const mode = new FullBatch(new DenseEngine(network, data), losses['smooth-l1'], options);
  expectNear(await after(mode, { lambda: 0 }), [0.5, 1.5], 1e-6);
});

test.each(['bfgs', 'ssbfgs', 'lbfgs'])(
  '%s steps a unit down the gradient, and then to the bottom of a round bowl',
  async (optimizer) => {
    expectNear(await after(fullBatch({ optimizer }), { lambda: 0 }), [1 / Math.sqrt(10), 3 / Math.sqrt(10)]);
    expectNear(await after(fullBatch({ optimizer }), { lambda: 0 }, 2), [0.5, 1.5]);
  },
);

test('self-scaling unlearns a curvature that has fallen', async () => {
  const quartic = {
    value: (w) => w.reduce((total, own, i) => total + (1 + i) * own ** 4, 0),
    gradient: (w) => w.map((own, i) => 4 * (1 + i) * own ** 3),
  };
  const descent = { objective: quartic, start: new Float64Array(20).fill(3), until: [parts.afterSteps(40)] };
  const reached = async (selfScaled) =>
    (await parts.minimise({ ...descent, optimizer: parts.bfgs({ selfScaled }), monitor: new parts.Monitor() })).value;
  expect(await reached(true)).toBeLessThan((await reached(false)) / 100);
});

test('Algorithm 1, and the normalised gradient of RAE', async () => {
  expectNear(await after(descent(), { lambda }), [0.25, 0.35]);
  expectNear(
    await after(descent(), { lambda, exponential: true }),
    [0.25, 0.35].map((w) => w / Math.hypot(2.5, 3.5)),
  );
});

test('Algorithm 2 resumes from before its excursion', async () => {
  const options = { lambda, stall, nraeEpochs: 1, mseEpochs: 1 };
  const seen = await epochsOf(descent(), 3, (session) => parts.nraeMse(session, options));
  expectNear(seen[1].weights, [0.3, 0.58]);
  expectNear(seen[2].weights, await after(descent(), { lambda }, 2));
});

test('overfitting is a lasting rise of the validation loss while the training loss falls', () => {
  const firesAt = (validationAt) => {
    const session = { validated: [] };
    const rule = overfitting(session);
    return Array.from({ length: 60 }).findIndex((_, epoch) => {
      session.validated.push({ loss: 1 / (1 + epoch), validationLoss: validationAt(epoch) });
      return rule([0, 0]);
    });
  };
  expect(firesAt((epoch) => (epoch < 10 ? 1 : 1.1))).toBe(29);
  expect(firesAt((epoch) => (epoch % 10 ? 1.1 : 1))).toBe(-1);
});

test('Algorithm 3 lowers λ at each stall, and to 0 once it is below 1', async () => {
  const lambdas = async (change, epochs, changes) => {
    const options = { lambda: 4, rate: 0.5, stall: { epochs: 2, change }, pacing: { all: 0.75 }, ...changes };
    return (await epochsOf(descent({ rate: 1e-3 }), epochs, (session) => parts.gdc(session, options))).map(
      (seen) => seen.lambda,
    );
  };
  expect(await lambdas(1, 100)).toEqual([4, 4, 2, 2, 1, 1, 0, 0]);
  // Without a stall, the budget paces it, and may pass stages over.
  expect(await lambdas(0, 16)).toEqual([4, 2, 1, 0].flatMap((value) => [value, value, value, value]));
  expect(await lambdas(0, 2)).toEqual([4, 1]);
  expect(await lambdas(0, 8, { pacing: { first: 0.5, all: 0.75 } })).toEqual([4, 4, 4, 4, 2, 1, 0, 0]);
  // As in the listing, λ is compared with 1 only after a stage.
  expect(await lambdas(1, 100, { lambda: 0.5 })).toEqual([0.5, 0.5, 0, 0]);
});

test('EGDC turns to RAE at λc', async () => {
  const floatMax = 2 * Math.exp(12);
  expect(criticalLambda(Float64Array.of(1, 4), floatMax)).toBeCloseTo(3, 12);
  const options = { lambda: 4, rate: 0.5, stall: { epochs: 1, change: 1 } };
  const seen = await epochsOf(descent({ rate: 1e-3 }), 100, (session) => parts.egdc(session, options, floatMax));
  expect(seen.map(({ exponential }) => Boolean(exponential))).toEqual([false, true, true, false]);
});

test('Algorithm 4 and LMS step after every row', async () => {
  // The rows are orthogonal, so their order does not matter.
  expectNear(await after(await pairwise(1), { lambda }), [0.25, 0.35], 1e-6);
  expectNear(await after(await pairwise(1), { lambda: 0 }), [0.2, 0.6], 1e-6);
  expectNear(await after(await pairwise(1), { lambda, exponential: true }), [1 / 3, 7 / 15], 1e-6);
});

test("a mini-batch's weights have a mean of 1, and so have those of all rows", async () => {
  expectNear(await after(await pairwise(2), { lambda }), [0.25, 0.35], 1e-5);
  expectNear(await after(await pairwise(2), { lambda: 1e3 }), [0.4, 0.4], 1e-5);
  // The row of no weight makes the other two a mini-batch, and raises their weights by half.
  const more = { ...parts.datasetOf([[-1], [1], [0]], [[1], [2], [0]]), weights: Float64Array.of(1, 1, 0) };
  expectNear(await after(await pairwise(2, more), { lambda }), [0.375, 0.525], 1e-5);
});

test('Algorithm 5 leaves a pairwise epoch the cost of scoring, and of the rows that count', async () => {
  const workAt = async (lambda) => {
    const mode = await pairwise(1);
    await after(mode, { lambda });
    return mode.work;
  };
  expect([await workAt(1), await workAt(1e3)]).toEqual([2 + 3 * 2, 2 + 3 * 1]);
});

test('Algorithm 6 drops an insignificant slope, and keeps a significant bias', async () => {
  // The slope is 0.1 and the bias 5, each with a deviation of √(2 / 4).
  const rows = parts.datasetOf([[-1], [-1], [1], [1]], [[3.9], [5.9], [4.1], [6.1]]);
  const pruner = new parts.WaldPruner({ network, data: rows, loss: losses.squared, seed: 0, monitor });
  const prunedAt = (critical) => parts.statisticalPruning(pruner, Float64Array.of(0.1, 5), critical);
  const [slope, bias] = await prunedAt(2);
  expect(slope).toBe(0);
  expect(bias).toBeCloseTo(5, 0);
  expect((await prunedAt(0.01))[0]).toBeGreaterThan(0);
});

test('Algorithm 7 goes on from the last network that was no worse', async () => {
  const cuts = [];
  const pruner = {
    cut: async (weights, { critical }) => cuts.push([weights[0], critical]) && Float64Array.of(critical),
    retrain: async (weights) => weights,
    errors: async ([weight]) => new Float64Array(2).fill(weight % 2 === 0 && weight > 0 ? 2 : 1),
  };
  const options = { validation: data, monitor, firstCritical: 1, criticalStep: 1, lastCritical: 4 };
  expect(await parts.gradualPruning(pruner, Float64Array.of(0), options)).toEqual(Float64Array.of(3));
  expect(cuts).toEqual([
    [0, 1],
    [1, 2],
    [1, 3],
    [3, 4],
  ]);
});

test('Algorithm 7 takes the best point of a retraining, not its end', async () => {
  const pruner = {
    cut: async (weights) => weights.slice(),
    async retrain(_, __, onPoint) {
      for (const error of [3, 0.5, 0.7]) onPoint(Float64Array.of(error));
      return Float64Array.of(2);
    },
    errors: async ([error]) => new Float64Array(2).fill(error),
  };
  const options = { validation: data, monitor, firstCritical: 1, lastCritical: 1 };
  expect(await parts.gradualPruning(pruner, Float64Array.of(1), options)).toEqual(Float64Array.of(0.5));
});

test('the remedy redraws small weights until the rank rises', async () => {
  const xor = parts.datasetOf(
    [
      [-1, -1],
      [-1, 1],
      [1, -1],
      [1, 1],
    ],
    [[-1], [1], [1], [-1]],
  );
  const engine = new DenseEngine(parts.denseNetwork([2, 2, 1]), xor);
  const stagnant = Float64Array.of(0.5, 0.8, 0.1, -0.7, 0.2, 0.3, 0, 0, 0);
  expect(await parts.jacobianRank(engine, stagnant)).toMatchObject({ rank: 3, fullRank: 4 });
  const perturbed = await parts.perturb(engine, stagnant, new Random(0));
  expect(perturbed.slice(0, 6)).toEqual(stagnant.slice(0, 6));
  expect((await parts.jacobianRank(engine, perturbed)).rank).toBe(4);
  expect(await parts.perturb(engine, perturbed, new Random(0))).toBeUndefined();
});
