import { InputError } from '../../core/errors.ts';
import { Random } from '../../core/random.ts';
import type { Loss } from '../../criteria/loss.ts';
import type { Dataset } from '../../data/dataset.ts';
import { DenseEngine } from '../../engine/f64/engine.ts';
import { denseLayers, type Network } from '../../network/network.ts';
import { engineOpener } from '../../training/minibatch/device.ts';
import { withDropout } from '../../training/minibatch/problem.ts';
import type { Context, TracePoint } from '../../training/trainer.ts';
import { runAlgorithm } from './algorithms.ts';
import { limitsOf, withRates } from './budget.ts';
import { FullBatch } from './full-batch.ts';
import type { Mode } from './mode.ts';
import { Pairwise } from './pairwise.ts';
import { ruleOf } from './rates.ts';
import { type Result, Session, type SessionOptions } from './session.ts';
import { firstWeights, type Settings } from './settings.ts';

export interface Training extends Pick<SessionOptions, 'validation' | 'work' | 'onEpoch'> {
  readonly network: Network;
  readonly data: Dataset;
  readonly loss: Loss;
  /** As `withDefaults` gives them. */
  readonly settings: Settings;
  readonly start?: Float64Array;
  /** For mini-batches: weights whose entry is 0 stay 0. */
  readonly mask?: Uint8Array;
}

export interface TrainingResult extends Result {
  readonly epochs: number;
  /** In multiply-adds. */
  readonly work: number;
  /** With the rates that were used. */
  readonly settings: Settings;
  readonly trace: readonly TracePoint[];
  /** The final network's outputs on the validation rows or, without any, on the training rows. */
  readonly outputs: Float64Array;
  /** What the engine has to say of the run. */
  readonly notes?: readonly string[];
}

/** Trains one network on scaled rows, by the algorithm and in the mode that the settings name. */
export async function trainByMethod(training: Training, context: Context): Promise<TrainingResult> {
  const { network, data, loss, validation, work, onEpoch } = training;
  const settings = withRates(training.settings, network, data.rows);
  const { monitor } = context;
  const random = new Random(settings.seed ?? 0);
  const start = training.start ?? firstWeights(settings, network, random);

  async function run(mode: Mode): Promise<TrainingResult> {
    const session = new Session(mode, start, {
      ...limitsOf(settings, network, data.rows),
      ...(work && { work }),
      validation,
      monitor,
      onEpoch,
      pool: context.pool,
    });
    const { weights, stop } = await runAlgorithm(session, settings, random);
    const { outputs } = await mode.score(weights, validation ?? data);
    return { weights, stop, epochs: session.epochs, work: mode.work, settings, trace: session.trace, outputs };
  }

  const { batch, dropout } = settings;
  if (!batch) {
    if (settings.device === 'gpu')
      throw new InputError('--device gpu trains in mini-batches. Add --batch, or use --device cpu.');
    if (denseLayers(network) && !dropout) return run(new FullBatch(new DenseEngine(network, data), loss, settings));
    throw new InputError('Convolutions and dropout are trained in mini-batches. Use --optimizer sgd or adam.');
  }
  const open = engineOpener(settings, context);
  const trained = dropout ? withDropout(network, 0, dropout) : network;
  const engine = await open({
    network: trained,
    data,
    loss,
    rule: ruleOf(settings),
    batch: Math.min(batch, data.rows),
  });
  try {
    if (training.mask) await engine.setMask(training.mask);
    return { ...(await run(new Pairwise(engine, random, monitor, settings))), notes: engine.notes };
  } finally {
    engine.close();
  }
}
