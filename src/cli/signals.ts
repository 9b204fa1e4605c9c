import { constants } from 'node:os';

export const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** Under npx or npm run, one Ctrl-C arrives twice: from the terminal, and passed on by the parent. */
const ECHO_MS = 500;

/**
 * Runs a job that Ctrl-C or SIGTERM asks to wind up, and then sets the exit status to 130 or 143.
 * A second signal ends the process at once.
 */
export async function interruptible<Result>(job: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stopper = new AbortController();
  let first: { status: number; at: number } | undefined;
  const onSignal = (name: (typeof SIGNALS)[number]) => {
    first ??= { status: 128 + constants.signals[name], at: performance.now() };
    if (performance.now() - first.at > ECHO_MS) process.exit(first.status);
    stopper.abort();
  };
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    return await job(stopper.signal);
  } finally {
    if (first) process.exitCode = first.status;
    else for (const name of SIGNALS) process.off(name, onSignal);
  }
}
