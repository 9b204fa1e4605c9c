import { InputError } from '../core/errors.ts';
import type { Platform, Thread } from '../engine/threads/platform.ts';

/** One script serves both a page and a pool. A worker's name tells it which. */
export type Role = 'tightfit' | 'tightfit pool';

export function startWorker<Sent, Received>(url: string, name: Role): Thread<Sent, Received> {
  const worker = new Worker(url, { name });
  const refused = "it could not start. If the page has a Content-Security-Policy, it must allow 'worker-src blob:'";
  return {
    send: (message) => worker.postMessage(message),
    onMessage: (listener) => worker.addEventListener('message', ({ data }) => listener(data)),
    onFailure: (listener) => worker.addEventListener('error', ({ message }) => listener(new Error(message || refused))),
    end: () => worker.terminate(),
  };
}

const starts: Promise<unknown>[] = [];

/** Chromium may never release a worker that is ended while a child of its own is starting. */
export const poolStarted = (): Promise<unknown> => Promise.all(starts);

function startPoolWorker<Sent, Received>(): Thread<Sent, Received> {
  const thread = startWorker<Sent, Received>(location.href, 'tightfit pool');
  const started = new Promise((resolve) => {
    thread.onMessage(resolve);
    thread.onFailure(resolve);
  });
  starts.push(started);
  // It ends with this worker. Ending it just before can leave both running in Chromium.
  return { ...thread, end: () => undefined };
}

/** For use inside a worker, which starts copies of itself. */
export const workerPlatform = (): Platform => ({
  cores: navigator.hardwareConcurrency,
  name: navigator.userAgent,
  spawn: startPoolWorker,
  async gpuAdapter() {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    if (adapter) return adapter;
    throw new InputError(
      "This browser offers no WebGPU adapter. Use one that does, on a page served over HTTPS or from localhost, or set device to 'cpu'.",
    );
  },
});
