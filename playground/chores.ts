/** Calls of the library that may take seconds, each in a worker of its own. */
import type { chores } from './chores-worker.ts';
import ChoresWorker from './chores-worker.ts?worker&inline';

type Chores = typeof chores;

export function inWorker<Name extends keyof Chores>(
  signal: AbortSignal,
  name: Name,
  ...given: Parameters<Chores[Name]>
) {
  const worker = new ChoresWorker();
  return new Promise<Awaited<ReturnType<Chores[Name]>>>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.output));
    worker.onerror = ({ message }) => reject(new Error(`A worker died: ${message}`));
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.postMessage({ name, given });
  }).finally(() => worker.terminate());
}
