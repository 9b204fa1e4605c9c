import { Worker } from 'node:worker_threads';
import { platformOf } from '../threads.ts';
import source from './worker-source.ts';

/** A worker made from a string needs no file beside it, and so survives the bundling of a user's program. */
export const libraryPlatform = platformOf((options) => new Worker(source, { ...options, eval: true }));
