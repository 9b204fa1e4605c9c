import { abs, add, exp, type Formula, mul, square, sub, type Term } from '../core/formula.ts';

/** How a kernel unit falls off with the distance along one input, from the smoothest to the roughest. */
export const profiles = {
  gaussian: (distance: Formula) => exp(mul(-0.5, square(distance))),
  /** Matérn's, with ν = 5/2. */
  matern(distance: Formula) {
    const size = abs(mul(Math.sqrt(5), distance));
    return mul(add(1, mul(size, add(1, mul(1 / 3, size)))), exp(mul(-1, size)));
  },
  exponential: (distance: Formula) => exp(mul(-1, abs(distance))),
} satisfies Record<string, (distance: Formula) => Formula>;

export type ProfileName = keyof typeof profiles;
export const profileNames = Object.keys(profiles) as ProfileName[];

export const scaledDistance = (value: Term, centre: Term, steepness: Term): Formula =>
  mul(sub(value, centre), steepness);

/**
 * What one input multiplies a kernel unit by, given its profile there. With small shares the units add up to a sum of
 * one curve for each input, and with shares of 1 all inputs interact.
 */
export const kernelFactor = (fall: Formula, share: Term): Formula => add(1, mul(share, sub(fall, 1)));
