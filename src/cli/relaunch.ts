/** Under `ulimit -v`, WebAssembly needs a flag that Node takes only as it starts. */
import { once } from 'node:events';
import { addressLimit } from '../node/resources.ts';
import { onSignals } from './signals.ts';

/** Bounds are then checked by code, and not by 10 GB of guard addresses round each memory. */
const FLAG = '--disable-wasm-trap-handler';

export function needsRelaunch(): boolean {
  if (!process.execArgv.includes(FLAG)) return addressLimit() < Infinity;
  // A parent that is killed outright cannot pass that on.
  process.once('disconnect', () => process.kill(process.pid, 'SIGKILL')).channel?.unref();
  return false;
}

/** Runs the same command in a child that has the flag, and ends as it does. */
export async function relaunch(): Promise<void> {
  const { fork } = await import('node:child_process');
  // A child inherits only the standard streams, and so not the pipe of a shell's <(…).
  const args = process.argv.slice(2).map((arg) => arg.replace(/(?<=^|=)\/dev\/fd\//, `/proc/${process.pid}/fd/`));
  const child = fork(process.argv[1], args, { execArgv: [...process.execArgv, FLAG] });
  const stopListening = onSignals((name) => child.kill(name));
  const [status, signal] = await once(child, 'exit');
  stopListening();
  if (signal) process.kill(process.pid, signal);
  process.exitCode = status ?? 1;
}
