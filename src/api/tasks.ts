import { walkTask } from '../engine/batch/wasm/walk.ts';
import type { AnyTask } from '../engine/threads/task.ts';
import { memberTask } from '../strategy/committee/member.ts';
import { convexifyTask } from '../strategy/goals/worst.ts';
import { chainTask } from '../strategy/search/chain.ts';
import { pruneTask } from '../training/pruning/prune.ts';

/** What `fit` and `prune` ask of workers. */
export const libraryTasks: readonly AnyTask[] = [chainTask, convexifyTask, memberTask, walkTask, pruneTask];
