import { abs, add, div, mul, sqrt, square, sub, variable } from '../../core/formula.ts';
import { gradient, rate, type UpdateRule, weight } from './rule.ts';

/** Adam (Kingma and Ba) with decoupled weight decay, and a decoupled `lasso` that pulls weights to 0. The bias correction is folded into the rate. */
export function adamRule({ decay = 0, lasso = 0, beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8 } = {}): UpdateRule {
  const first = add(mul(beta1, variable('first')), mul(1 - beta1, gradient));
  const second = add(mul(beta2, variable('second')), mul(1 - beta2, square(gradient)));
  const shrinkage = add(mul(decay, weight), mul(lasso, div(weight, add(abs(weight), 1e-4))));
  const direction = add(div(first, add(sqrt(second), epsilon)), shrinkage);
  return {
    state: { first, second },
    weight: sub(weight, mul(rate, direction)),
    rateAt: (at, step) => (at * Math.sqrt(1 - beta2 ** step)) / (1 - beta1 ** step),
  };
}
