import { figure } from '../../core/words.ts';
import { afterSteps, type StopRule } from '../../optimize/stop-rules.ts';
import type { Result, Session } from './session.ts';
import { type Stall, settled } from './stall.ts';

export interface NraeMseOptions {
  readonly lambda: number;
  readonly stall: Stall;
  /** LN and LM. Each is a tenth of the budget if absent. */
  readonly nraeEpochs?: number;
  readonly mseEpochs?: number;
}

/** Algorithm 2: NRAE training with excursions under MSE. As the text says, NRAE resumes from before each excursion. */
export async function nraeMse(session: Session, options: NraeMseOptions): Promise<Result> {
  const { lambda, stall, nraeEpochs, mseEpochs } = options;
  const lasting = (epochs?: number) => [epochs ? afterSteps(epochs) : session.afterShare(0.1), settled(stall)];
  let weights = session.start;
  for (;;) {
    weights = session.mark(weights);
    const convexified = await session.train({ lambda }, weights, lasting(nraeEpochs));
    weights = convexified.weights;
    const until = [overfitting(session), ...lasting(mseEpochs)];
    const excursion = await session.train({ lambda: 0 }, weights, until, session.mode.track());
    if (session.end || excursion.stop.code === 'overfitting') return session.result(excursion.stop);
    if (convexified.stop.code !== 'converged') continue;
    // Every later excursion would repeat this one, so it gets what is left.
    const last = [overfitting(session), settled(stall)];
    return session.result((await session.train({ lambda: 0 }, excursion.weights, last, session.mode.track())).stop);
  }
}

const OVERFIT = { rise: 1.05, epochs: 20 };

/** The validation loss has stayed well above its lowest of the phase, though the training loss is below what it was. */
export function overfitting(session: Session): StopRule {
  let lowest = { loss: Infinity, validationLoss: Infinity };
  let [seen, epochs] = [0, 0];
  return () => {
    const { validated } = session;
    for (; seen < validated.length; seen++) {
      const { loss, validationLoss } = validated[seen];
      if (validationLoss < lowest.validationLoss) lowest = validated[seen];
      epochs = validationLoss > OVERFIT.rise * lowest.validationLoss && loss < lowest.loss ? epochs + 1 : 0;
    }
    if (epochs < OVERFIT.epochs) return undefined;
    const [from, to] = [lowest, validated[seen - 1]].map(({ validationLoss }) => figure(validationLoss));
    return {
      code: 'overfitting',
      message: `the validation loss rose from ${from} to ${to} as the training loss fell.`,
    };
  };
}
