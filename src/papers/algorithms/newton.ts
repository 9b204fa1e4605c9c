import { stalled } from '../../optimize/stop-rules.ts';
import type { Result, Session } from './session.ts';
import { type Stall, settled } from './stall.ts';

const FIRST_SMOOTHING = 1;
const ANNEALING = 0.1;
const FIRST_SHARE = 0.6;
const STAGE_SHARE = 0.05;

/**
 * Shen's method with β lowered in stages to `smoothing`. At a small β the loss has almost no curvature along the
 * error, and damped steps from a random start stall. At a large β it is squared error.
 */
export async function annealedNewton(session: Session, smoothing: number, stall: Stall): Promise<Result> {
  let weights = session.start;
  for (let beta = FIRST_SMOOTHING; beta > 2 * smoothing && !session.end; beta *= ANNEALING) {
    const until = [stalled(1e-6, 20), session.afterShare(beta === FIRST_SMOOTHING ? FIRST_SHARE : STAGE_SHARE)];
    ({ weights } = await session.train({ lambda: 0, smoothing: beta }, weights, until));
  }
  return session.result((await session.train({ lambda: 0, smoothing }, weights, [settled(stall)])).stop);
}
