import { add, mul, sub, variable } from '../../core/formula.ts';
import { gradient, rate, type UpdateRule, weight } from './rule.ts';

/** Gradient descent with momentum. */
export function momentumRule(momentum: number): UpdateRule {
  const velocity = add(mul(momentum, variable('velocity')), gradient);
  return {
    state: momentum === 0 ? {} : { velocity },
    weight: sub(weight, mul(rate, velocity)),
    momentum,
    rateAt: (at) => at,
  };
}
