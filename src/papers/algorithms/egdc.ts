import { largest } from '../../core/arrays.ts';
import { type GdcOptions, gdc } from './gdc.ts';
import type { Result, Session } from './session.ts';

/** λc of Gui eq. 6.2: below it, RAE stays under `floatMax`. */
export const criticalLambda = (losses: Float64Array, floatMax: number): number =>
  (Math.log(floatMax) - Math.log(losses.length)) / largest(losses);

/** Enhanced gradual deconvexification (Gui 6.1): Algorithm 3, with RAE in place of NRAE wherever λ < λc. */
export function egdc(session: Session, options: GdcOptions, floatMax = 1e300): Promise<Result> {
  const { mode } = session;
  return gdc(session, options, async (lambda, weights) => {
    const { losses } = await mode.score(weights, mode.data);
    return lambda < criticalLambda(losses, floatMax);
  });
}
