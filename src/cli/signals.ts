import { closeSync, fstatSync } from 'node:fs';
import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Under npx or npm run, one Ctrl-C arrives twice: from the terminal, and passed on by the parent. */
const ECHO_MS = 500;

/** Node aborts if it cannot restore a terminal's settings as it exits, unless the stream is closed. */
function releaseTerminal(): void {
  for (const stream of [0, 1, 2]) if (fstatSync(stream).isCharacterDevice()) closeSync(stream);
}

/** Calls `listener` on each signal that asks for an end, until the returned function is called. */
export function onSignals(listener: (name: NodeJS.Signals) => void): () => void {
  for (const name of SIGNALS) process.on(name, listener);
  const onHangUp = () => process.once('exit', releaseTerminal);
  process.once('SIGHUP', onHangUp);
  return () => {
    for (const name of SIGNALS) process.off(name, listener);
    process.off('SIGHUP', onHangUp);
  };
}

/**
 * Runs a job that Ctrl-C, SIGTERM or a closed terminal asks to wind up, and sets the exit status to 130, 143 or 129.
 * A second signal ends the process at once.
 */
export async function interruptible<Result>(job: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stopper = new AbortController();
  let first: { status: number; at: number } | undefined;
  const stopListening = onSignals((name) => {
    first ??= { status: 128 + constants.signals[name], at: performance.now() };
    process.exitCode = first.status;
    // The terminal and the shell each send SIGHUP, and neither is impatient.
    if (name !== 'SIGHUP' && performance.now() - first.at > ECHO_MS) process.exit();
    stopper.abort();
  });
  try {
    return await job(stopper.signal);
  } finally {
    // A signal that came during the job's last stretch is delivered only after a whole turn of the event loop.
    await nextTurn().then(nextTurn);
    if (first) process.exitCode = first.status;
    else stopListening();
  }
}
