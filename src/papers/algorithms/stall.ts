import { counted, figure } from '../../core/words.ts';
import type { StopRule } from '../../optimize/stop-rules.ts';

/** The thesis's test of progress: the criterion moved by at most `change` (TS) in a stretch of `epochs` (TE). */
export interface Stall {
  readonly epochs: number;
  readonly change: number;
}

export const settled =
  ({ epochs, change }: Stall): StopRule =>
  (values) => {
    const last = values.length - 1;
    if (last === 0 || last % epochs !== 0 || Math.abs(values[last - epochs] - values[last]) > change) return undefined;
    const message = `the criterion moved by under ${figure(change)} in ${counted(epochs, 'epoch')}.`;
    return { code: 'converged', message };
  };
