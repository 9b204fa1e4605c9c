import { libraryTasks } from '../api/tasks.ts';
import { trialTask } from '../papers/experiments/trial.ts';
import { reportTask } from './report-thread.ts';
import { preloadTask, sweepTask } from './sweep/task.ts';
import { serveParent } from './threads.ts';

serveParent([...libraryTasks, trialTask, preloadTask, sweepTask, reportTask]);
