import { add, div, equal, formula, mul, sqrt, square, sumOver } from '../../core/formula.ts';
import { errorScale, type Loss, residual, smoothing } from '../loss.ts';

export const SHEN_SMOOTHING = 1e-6;

// At 0 the loss would have no derivative at an exact fit, so 0 stands for Shen's constant.
const beta = add(smoothing, mul(SHEN_SMOOTHING, equal(smoothing, 0)));
const length = sqrt(add(sumOver(square(residual)), beta));
const diagonal = div(errorScale, sqrt(length));

/** Shen's E = √(‖ε‖² + β), where β is the criterion's `smoothing`. Its second derivative is (I - εεᵀ/E²) / E. */
export const smoothL1: Loss = {
  value: length,
  gradient: div(mul(errorScale, residual), length),
  root: { diagonal, left: div(mul(diagonal, residual), mul(length, add(length, sqrt(beta)))), right: residual },
  hasNoiseScale: true,
};

/**
 * The same loss with I / E for its second derivative. Shen's eq. 8 takes that derivative at an exact fit, where it is
 * the same in all directions. Elsewhere the true one is almost 0 along the error, and steps of a fixed length overshoot.
 */
export const isotropicSmoothL1: Loss = { ...smoothL1, root: { diagonal, left: formula(0), right: formula(0) } };
