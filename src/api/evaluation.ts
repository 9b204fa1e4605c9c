import { sum } from '../core/arrays.ts';
import { type Encoding, hasLabels, targetNames } from '../data/encoding.ts';
import type { Errors } from '../data/measures.ts';

type ByTarget = Readonly<Record<string, number>>;
/** Errors in the targets' units, or the share of rows that got the wrong class: for several yes/no targets, the mean of `errorRates`. */
export type Evaluation =
  | {
      readonly rmse: ByTarget;
      readonly mae: ByTarget;
      readonly maxError: ByTarget;
      readonly errorRate?: never;
      readonly errorRates?: never;
    }
  | {
      readonly errorRate: number;
      readonly errorRates?: ByTarget;
      readonly rmse?: never;
      readonly mae?: never;
      readonly maxError?: never;
    };

export function evaluationOf(encoding: Encoding, errors: Errors): Evaluation {
  if (!Array.isArray(errors)) return errors;
  const byTarget = (measure: keyof (typeof errors)[number]) =>
    Object.fromEntries(targetNames(encoding).map((name, index) => [name, errors[index][measure] ?? 0]));
  if (hasLabels(encoding))
    return {
      errorRate: sum(errors.map((own) => own.errorRate ?? 0)) / errors.length,
      errorRates: byTarget('errorRate'),
    };
  return { rmse: byTarget('rmse'), mae: byTarget('mae'), maxError: byTarget('maxError') };
}

/** The error that a target is judged by. NaN without `errors`. */
export const mainError = (errors: Evaluation | undefined, target: string): number =>
  errors?.errorRates?.[target] ?? errors?.errorRate ?? errors?.rmse?.[target] ?? Number.NaN;
