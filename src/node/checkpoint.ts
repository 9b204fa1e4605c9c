import { existsSync, readFileSync, rmSync } from 'node:fs';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../core/errors.ts';
import type { Checkpoint, EntryKey, JournalStore, RunIdentity } from '../engine/threads/journal.ts';
import { digestOf, fromBytes, outlineDigestOf, toBytes } from './bytes.ts';
import { type Entry, packCheckpoint, unpackCheckpoint } from './checkpoint-format.ts';
import { fileError } from './file-error.ts';
import { replaceFile, setAside } from './output.ts';

/** Writes are spaced out until they take no more than this share of the run. */
const WRITING_SHARE = 0.05;
/** One fixed name, so that a write that was killed leaves nothing behind the next. */
const PART = 'part';

export interface CheckpointOptions {
  /** Go on from the file, if there is one. */
  readonly resume?: boolean;
  /** Seconds between writes, and before the first (default: 5). */
  readonly every?: number;
  readonly onNote?: (note: string) => void;
}

const describe = ({ data, options, start, kernels }: RunIdentity) => ({
  version: manifest.version,
  kernels: String(kernels),
  options: JSON.stringify(options),
  start: digestOf(start),
  data: digestOf(data),
});
type Description = ReturnType<typeof describe>;

const DIFFERENCES: Record<Exclude<keyof Description, 'version'>, (was: string) => string> = {
  kernels: (was) => `it was written with other kernels (${was})`,
  options: (was) => `it was written with other options: ${was}`,
  start: () => 'it started from another model (--from)',
  data: () => 'the data has changed',
};

const nameOf = ({ step, part }: EntryKey) => `${step} ${part}`;

/** Another version of tightfit may take other steps, so a result is filed under the input that it was made from. */
const filed = ({ step, part, input }: EntryKey) => ({
  step,
  part: input === undefined ? part : `${part}/${outlineDigestOf(input)}`,
});

/** One run's checkpoint. Give it to `fit`, save the model, and then call `finish`. */
export class CheckpointFile implements Checkpoint, JournalStore {
  private readonly entries = new Map<string, Entry>();
  private run!: RunIdentity;
  private description?: Description;
  private nextWrite = 0;
  /** Whether the file at `path` is this run's. */
  private owned = false;
  private warned = false;

  constructor(
    readonly path: string,
    private readonly options: CheckpointOptions = {},
  ) {}

  open(run: RunIdentity): JournalStore {
    this.run = run;
    this.schedule(0);
    if (this.options.resume && existsSync(this.path)) this.load();
    else if (this.options.resume) this.options.onNote?.(`There is no ${this.path}, so the fit starts afresh.`);
    return this;
  }

  /** Short runs never need this, which spares them a pass over the data. */
  private get described(): Description {
    this.description ??= describe(this.run);
    return this.description;
  }

  private read(): Buffer {
    try {
      return readFileSync(this.path);
    } catch (error) {
      return fileError('read', this.path)(error as Error);
    }
  }

  private load(): void {
    const { run, entries } = unpackCheckpoint(this.read(), this.path);
    for (const part of Object.keys(DIFFERENCES) as (keyof typeof DIFFERENCES)[])
      if (run[part] !== this.described[part])
        throw new InputError(
          `Cannot resume from ${this.path}: ${DIFFERENCES[part](run[part])}. Undo the change, or leave out --resume to start afresh.`,
        );
    for (const entry of entries) this.entries.set(nameOf(entry), entry);
    this.owned = true;
    const origin =
      run.version === manifest.version ? '' : ' Another version of tightfit wrote it, so some work may be done again.';
    this.options.onNote?.(`Resuming from ${this.path}.${origin}`);
  }

  private schedule(lastWriteMs: number): void {
    this.nextWrite = performance.now() + Math.max(1000 * (this.options.every ?? 5), lastWriteMs / WRITING_SHARE);
  }

  private write(): void {
    const run = this.described;
    const began = performance.now();
    try {
      const previous = this.owned ? undefined : setAside(this.path);
      if (previous) this.options.onNote?.(`An earlier run's checkpoint is now ${previous}.`);
      this.owned = true;
      replaceFile(this.path, packCheckpoint({ run, entries: [...this.entries.values()] }), PART);
    } catch (error) {
      // Space may be free again by the time that the model is ready.
      if (!this.warned) this.options.onNote?.(`${(error as Error).message} The fit goes on.`);
      this.warned = true;
    }
    this.schedule(performance.now() - began);
  }

  get due(): boolean {
    return performance.now() >= this.nextWrite;
  }

  get(key: EntryKey): unknown {
    const entry = this.entries.get(nameOf(filed(key)));
    return entry && fromBytes(entry.bytes);
  }

  put(key: EntryKey, value: unknown): void {
    const entry = { ...filed(key), bytes: toBytes(value) };
    this.entries.set(nameOf(entry), entry);
    if (this.due) this.write();
  }

  forget(after: number, before: number): void {
    for (const [name, { step }] of this.entries) if (step > after && step < before) this.entries.delete(name);
  }

  /** Removes the file, or brings it up to date if a long run stopped early. Says whether there is one to resume. */
  finish({ stoppedEarly }: { readonly stoppedEarly: boolean }): boolean {
    if (stoppedEarly && this.entries.size > 0 && (this.owned || this.due)) {
      this.write();
      return existsSync(this.path);
    }
    if (this.owned) rmSync(this.path, { force: true });
    rmSync(`${this.path}.${PART}`, { force: true });
    return false;
  }
}
