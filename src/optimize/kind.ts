import type { Optimizer } from './driver.ts';
import type { CurvedObjective } from './objective.ts';
import type { UpdateRule } from './updates/rule.ts';

/** The options that only some optimisers read. */
export interface Constants {
  readonly rate?: number;
  readonly momentum?: number;
  readonly damping?: number;
}

/** Steps on all rows at once. */
export interface StepKind {
  readonly reads?: readonly (keyof Constants)[];
  /** Whether it keeps a number for each pair of weights. */
  readonly holdsMatrix?: boolean;
  create(constants: Constants): Optimizer<CurvedObjective>;
}

/** An update rule at a given rate, which also works in mini-batches. */
export interface RuleKind {
  readonly reads?: readonly (keyof Constants)[];
  readonly usualRate: number;
  /** The rows in a batch, where none is given: for any network, and for one that needs batches. */
  readonly usualBatch?: { readonly always?: number; readonly ifLarge?: number };
  rule(constants: Constants): UpdateRule;
}

/** What a name of `--optimizer` stands for. */
export type OptimizerKind = StepKind | RuleKind;
