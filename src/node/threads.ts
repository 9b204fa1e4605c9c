/** Both ends of Node's worker threads. */
import { parentPort, type Worker } from 'node:worker_threads';
import type { Platform } from '../runtime/platform.ts';
import { type AnyTask, serveTasks } from '../runtime/task.ts';
import { assumeAddressLimit } from '../wasm/memory.ts';
import { addressLimit, usableCores } from './resources.ts';

/** The parent's own flags, such as --input-type or a loader, may be wrong for a worker. */
const OPTIONS = { execArgv: [] };

export function platformOf(start: (options: typeof OPTIONS) => Worker): Platform {
  assumeAddressLimit(addressLimit());
  return {
    cores: usableCores(),
    name: `node ${process.versions.node} ${process.arch}`,
    gpuAdapter: async () => (await import('./dawn.ts')).dawnAdapter(),
    spawn() {
      const worker = start(OPTIONS);
      return {
        send: (message) => worker.postMessage(message),
        onMessage: (listener) => worker.on('message', listener),
        onFailure: (listener) =>
          worker.on('error', listener).on('exit', (status) => listener(new Error(`it exited with status ${status}`))),
        end: () => void worker.terminate(),
      };
    },
  };
}

export function serveParent(tasks: readonly AnyTask[]): void {
  assumeAddressLimit(addressLimit());
  serveTasks(
    { send: (reply) => parentPort?.postMessage(reply), onMessage: (listener) => parentPort?.on('message', listener) },
    tasks,
  );
}
