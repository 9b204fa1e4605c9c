import { type Formula, variable } from '../../core/formula.ts';

/** How one weight moves, given its gradient. Every engine emits its update from these formulas. */
export interface UpdateRule {
  /** What is kept for each weight, by variable name, with its next value. All start at 0. */
  readonly state: Readonly<Record<string, Formula>>;
  /** The weight's next value. */
  readonly weight: Formula;
  /** Set if the rule is plain momentum, whose steps at a gradient of 0 can be caught up later in closed form. */
  readonly momentum?: number;
  /** The rate that the formulas take at a step, counted from 1. */
  rateAt(rate: number, step: number): number;
}

export const weight = variable('weight');
export const gradient = variable('gradient');
export const rate = variable('rate');
