/** One fit to some rows, on any thread. */

import { joined, pick, sum } from '../../core/arrays.ts';
import type { Monitor } from '../../core/monitor.ts';
import { Random } from '../../core/random.ts';
import { evenSample } from '../../core/scattered.ts';
import type { LossName } from '../../criteria/losses/index.ts';
import { type Dataset, someRows, subset } from '../../data/dataset.ts';
import { distinctRows, meanRow, merged, type Partition } from '../../data/distinct.ts';
import type { FeatureSpan } from '../../data/spans.ts';
import type { Fold } from '../../data/split/splitter.ts';
import { basisOutputs, outputsOf } from '../../engine/predict/predictor.ts';
import { scaled } from '../../linalg/vector.ts';
import { denseNetwork, type Member, type Network, placeLayers, sizeOf, weightCount } from '../../network/network.ts';
import type { ProfileName } from '../../network/profiles.ts';
import { type AdamOptions, planAdam } from '../../training/adam.ts';
import { kernelProblem, kernelWeights } from '../../training/kernel/columns.ts';
import { shapeOf } from '../../training/kernel/evidence.ts';
import { rowsOfProblem, settingsFrom, type Tuning, tuningOf } from '../../training/kernel/problem.ts';
import { solveKernel, solvingWork } from '../../training/kernel/solve.ts';
import { tune } from '../../training/kernel/tune.ts';
import { trainInBatches } from '../../training/minibatch/train.ts';
import { Descender, freshStart, givenStart } from '../../training/newton/descend.ts';
import type { TracePoint } from '../../training/trainer.ts';
import { searchRows } from '../budget.ts';
import { policy } from '../policy.ts';
import { rawNoiseOf } from '../sample.ts';
import { behindKnots, type Knot, throughKnots } from './knots.ts';

export interface NewtonRecipe {
  readonly solver: 'newton';
  /** Its basis, if it has one, is a polynomial. */
  readonly network: Network;
  readonly start?: Float64Array;
}

export interface AdamRecipe extends AdamOptions {
  readonly solver: 'adam';
  readonly network: Network;
  readonly start?: Float64Array;
  readonly knots?: readonly Knot[];
}

export interface KernelRecipe {
  readonly solver: 'kernel';
  readonly profile: ProfileName;
  readonly spans: readonly FeatureSpan[];
  /** The best of these after `steps` on at most `tuningRows` is used. */
  readonly starts: readonly Tuning[];
  readonly steps: number;
  readonly tuningRows: number;
  /** The most units. With 0, it is only tuned. */
  readonly centres: number;
  /** See `Goal.rawness`. */
  readonly rawness: number;
}

/** `work` is the most that it should take. */
export type JobRecipe = (NewtonRecipe | AdamRecipe | KernelRecipe) & { readonly work: number };

export interface Job {
  readonly recipe: JobRecipe;
  readonly data: Dataset;
  readonly loss: LossName;
  readonly seed: number;
  readonly readings?: Partition;
  readonly fold?: Fold;
}

export interface Fit {
  readonly member: Member;
  readonly work: number;
  readonly history?: readonly TracePoint[];
  /** For the fold's held rows. */
  readonly outputs?: Float64Array;
  readonly tuned?: { readonly tuning: Tuning; readonly value: number; readonly freedom: number };
}

/** Readings of one set-point become their mean. Apart, their scatter would be taken for a flat step. */
export function trainingRows({ data, readings, fold }: Pick<Job, 'data' | 'readings' | 'fold'>): Dataset {
  const rows = fold ? subset(data, fold.rest) : data;
  if (!readings) return rows;
  return merged(rows, fold ? distinctRows([pick(readings.of, fold.rest)], rows.rows) : readings);
}

async function byNewton(job: Job, { network: whole, start }: NewtonRecipe, monitor: Monitor): Promise<Fit> {
  const { basis } = whole;
  const network = { input: placeLayers(whole)[0].input, layers: whole.layers };
  const rows = someRows(trainingRows(job), policy.newton.descentSamples * searchRows(network));
  const data = basis
    ? { ...rows, inputs: sizeOf(network.input), x: basisOutputs({ network: whole, weights: new Float64Array() }, rows) }
    : rows;
  const descender = new Descender({ data, loss: job.loss }, monitor);
  const isFresh = network.layers.length > 1 && !start;
  const from = isFresh ? freshStart(network, new Random(job.seed), data.rows) : givenStart(network, start);
  const plan = {
    work: job.recipe.work,
    stall: policy.newton.stall / policy.newton.lonePatience,
    warmUp: isFresh ? policy.newton.warmUp : undefined,
    keepsZeros: !!start,
  };
  const { weights, loss } = await descender.descend(from, plan);
  return { member: { network: whole, weights }, work: descender.work, history: [{ step: descender.steps, loss }] };
}

async function byAdam(job: Job, recipe: AdamRecipe, monitor: Monitor): Promise<Fit> {
  const { network, knots } = recipe;
  // A long table is not copied.
  const [rows, kept] = job.readings ? [trainingRows(job)] : [job.data, job.fold?.rest];
  const data = knots ? throughKnots(rows, knots) : rows;
  const { setup, start, rate } = planAdam(network, data, { ...recipe, loss: job.loss, seed: job.seed });
  const { weights, trace } = await trainInBatches({
    ...setup,
    rows: kept,
    epochs: recipe.epochs,
    rate,
    start,
    seed: job.seed,
    monitor,
  });
  const member = knots ? behindKnots({ network, weights }, knots, rows.inputs) : { network, weights };
  return { member, work: job.recipe.work, history: trace };
}

async function byKernel(job: Job, recipe: KernelRecipe, monitor: Monitor): Promise<Fit | undefined> {
  const { profile, spans, starts, steps } = recipe;
  const data = trainingRows(job);
  const problem = kernelProblem(profile, data, spans, rawNoiseOf(data, recipe.rawness));
  const sample = rowsOfProblem(problem, evenSample(data.rows, recipe.tuningRows));
  const tunings = [];
  for (const start of steps > 0 ? starts : [])
    tunings.push(await tune(sample, settingsFrom(sample, start), steps, monitor));
  const [best] = tunings.sort((a, b) => a.value - b.value || 0);
  const tuned = {
    tuning: best ? tuningOf(sample, best.settings) : starts[0],
    value: best?.value ?? 0,
    freedom: best?.freedom ?? 1,
  };
  const work =
    sum(tunings.map((own) => own.work)) + solvingWork(recipe.centres && data.rows, recipe.centres, spans.length);
  if (recipe.centres === 0) return { member: constantMember(data, false), work, tuned };

  const centres = evenSample(data.rows, recipe.centres);
  const solved = await solveKernel(problem, tuned.tuning, centres, monitor);
  if (!solved) return undefined;
  const network = {
    ...denseNetwork([data.inputs, data.outputs]),
    basis: { kind: 'kernel', units: centres.length, profile },
  } as const;
  const units = kernelWeights(subset(data, centres), spans, shapeOf(problem, tuned.tuning));
  const gain = job.loss === 'cross-entropy' ? policy.kernel.logitGain : 1;
  return { member: { network, weights: joined([units, ...solved.map((own) => scaled(own, gain))]) }, work, tuned };
}

/** The model that ignores its inputs. */
export function constantMember(data: Dataset, givesLogits: boolean): Member {
  const { inputs, outputs, y } = data;
  const network = denseNetwork([inputs, outputs]);
  const weights = new Float64Array(weightCount(network));
  const means = meanRow(y, outputs, data.weights);
  for (const [j, mean] of means.entries())
    weights[(j + 1) * (inputs + 1) - 1] = givesLogits ? Math.log(mean + 0.5 / data.rows) : mean;
  return { network, weights };
}

/** Gives nothing if the run was interrupted before the fit began, or if no fit could be made. */
export async function fitJob(job: Job, monitor: Monitor): Promise<Fit | undefined> {
  if (monitor.interruption) return undefined;
  const { recipe, fold, data } = job;
  const fit = await (recipe.solver === 'newton'
    ? byNewton(job, recipe, monitor)
    : recipe.solver === 'adam'
      ? byAdam(job, recipe, monitor)
      : byKernel(job, recipe, monitor));
  return fit && fold ? { ...fit, outputs: outputsOf(fit.member, subset(data, fold.held)) } : fit;
}
