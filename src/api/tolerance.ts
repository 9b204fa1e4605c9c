import { figure } from '../core/words.ts';
import type { Summary } from './result.ts';

const worstError = ({ training, heldOut }: Summary): number =>
  Math.max(...[training, heldOut].flatMap((errors) => Object.values(errors?.maxError ?? {})));

/** A run that stopped early has that as its reason, so its errors must tell. */
export const missesTolerance = (summary: Summary, tolerance?: number): boolean =>
  summary.stop === 'tolerance-not-met' ||
  (summary.stoppedEarly && tolerance !== undefined && !(worstError(summary) <= tolerance));

/** The summary, with a miss that the reason for stopping left unsaid. */
export function withToleranceVerdict(summary: Summary, tolerance?: number): Summary {
  if (!summary.stoppedEarly || !missesTolerance(summary, tolerance)) return summary;
  const verdict = `The tolerance ${tolerance} was not met: the worst error is ${figure(worstError(summary))}.`;
  return { ...summary, stopReason: `${summary.stopReason} ${verdict}` };
}
