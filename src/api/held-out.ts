import { figure } from '../core/words.ts';
import { mainError } from './evaluation.ts';
import type { Summary } from './result.ts';

/** A sentence if, as printed, the model seems to do better on new rows than on its own. */
export function heldOutRemarks({ targets, heldOut, kept, training, stop }: Summary): string[] {
  const printed = (errors: Summary['heldOut'], target: string) => Number(figure(mainError(errors, target)));
  const isBelow = targets.some((target) => printed(heldOut, target) < printed(kept ?? training, target));
  return isBelow && stop !== 'exact'
    ? ['The held-out error is an estimate, so it can fall below the training error, as here. Expect the larger.']
    : [];
}
