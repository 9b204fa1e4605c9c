import type { Criterion } from './criterion.ts';
import type { Loss } from './loss.ts';
import { mean } from './mean.ts';

/** ln Fmin of Algorithm 5, with the thesis's Fmin of 1e-300. */
const LOG_SMALLEST = Math.log(1e-300);

const NEAR_ONE = 0.9;

/** ln mean exp(λ(q - extreme)), for a mean so near 1 that its plain logarithm has few digits left, as at a small λ. */
function logMeanExp(losses: Float64Array, weights: Float64Array, lambda: number, extreme: number): number {
  let lessOne = 0;
  for (let k = 0; k < losses.length; k++)
    if (weights[k] > 0) lessOne += weights[k] * Math.expm1(lambda * (losses[k] - extreme));
  return Math.log1p(lessOne);
}

/**
 * The normalised risk-averting error C = (1/λ) ln mean exp(λq) (Gui eq. 3.1): the mean at λ = 0 and the maximum as
 * λ grows. A negative λ discounts the worst rows. A row whose exponent is below `cutoff` gets no share, so its
 * backward pass is skipped (Algorithm 5). It still counts in the value, which stop rules and line searches rely on.
 */
export function nrae(loss: Loss, lambda: number, cutoff = LOG_SMALLEST): Criterion {
  if (lambda === 0) return mean(loss);
  return {
    loss,
    aggregate(losses, weights) {
      // Eq. 3.8: measured from the row that counts most, no exponent is positive.
      let extreme = -lambda * Infinity;
      for (let k = 0; k < losses.length; k++)
        if (weights[k] > 0 && (losses[k] - extreme) * lambda > 0) extreme = losses[k];
      const shares = new Float64Array(losses.length);
      let total = 0;
      let kept = 0;
      for (let k = 0; k < losses.length; k++) {
        const exponent = lambda * (losses[k] - extreme);
        if (weights[k] === 0 || exponent < LOG_SMALLEST) continue;
        const share = weights[k] * Math.exp(exponent);
        total += share;
        if (exponent < cutoff) continue;
        shares[k] = share;
        kept += share;
      }
      for (let k = 0; k < shares.length; k++) shares[k] /= kept;
      const logTotal = total > NEAR_ONE ? logMeanExp(losses, weights, lambda, extreme) : Math.log(total);
      const value = extreme + logTotal / lambda;
      // For a negative λ the spread would make the curvature indefinite.
      return { value, shares, spread: lambda > 0 ? { tilt: lambda, centred: true } : undefined };
    },
  };
}
