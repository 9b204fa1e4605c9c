import { fitTask } from '../auto/candidates/job.ts';
import { convexifyTask } from '../auto/goals/worst.ts';
import { chainTask } from '../auto/search/chain.ts';
import { walkTask } from '../engine/f32/walk.ts';
import { pruneTask } from '../pruning/prune.ts';
import type { AnyTask } from '../runtime/task.ts';
import { tuneTask } from '../training/kernel/tune.ts';

/** What `fit` and `prune` ask of workers. */
export const libraryTasks: readonly AnyTask[] = [chainTask, convexifyTask, fitTask, tuneTask, walkTask, pruneTask];
