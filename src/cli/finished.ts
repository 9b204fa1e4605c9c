import type { Summary } from '../api/result.ts';

/** Whether a run's model may take the place of an earlier one. */
export const isFinished = ({ stop, stoppedEarly }: Summary, signal: AbortSignal): boolean =>
  !stoppedEarly && stop !== 'diverged' && !signal.aborted;
