import { InputError } from '../core/errors.ts';
import type { Platform, Port } from '../runtime/platform.ts';
import type { WorkerMessage } from './messages.ts';

/** One script serves both a page and a pool. A worker's name tells it which. */
export type Role = 'tightfit' | 'tightfit pool';

export const portOf = <Sent, Received>(port: MessagePort): Port<Sent, Received> => ({
  send: (message) => port.postMessage(message),
  onMessage(listener) {
    port.onmessage = ({ data }) => listener(data);
  },
});

/** For use inside a worker. The page starts and ends the pool, since Chromium may never release a worker's own workers. */
export const workerPlatform = (): Platform => ({
  cores: navigator.hardwareConcurrency,
  name: navigator.userAgent,
  spawn() {
    const { port1, port2 } = new MessageChannel();
    postMessage({ kind: 'spawn', port: port2 } satisfies WorkerMessage, { transfer: [port2] });
    // The page ends the whole job if any worker fails.
    return { ...portOf(port1), onFailure: () => undefined, end: () => port1.close() };
  },
  async gpuAdapter() {
    const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
    if (adapter) return adapter;
    throw new InputError(
      "This browser offers no WebGPU adapter. Use one that does, on a page served over HTTPS or from localhost, or set device to 'cpu'.",
    );
  },
});
