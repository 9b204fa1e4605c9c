import { evaluator } from '../core/formula.ts';
import { norm, scaled } from '../linalg/vector.ts';
import type { Optimizer } from './driver.ts';
import type { RuleKind } from './kind.ts';
import type { Objective } from './objective.ts';
import { adamRule } from './updates/adam.ts';
import { momentumRule } from './updates/momentum.ts';
import type { UpdateRule } from './updates/rule.ts';

/** Full-batch steps by an update rule: gradient descent or Adam. `rate` may depend on the step, counted from 1. */
export function firstOrder(rule: UpdateRule, rate: number | ((step: number) => number)): Optimizer<Objective> {
  const names = [...Object.keys(rule.state), 'weight', 'gradient', 'rate'];
  const updates = [...Object.values(rule.state), rule.weight].map((formula) => evaluator(formula, names));
  const kept = updates.length - 1;
  const variables = new Float64Array(names.length);
  const memory: { steps: number; state?: Float64Array } = { steps: 0 };
  return {
    memory,
    step(objective, from) {
      const gradient = objective.gradient(from.weights);
      const weights = new Float64Array(gradient.length);
      memory.state ??= new Float64Array(kept * gradient.length);
      const [state, steps] = [memory.state, ++memory.steps];
      variables[kept + 2] = rule.rateAt(typeof rate === 'number' ? rate : rate(steps), steps);
      for (let i = 0; i < weights.length; i++) {
        for (let part = 0; part < kept; part++) variables[part] = state[i * kept + part];
        variables[kept] = from.weights[i];
        variables[kept + 1] = gradient[i];
        for (let part = 0; part < kept; part++) state[i * kept + part] = updates[part](variables);
        weights[i] = updates[kept](variables);
      }
      return { weights, value: objective.value(weights) };
    },
  };
}

export const gdKind: RuleKind = {
  reads: ['momentum'],
  usualRate: 0.01,
  rule: ({ momentum = 0.5 }) => momentumRule(momentum),
};
export const sgdKind: RuleKind = { ...gdKind, usualBatch: { always: 1 } };
export const adamKind: RuleKind = { usualRate: 0.003, usualBatch: { ifLarge: 32 }, rule: () => adamRule() };

/** The objective with its gradient scaled to length 1 (Gui 6.1.1). */
export const unitGradient = (objective: Objective): Objective => ({
  value: (weights) => objective.value(weights),
  gradient(weights) {
    const gradient = objective.gradient(weights);
    return scaled(gradient, 1 / (norm(gradient) || 1));
  },
});
