import { existsSync, readFileSync, rmSync } from 'node:fs';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../core/errors.ts';
import { checkIsOptions } from '../options/option.ts';
import type { Checkpoint, EntryKey, JournalStore, RunIdentity } from '../runtime/journal.ts';
import { BUILD } from './build.ts';
import { digestOf, fromBytes, toBytes } from './bytes.ts';
import { type CheckpointData, type Entry, packCheckpoint, unpackCheckpoint } from './checkpoint-format.ts';
import { fileError, pathOf } from './file-error.ts';
import { addFile, identityAt, numberedFiles, partFiles, replaceFile, statOf } from './whole-file.ts';

/** Writes are spaced out until they take no more than this share of the run. */
const WRITING_SHARE = 0.05;

export interface CheckpointOptions {
  /** Go on from the file, if there is one. */
  readonly resume?: boolean;
  /** Seconds between writes, and before the first (default: 5). */
  readonly every?: number;
  readonly onNote?: (note: string) => void;
}

const describe = ({ data, options, start, kernels }: RunIdentity) => ({
  version: manifest.version,
  build: BUILD,
  kernels: String(kernels),
  options: JSON.stringify(options),
  start: digestOf(start),
  data: digestOf(data),
});
type Description = ReturnType<typeof describe>;

const DIFFERENCES: Record<Exclude<keyof Description, 'version' | 'build'>, (was: string) => string> = {
  kernels: (was) => `it was written with other kernels (${was})`,
  options: (was) => `it was written with other options: ${was}`,
  start: () => 'it started from another model (--from)',
  data: () => 'the data has changed',
};

const nameOf = ({ step, part }: EntryKey) => `${step} ${part}`;

function readCheckpoint(path: string): CheckpointData {
  try {
    return unpackCheckpoint(readFileSync(path), path);
  } catch (error) {
    return fileError('read', path)(error as Error);
  }
}

const changedAt = (path: string) => Number(statOf(path)?.mtimeMs ?? 0);

/**
 * One run's checkpoint. Give it to `fit`, save the model, and then call `finish`.
 * Runs that are given the same path each keep a file of their own, all but one under a numbered name.
 */
export class CheckpointFile implements Checkpoint, JournalStore {
  private readonly entries = new Map<string, Entry>();
  private readonly began = Date.now();
  private run!: RunIdentity;
  private description?: Description;
  private nextWrite = 0;
  /** The identities of the file that was at the path before this run, and of the file that is this run's. */
  private earlier?: string;
  private own?: string;
  private warned = false;
  /** The inputs of one step share most of their arrays. */
  private hashed = { step: -1, arrays: new WeakMap<ArrayBufferView, string>() };

  private readonly wanted: string;

  constructor(
    file: string | URL,
    private readonly options: CheckpointOptions = {},
  ) {
    this.wanted = pathOf(file);
    checkIsOptions(options);
  }

  /** Where the checkpoint is, or will be. */
  get path(): string {
    return this.ownFile() ?? this.wanted;
  }

  /** Another run may have renamed it. */
  private ownFile(): string | undefined {
    if (!this.own) return undefined;
    const isOwn = (file: string) => identityAt(file) === this.own;
    return isOwn(this.wanted) ? this.wanted : numberedFiles(this.wanted).find(isOwn);
  }

  open(run: RunIdentity): JournalStore {
    this.run = run;
    this.earlier = identityAt(this.wanted);
    this.schedule(0);
    if (this.options.resume) this.resume();
    return this;
  }

  /** Short runs never need this, which spares them a pass over the data. */
  private get described(): Description {
    this.description ??= describe(this.run);
    return this.description;
  }

  private resume(): void {
    const { wanted } = this;
    const files = [wanted, ...numberedFiles(wanted)].sort((a, b) => changedAt(b) - changedAt(a));
    const resumed = files.find((file) => this.load(file));
    const note = resumed ? `Resuming from ${resumed}.` : `${this.whyNotResumed()}, so the fit starts afresh.`;
    this.options.onNote?.(note);
  }

  private load(file: string): boolean {
    let found: CheckpointData;
    try {
      found = readCheckpoint(file);
    } catch {
      return false;
    }
    if (Object.entries(this.described).some(([part, value]) => found.run[part] !== value)) return false;
    for (const entry of found.entries) this.entries.set(nameOf(entry), entry);
    this.own = identityAt(file);
    return true;
  }

  /** Throws where the user may want to undo something first. */
  private whyNotResumed(): string {
    const { wanted } = this;
    if (!existsSync(wanted)) return `There is no ${wanted}`;
    const { run } = readCheckpoint(wanted);
    const parts = Object.keys(DIFFERENCES) as (keyof typeof DIFFERENCES)[];
    // Other code may make another result of the same input, so nothing that it saved can be shown to hold.
    const part = run.build === BUILD ? parts.find((own) => run[own] !== this.described[own]) : undefined;
    if (!part)
      return `Another version of tightfit (${run.version}) wrote ${wanted}. It is kept, but cannot be trusted here`;
    throw new InputError(
      `Cannot resume from ${wanted}: ${DIFFERENCES[part](run[part])}. Undo the change, or leave out --resume to start afresh.`,
    );
  }

  private schedule(lastWriteMs: number): void {
    this.nextWrite = performance.now() + Math.max(1000 * (this.options.every ?? 5), lastWriteMs / WRITING_SHARE);
  }

  private write(): void {
    const run = this.described;
    const began = performance.now();
    try {
      const [bytes, own] = [packCheckpoint({ run, entries: [...this.entries.values()] }), this.ownFile()];
      if (own) replaceFile(own, bytes);
      const { file, previous } = own ? { file: own, previous: undefined } : addFile(this.wanted, bytes, this.earlier);
      this.own = identityAt(file);
      if (previous) this.options.onNote?.(`An earlier run's checkpoint is now ${previous}.`);
    } catch (error) {
      // Space may be free again by the time that the model is ready.
      if (!this.warned) this.options.onNote?.(`${(error as Error).message} The fit goes on.`);
      this.warned = true;
    }
    this.schedule(performance.now() - began);
  }

  /** A result is filed under all of the input that it was made from. */
  private filed({ step, part, input }: EntryKey) {
    if (input === undefined) return { step, part };
    if (this.hashed.step !== step) this.hashed = { step, arrays: new WeakMap() };
    return { step, part: `${part}/${digestOf(input, this.hashed.arrays)}` };
  }

  get due(): boolean {
    return performance.now() >= this.nextWrite;
  }

  get(key: EntryKey): unknown {
    const entry = this.entries.get(nameOf(this.filed(key)));
    return entry && fromBytes(entry.bytes);
  }

  put(key: EntryKey, value: unknown): void {
    const entry = { ...this.filed(key), bytes: toBytes(value) };
    this.entries.set(nameOf(entry), entry);
    if (this.due) this.write();
  }

  forget(after: number, before: number): void {
    for (const [name, { step }] of this.entries) if (step > after && step < before) this.entries.delete(name);
  }

  /** Removes the file, or brings it up to date if a long run stopped early. Says whether there is one to resume. */
  finish({ stoppedEarly }: { readonly stoppedEarly: boolean }): boolean {
    const keeps = stoppedEarly && this.entries.size > 0 && (this.own !== undefined || this.due);
    if (keeps) this.write();
    const own = this.ownFile();
    if (own && !keeps) rmSync(own, { force: true });
    // A write takes moments, so one that began before this run did was killed.
    for (const part of partFiles(own ?? this.wanted)) if (changedAt(part) < this.began) rmSync(part, { force: true });
    return keeps && own !== undefined;
  }
}
