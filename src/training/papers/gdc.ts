import type { Result, Session } from './session.ts';
import { type Stall, settled } from './stall.ts';

export interface GdcOptions {
  /** The first λ. */
  readonly lambda: number;
  /** DR. */
  readonly rate: number;
  readonly stall: Stall;
}

/** The share of the budget that the stages with λ > 0 may take between them. */
const CONVEXIFIED_SHARE = 0.75;

/**
 * Algorithm 3, gradual deconvexification: NRAE training that lowers λ at each stall, and ends under MSE.
 * On noisy data a stage may never stall, so each also ends when it has had its share of the budget.
 */
export async function gdc(
  session: Session,
  { lambda, rate, stall }: GdcOptions,
  isExponential?: (lambda: number, weights: Float64Array) => Promise<boolean>,
): Promise<Result> {
  let weights = session.start;
  while (lambda >= 1 && !session.end && session.spent < CONVEXIFIED_SHARE) {
    ({ lambda, weights } = session.mark({ lambda, weights }));
    const before = session.spent;
    const stagesLeft = 1 + Math.floor(Math.log(lambda) / -Math.log(rate));
    const share = (CONVEXIFIED_SHARE - before) / stagesLeft;
    const phase = { lambda, exponential: await isExponential?.(lambda, weights), holdsRate: true };
    ({ weights } = await session.train(phase, weights, [settled(stall), session.afterShare(share)]));
    // Where one epoch costs several stages' shares, λ falls by as many stages.
    lambda *= rate ** Math.max(1, Math.round((session.spent - before) / share));
  }
  return session.result((await session.train({ lambda: 0 }, weights, [settled(stall)])).stop);
}
