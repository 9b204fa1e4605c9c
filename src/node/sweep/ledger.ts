import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Progress } from '../../core/monitor.ts';
import { counted } from '../../core/words.ts';
import { type Job, type Outcome, outcomeSchema } from '../../sweep/job.ts';
import type { RunJobs } from '../../sweep/sweep.ts';
import { BUILD } from '../build.ts';
import { digestOf } from '../bytes.ts';
import { replaceFile } from '../whole-file.ts';
import type { Executor } from './executor.ts';

const storedSchema = v.pipe(v.string(), v.parseJson(), outcomeSchema);

/** Equal work has one name, so it cannot be queued or counted twice. */
const idOf = (job: Job): string => digestOf([BUILD, job]);

/** Keeps each finished fit in a file of its own, and runs only the others. A failure is not kept, and so is tried again. */
export class Ledger {
  readonly counts = { done: 0, skipped: 0, failed: 0 };

  constructor(
    private readonly folder: string,
    private readonly executor: Executor,
    private readonly onProgress: (progress: Progress) => void,
  ) {}

  private pathOf = (id: string) => join(this.folder, `${id}.json`);

  private recall(id: string): Outcome | undefined {
    if (!existsSync(this.pathOf(id))) return undefined;
    const { success, output } = v.safeParse(storedSchema, readFileSync(this.pathOf(id), 'utf8'));
    return success ? output : undefined;
  }

  runJobs: RunJobs = async (jobs, stage) => {
    const outcomes = new Map<string, Outcome>();
    const pending = new Map<string, Job>();
    for (const job of jobs) {
      const id = idOf(job);
      const known = this.recall(id);
      if (known) outcomes.set(id, known);
      else pending.set(id, job);
    }
    const total = outcomes.size + pending.size;
    const report = () =>
      this.onProgress({
        stage: `${stage}: ${outcomes.size} of ${counted(total, 'fit')}`,
        fraction: outcomes.size / total,
      });
    this.counts.skipped += outcomes.size;
    if (pending.size > 0) {
      report();
      await this.executor.run(pending, (id, outcome) => {
        if (outcome.kind !== 'failed') replaceFile(this.pathOf(id), JSON.stringify(outcome));
        this.counts[outcome.kind === 'failed' ? 'failed' : 'done']++;
        outcomes.set(id, outcome);
        report();
      });
    }
    return outcomes.size === total ? (job) => outcomes.get(idOf(job)) as Outcome : undefined;
  };
}
