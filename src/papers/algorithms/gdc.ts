import type { Result, Session } from './session.ts';
import { type Stall, settled } from './stall.ts';

/** Shares of the budget: the most that the first stage may take, and that all stages with λ > 0 may take. */
export interface Pacing {
  readonly first?: number;
  readonly all: number;
}

/**
 * On whole batches the first stage travels from the random start, and the others only follow its minimum.
 * In mini-batches most of the learning is left to the epochs at λ = 0.
 */
export const PACING = { fullBatch: { first: 0.5, all: 0.85 }, miniBatch: { all: 0.4 } } satisfies Record<
  string,
  Pacing
>;

export interface GdcOptions {
  /** The first λ. */
  readonly lambda: number;
  /** DR. */
  readonly rate: number;
  readonly stall: Stall;
  readonly pacing?: Pacing;
}

/**
 * Algorithm 3, gradual deconvexification: NRAE training that lowers λ at each stall, and ends under MSE.
 * On noisy data a stage may never stall, so each also ends when it has had its share of the budget.
 */
export async function gdc(
  session: Session,
  { lambda: firstLambda, rate, stall, pacing = PACING.fullBatch }: GdcOptions,
  isExponential?: (lambda: number, weights: Float64Array) => Promise<boolean>,
): Promise<Result> {
  let [lambda, weights] = [firstLambda, session.start];
  while (lambda > 0 && !session.end && session.spent < pacing.all) {
    ({ lambda, weights } = session.mark({ lambda, weights }));
    const before = session.spent;
    const stagesLeft = 1 + Math.max(0, Math.floor(Math.log(lambda) / -Math.log(rate)));
    const even = (pacing.all - before) / stagesLeft;
    const share = lambda === firstLambda ? Math.max(even, pacing.first ?? 0) : even;
    const phase = { lambda, exponential: await isExponential?.(lambda, weights), holdsRate: true };
    ({ weights } = await session.train(phase, weights, [settled(stall), session.afterShare(share)]));
    // Where one epoch costs several stages' shares, λ falls by as many stages.
    lambda *= rate ** Math.max(1, Math.round((session.spent - before) / share));
    if (lambda < 1) lambda = 0;
  }
  return session.result((await session.train({ lambda: 0 }, weights, [settled(stall)])).stop);
}
