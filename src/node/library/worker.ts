import { libraryTasks } from '../../api/tasks.ts';
import { serveParent } from '../threads.ts';

serveParent(libraryTasks);
