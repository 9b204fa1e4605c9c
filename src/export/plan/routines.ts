import type { Job } from '../language.ts';
import { jacobianPlanOf } from './jacobian.ts';
import { endsOf, type PlanOptions, planOf } from './plan.ts';
import { JACOBIAN, type Step, type Vector } from './step.ts';

/** One function of an export. */
export interface Routine {
  readonly name: 'predict' | 'jacobian';
  readonly steps: readonly Step[];
  /** What it gives: the outputs, and then the Jacobian if it has one. */
  readonly results: readonly Vector[];
}

export function routinesOf({ operations, derivatives }: Job, options?: PlanOptions): Routine[] {
  const { input, output } = endsOf(operations);
  const predict: Routine = { name: 'predict', steps: planOf(operations, options), results: [output] };
  if (!derivatives) return [predict];
  const results = [output, { name: JACOBIAN, size: output.size * input.size }];
  return [predict, { name: 'jacobian', steps: jacobianPlanOf(operations, options), results }];
}
