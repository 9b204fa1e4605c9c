import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Platform } from '../engine/threads/platform.ts';
import { assumeAddressLimit } from '../wasm/program.ts';
import { addressLimit, usableCores } from './resources.ts';

assumeAddressLimit(addressLimit());

export const nodePlatform: Platform = {
  cores: usableCores(),
  name: `node ${process.versions.node} ${process.arch}`,
  gpuAdapter: async () => (await import('./dawn.ts')).dawnAdapter(),
  spawn() {
    // The parent's own flags, such as --input-type or a loader, may be wrong for this file.
    const worker = new Worker(createRequire(import.meta.url).resolve('#worker'), { execArgv: [] });
    return {
      send: (message) => worker.postMessage(message),
      onMessage: (listener) => worker.on('message', listener),
      onFailure: (listener) =>
        worker.on('error', listener).on('exit', (status) => listener(new Error(`it exited with status ${status}`))),
      end: () => void worker.terminate(),
    };
  },
};
