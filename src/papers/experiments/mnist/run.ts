/** Runs of the thesis's training on the images, and LMS at the same work. */
import { indices, largest, quantile } from '../../../core/arrays.ts';
import { squared } from '../../../criteria/losses/squared.ts';
import type { Dataset } from '../../../data/dataset.ts';
import { wasmEngine } from '../../../engine/f32/engine.ts';
import { describeNetwork, multiplyAdds } from '../../../network/network.ts';
import { momentumRule } from '../../../optimize/updates/momentum.ts';
import { LEARNING_WORK } from '../../algorithms/pairwise.ts';
import type { SessionOptions } from '../../algorithms/session.ts';
import type { Settings } from '../../algorithms/settings.ts';
import { type Training, type TrainingResult, trainByMethod } from '../../algorithms/train.ts';
import type { Bench } from '../experiment.ts';
import { percentWrong, type Setup } from './digits.ts';

/** The thesis calls a run converged if its training error moves by under 0.01 points in so many epochs (6.2). */
const LAST_EPOCHS = 10;

/** Gui 3.2.1, 5.3.2 and 6.2. His runs took under 1,000 epochs, which leaves each of the 88 stages its first 10. */
const PRINTED = {
  scaling: 'thesis',
  init: 'thesis',
  rate: 1e-4,
  rateDecay: 0.5,
  epochs: 1000,
  pacing: { all: 0.88 },
} as const;

/** The thesis's settings, or else the defaults of `fit` with the work of so many epochs of LMS. */
export const pairwise = ({ full, epochs }: Bench, passes: number): Omit<Settings, 'method'> =>
  full ? { ...PRINTED, epochs: epochs ?? PRINTED.epochs } : { passes: epochs ?? passes };

export const describeBudget = ({ full }: Bench): string =>
  `The settings are ${full ? "the thesis's" : 'the defaults of fit'}. Work is counted in epochs of LMS.`;

export interface Run extends TrainingResult {
  /** Percentages of rows in the wrong class. */
  readonly trainingError: number;
  readonly testError: number;
  /** How far the training error moved over the last epochs, in points. */
  readonly lastChange: number;
  /** The work, in epochs of LMS. */
  readonly passes: number;
  readonly seconds: number;
  /** Where the last epoch with λ > 0 ended. */
  readonly tilted?: { weights: Float64Array; epochs: number; passes: number; trainingError: number };
}

export async function outputsOn({ network, data }: Setup, weights: Float64Array, rows: Dataset) {
  const engine = await wasmEngine({ network, data, loss: squared, rule: momentumRule(0), batch: 128 });
  await engine.setWeights(weights);
  return (await engine.score(rows)).outputs;
}

export const trainingErrorOf = async (setup: Setup, weights: Float64Array): Promise<number> =>
  percentWrong(await outputsOn(setup, weights, setup.data), setup.data);

/** As `fit` trains. */
export function train(bench: Bench, setup: Setup, changes: Partial<Settings>, more: Partial<Training> = {}) {
  const settings = { ...setup.settings, ...changes };
  const stage = `${settings.method.toUpperCase()} on ${settings.net ?? describeNetwork(setup.network)}`;
  const onEpoch: SessionOptions['onEpoch'] = (session, phase) => {
    more.onEpoch?.(session, phase);
    bench.monitor.report({ stage, fraction: Math.min(session.spent, 1), loss: session.latest.loss });
  };
  return trainByMethod({ ...setup, loss: squared, settings, ...more, onEpoch }, bench);
}

export async function runOn(
  bench: Bench,
  setup: Setup,
  changes: Partial<Settings>,
  start?: Float64Array,
): Promise<Run> {
  const passesIn = (work: number) => work / (LEARNING_WORK * setup.data.rows * multiplyAdds(setup.network));
  let tilted: Omit<NonNullable<Run['tilted']>, 'trainingError'> | undefined;
  let recent: Float64Array[] = [];
  const onEpoch: SessionOptions['onEpoch'] = ({ latest: { weights }, epochs, mode }, { lambda }) => {
    if (lambda > 0) tilted = { weights, epochs, passes: passesIn(mode.work) };
    recent = [...recent.slice(-LAST_EPOCHS), weights];
  };
  const started = bench.cpuSeconds();
  const trained = await train(bench, setup, changes, { start, onEpoch });
  const seconds = bench.cpuSeconds() - started;
  const errorOf = (weights = trained.weights) => trainingErrorOf(setup, weights);
  return {
    ...trained,
    seconds,
    passes: passesIn(trained.work),
    trainingError: await errorOf(),
    lastChange: Math.abs((await errorOf(recent.at(-1))) - (await errorOf(recent.at(0)))),
    tilted: tilted && { ...tilted, trainingError: await errorOf(tilted.weights) },
    testError: setup.testError(trained.weights),
  };
}

/** One way to train, from each start, beside the test error that the thesis gives for it. */
export interface Entry {
  readonly label: string;
  readonly paper: number | null;
  readonly runs: readonly Run[];
}

/** Where a run is long, `usual` is one start. */
export const startsOf = ({ starts, full }: Bench, usual = 3): number => starts ?? (full ? 10 : usual);

export type Comparison = Omit<Entry, 'runs'> & { readonly changes: Partial<Settings> };

export async function runStarts(bench: Bench, setup: Setup, starts: number, { changes, ...named }: Comparison) {
  const runs: Run[] = [];
  for (const start of indices(starts)) runs.push(await runOn(bench, setup, { ...changes, seed: bench.seed + start }));
  return { ...named, runs } satisfies Entry;
}

export const medianOf = <Item>(items: readonly Item[], measure: (item: Item) => number): number =>
  quantile(items.map(measure), 0.5);

/** The mean squared error, minimised for as much work as the entry took. */
export const atEqualWork = ({ runs }: Entry): Partial<Settings> => ({
  method: 'mse',
  epochs: Math.max(1, Math.round(medianOf(runs, ({ passes }) => passes))),
});

export function rowOf({ label, paper, runs }: Entry) {
  const tilted = runs.flatMap((run) => run.tilted ?? []);
  const ofTilted = (name: 'epochs' | 'passes' | 'trainingError') =>
    tilted.length > 0 ? medianOf(tilted, (own) => own[name]) : null;
  return {
    method: label,
    "paper's test %": paper,
    'test %': medianOf(runs, ({ testError }) => testError),
    worst: largest(runs.map(({ testError }) => testError)),
    'training %': medianOf(runs, ({ trainingError }) => trainingError),
    'its last change': medianOf(runs, ({ lastChange }) => lastChange),
    epochs: Math.round(medianOf(runs, ({ epochs }) => epochs)),
    work: medianOf(runs, ({ passes }) => passes),
    'CPU s': medianOf(runs, ({ seconds }) => seconds),
    'epochs at λ > 0': ofTilted('epochs'),
    'their work': ofTilted('passes'),
    'training % after them': ofTilted('trainingError'),
  };
}
