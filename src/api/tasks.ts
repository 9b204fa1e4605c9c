import { convexifyTask } from '../auto/goals/worst.ts';
import { stepTask } from '../auto/run.ts';
import { walkTask } from '../engine/f32/walk.ts';
import { pruneTask } from '../pruning/prune.ts';
import type { AnyTask } from '../runtime/task.ts';
import { tuneTask } from '../training/kernel/tune.ts';

/** What `fit` and `prune` ask of workers. */
export const libraryTasks: readonly AnyTask[] = [stepTask, convexifyTask, tuneTask, walkTask, pruneTask];
