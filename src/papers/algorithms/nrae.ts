import type { Phase } from './mode.ts';
import type { Result, Session } from './session.ts';
import { type Stall, settled } from './stall.ts';

/** The shares of a negative λ that lead up to it. */
const APPROACH = [0, 1 / 16, 1 / 4];

/** Algorithm 1: one criterion throughout. At λ = 0 it is MSE training, and with `exponential` RAE training. */
export async function nraeTraining(session: Session, phase: Phase, stall: Stall): Promise<Result> {
  let weights = session.start;
  // From a random start, a negative λ would discount every row but the few that happen to fit.
  for (const share of phase.lambda < 0 ? APPROACH : []) {
    const until = [settled(stall), session.afterShare(1 / (APPROACH.length + 1))];
    ({ weights } = await session.train({ ...phase, lambda: share * phase.lambda }, weights, until));
  }
  const { best, stop } = await session.train(phase, weights, [settled(stall)]);
  return session.resultUnlessValidated({ weights: best.weights, stop });
}
