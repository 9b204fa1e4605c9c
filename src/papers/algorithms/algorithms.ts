import { InputError } from '../../core/errors.ts';
import type { Random } from '../../core/random.ts';
import { SHEN_SMOOTHING, smoothL1 } from '../../criteria/losses/smooth-l1.ts';
import { egdc } from './egdc.ts';
import { FullBatch } from './full-batch.ts';
import { gdc, PACING } from './gdc.ts';
import { annealedNewton } from './newton.ts';
import { nraeTraining } from './nrae.ts';
import { nraeMse } from './nrae-mse.ts';
import { hasFixedRate } from './rates.ts';
import type { Result, Session } from './session.ts';
import type { Settings } from './settings.ts';
import { perturbedNrae } from './stagnation.ts';

/** TE and TS: of the thesis's chapter 5 for whole batches, and of its chapter 6 otherwise. */
const STALL = { fullBatch: { epochs: 1000, change: 1e-10 }, miniBatch: { epochs: 10, change: 1e-5 } };
/**
 * `large` is chapter 6's. The 1e6 and 1e20 of chapters 4 and 5 reach the same fits several times more slowly. Steps of
 * a fixed rate cannot follow the near-kinks of a large λ, so they hold a `mild` one.
 */
const LAMBDA = { rae: 1, mild: 10, large: 1e4 };

/** Runs the algorithm that `method` names, with the papers' constants wherever the options give none. */
export function runAlgorithm(session: Session, options: Settings, random: Random): Promise<Result> {
  const { mode } = session;
  const kind = mode instanceof FullBatch ? 'fullBatch' : 'miniBatch';
  const usual = STALL[kind];
  const stall = { epochs: options.stallEpochs ?? usual.epochs, change: options.stallChange ?? usual.change };
  const lambda = options.lambda ?? (hasFixedRate(options) ? LAMBDA.mild : LAMBDA.large);
  const schedule = {
    lambda: options.lambda ?? LAMBDA.large,
    rate: options.deconvexifyRate ?? 0.9,
    stall,
    pacing: options.pacing ?? PACING[kind],
  };
  switch (options.method) {
    case 'mse':
      return nraeTraining(session, { lambda: 0 }, stall);
    case 'rae':
      return nraeTraining(session, { lambda: options.lambda ?? LAMBDA.rae, exponential: true }, stall);
    case 'nrae':
      if (!options.perturb) return nraeTraining(session, { lambda }, stall);
      if (mode instanceof FullBatch) return perturbedNrae(session, { lambda, stall, engine: mode.engine, random });
      throw new InputError('--perturb needs the Jacobian of all rows at once. Leave out --batch.');
    case 'nrae-mse':
      return nraeMse(session, { ...options, lambda, stall });
    case 'gdc':
      return gdc(session, schedule);
    case 'egdc':
      return egdc(session, schedule, options.floatMax);
    case 'newton':
      return options.optimizer !== 'fixed-newton' && mode.loss === smoothL1
        ? annealedNewton(session, options.smoothing ?? SHEN_SMOOTHING, stall)
        : nraeTraining(session, { lambda: 0 }, stall);
  }
}
