import { parentPort } from 'node:worker_threads';
import { libraryTasks } from '../api/tasks.ts';
import { serveTasks } from '../engine/threads/task.ts';
import { trialTask } from '../experiments/trial.ts';
import { assumeAddressLimit } from '../wasm/program.ts';
import { reportTask } from './report-thread.ts';
import { addressLimit } from './resources.ts';
import { sweepTask } from './sweep/task.ts';

assumeAddressLimit(addressLimit());
serveTasks(
  { send: (reply) => parentPort?.postMessage(reply), onMessage: (listener) => parentPort?.on('message', listener) },
  [...libraryTasks, trialTask, sweepTask, reportTask],
);
