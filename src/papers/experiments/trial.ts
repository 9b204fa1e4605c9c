/** One training run on one of the papers' problems. */

import { argMax, indices, sum } from '../../core/arrays.ts';
import { Monitor } from '../../core/monitor.ts';
import type { StopCode } from '../../core/stop.ts';
import { losses } from '../../criteria/losses/index.ts';
import type { Dataset } from '../../data/dataset.ts';
import { decodeOutputs } from '../../data/decode.ts';
import { encode, encodeInputs } from '../../data/encode.ts';
import { features, outputWidth } from '../../data/encoding.ts';
import { misclassified } from '../../data/measures.ts';
import { prepare } from '../../data/prepare.ts';
import { tableOfRows } from '../../data/rows.ts';
import { DenseEngine } from '../../engine/f64/engine.ts';
import { flat } from '../../network/network.ts';
import { lossNameOf } from '../../options/papers.ts';
import { Pool } from '../../runtime/pool.ts';
import type { Task } from '../../runtime/task.ts';
import { networkFor, signedClasses } from '../../training/minibatch/problem.ts';
import type { TracePoint } from '../../training/trainer.ts';
import type { Session } from '../algorithms/session.ts';
import { encodingFor, networkDefaults, type Settings, signsClasses, withDefaults } from '../algorithms/settings.ts';
import { trainByMethod } from '../algorithms/train.ts';
import { mapPoints, type ProblemName, problems, type SampleOptions, sampleProblem } from './problems.ts';

export interface Trial {
  readonly problem: ProblemName;
  readonly sample: SampleOptions;
  readonly settings: Settings;
  /** Limits besides the settings' epochs: multiply-adds, and the first fit with no row in the wrong class. */
  readonly work?: number;
  readonly untilCorrect?: boolean;
  /** Let the validation rows detect overfitting and choose the weights. */
  readonly validates?: boolean;
  /** Keep the weights after every epoch. */
  readonly keepsPath?: boolean;
}

export interface TrialResult {
  /** The MSE on scaled targets, as in the thesis, or the number of rows in the wrong class. */
  readonly error: number;
  /** The same on the validation rows, less their noise. */
  readonly validationError: number;
  readonly epochs: number;
  readonly work: number;
  readonly stop: StopCode;
  readonly seconds: number;
  readonly trace: readonly TracePoint[];
  readonly weights: Float64Array;
  readonly path: readonly Float64Array[];
  /** The prediction, or its class, at each of `mapPoints`. */
  readonly map: Float64Array;
}

/** A trial's network and scaled rows. */
export function setUp({ problem, sample, settings: given }: Trial) {
  const { hidden, classes } = problems[problem];
  const [rows, clean] = [sample, { ...sample, noisy: false }].map((options) => sampleProblem(problem, options));
  const task = classes ? 'classify' : 'regress';
  const prepared = prepare(tableOfRows(rows.training).table, { target: 'y', task });
  const settings = withDefaults({ hidden: [...hidden], ...given }, prepared);
  const encoding = encodingFor(prepared, settings);
  const network = networkFor(
    settings,
    flat(features(encoding).length),
    outputWidth(encoding),
    networkDefaults(settings),
  );
  const [data, validation, truth] = [rows.training, rows.validation, clean.validation].map((own) => {
    const coded = encode(encoding, prepare(tableOfRows(own).table, {}, encoding).examples);
    return signsClasses(settings, encoding, network) ? signedClasses(coded) : coded;
  });
  return { settings, encoding, network, data, validation, truth, loss: losses[lossNameOf(settings, task)] };
}

const classesIn = (outputs: Float64Array, width: number) =>
  Float64Array.from(indices(outputs.length / width), (row) => argMax(outputs.subarray(row * width, (row + 1) * width)));

async function runTrial(trial: Trial, outer: Monitor): Promise<TrialResult> {
  const { encoding, validation, truth, ...training } = setUp(trial);
  const { network, data } = training;
  const classifies = encoding.output.task === 'classify';
  const read = (outputs: Float64Array) =>
    classifies ? classesIn(outputs, data.outputs) : decodeOutputs(encoding, outputs);
  function errorOn(rows: Dataset): (weights: Float64Array) => number {
    const engine = new DenseEngine(network, rows);
    return (weights) => {
      const outputs = engine.outputs(weights);
      if (classifies) return sum(misclassified(outputs, rows));
      return sum(outputs.map((value, row) => (value - rows.y[row]) ** 2)) / rows.rows;
    };
  }

  const [trainingError, stopper, path] = [errorOn(data), new AbortController(), [] as Float64Array[]];
  let correct: Float64Array | undefined;
  function onEpoch({ start, latest }: Session): void {
    if (trial.keepsPath) path.push(...(path.length === 0 ? [start] : []), latest.weights);
    if (trial.untilCorrect && trainingError(latest.weights) === 0) correct = latest.weights;
    if (correct || outer.interruption) stopper.abort();
  }
  const started = performance.now();
  const monitor = new Monitor({ signal: stopper.signal });
  const trained = await trainByMethod(
    { ...training, validation: trial.validates ? validation : undefined, work: trial.work, onEpoch },
    { monitor, pool: new Pool(monitor) },
  );
  const seconds = (performance.now() - started) / 1000;

  const { epochs, trace } = trained;
  const weights = correct ?? trained.weights;
  const points = mapPoints(trial.problem);
  const columns = points[0].map((_, input) => Float64Array.from(points, (point) => point[input]));
  const x = encodeInputs(encoding, columns, points.length);
  const mapRows = { ...data, rows: points.length, x, y: new Float64Array(points.length * data.outputs) };
  const map = read(new DenseEngine(network, mapRows).outputs(weights));
  return {
    error: trainingError(weights),
    validationError: errorOn(truth)(weights),
    epochs,
    work: trained.work,
    stop: trained.stop.code,
    seconds,
    trace,
    weights,
    path,
    map,
  };
}

export const trialTask: Task<Trial, TrialResult> = { name: 'paper-trial', run: runTrial };
