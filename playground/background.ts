/** Calls of the library that may take seconds, each in a worker of its own. */
import type { calls } from './background-worker.ts';
import BackgroundWorker from './background-worker.ts?worker&inline';

type Calls = typeof calls;

export function inWorker<Name extends keyof Calls>(signal: AbortSignal, name: Name, ...given: Parameters<Calls[Name]>) {
  const worker = new BackgroundWorker();
  return new Promise<Awaited<ReturnType<Calls[Name]>>>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.output));
    worker.onerror = ({ message }) => reject(new Error(`A worker died: ${message}`));
    signal.addEventListener('abort', () => reject(signal.reason));
    worker.postMessage({ name, given });
  }).finally(() => worker.terminate());
}
