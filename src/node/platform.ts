import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { platformOf } from './threads.ts';

/** The CLI's threads, which also run sweeps, experiments and reports. */
export const nodePlatform = platformOf(
  (options) => new Worker(createRequire(import.meta.url).resolve('#worker'), options),
);
