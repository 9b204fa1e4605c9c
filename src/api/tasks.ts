import { fitTask } from '../auto/candidates/job.ts';
import { convexifyTask } from '../auto/goals/worst.ts';
import { chainTask } from '../auto/search/chain.ts';
import { walkTask } from '../engine/batch/wasm/walk.ts';
import type { AnyTask } from '../engine/threads/task.ts';
import { tuneTask } from '../training/kernel/tune.ts';
import { pruneTask } from '../training/pruning/prune.ts';

/** What `fit` and `prune` ask of workers. */
export const libraryTasks: readonly AnyTask[] = [chainTask, convexifyTask, fitTask, tuneTask, walkTask, pruneTask];
