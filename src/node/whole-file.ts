/** Puts files in place whole, and loses none to a full disk or to another process that wants the same name. */
import * as fs from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { fileError } from './file-error.ts';

export type Content = string | Uint8Array;

/** Where a result went, and the new name of the file that was there before. */
export interface Saved {
  readonly file: string;
  readonly previous?: string;
}

/** Windows refuses a rename while a virus scanner or an indexer has the file open. */
const BUSY = ['EPERM', 'EACCES', 'EBUSY'];
const RENAME_WAITS_MS = [10, 20, 50, 100, 200, 400, 800, 1600];
const MOST_LINKS = 40;

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';

/** Inode numbers on Windows and on network disks are too large for a double. */
export function statOf(path: string, stat: typeof fs.statSync = fs.statSync): fs.BigIntStats | undefined {
  try {
    return stat(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Tells one writing of a file from any other, under whichever name. */
export function identityAt(path: string): string | undefined {
  const found = statOf(path, fs.lstatSync);
  return found && [found.dev, found.ino, found.size, found.mtimeNs].join();
}

/** The place that a name leads to through any links, whether or not a file is there yet. */
export function realPath(path: string, links = 0): string {
  if (!fs.existsSync(dirname(path))) return resolve(path);
  const folder = fs.realpathSync.native(dirname(path));
  const isLink = links < MOST_LINKS && statOf(path, fs.lstatSync)?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, fs.readlinkSync(path)), links + 1) : join(folder, basename(path));
}

function rename(from: string, to: string): void {
  for (let attempt = 0; ; attempt++) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      if (!BUSY.includes(codeOf(error)) || attempt === RENAME_WAITS_MS.length) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_WAITS_MS[attempt]);
    }
  }
}

/** False if the file that `create` would make exists. */
function isCreated(create: () => void): boolean {
  try {
    create();
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Gives a file a second name, unless that is taken. */
const isClaimed = (part: string, name: string): boolean =>
  isCreated(() => {
    try {
      fs.linkSync(part, name);
    } catch {
      // FAT and some network disks have no links.
      fs.copyFileSync(part, name, fs.constants.COPYFILE_EXCL);
    }
  });

/** The name `runs.model.json` as `runs.model.` and `.json`, between which a number goes. */
const halvesOf = (path: string) => [`${path.slice(0, path.length - extname(path).length)}.`, extname(path)];

function firstNumbered(path: string, claim: (name: string) => boolean): string {
  for (let number = 1; ; number++) {
    const name = halvesOf(path).join(String(number));
    if (claim(name)) return name;
  }
}

/** The files beside `path` whose names match `between` after `start` and before `end`. */
function filesNamed(path: string, [start, end]: string[], between: RegExp): string[] {
  const folder = path.slice(0, path.length - basename(path).length);
  return (statOf(dirname(path))?.isDirectory() ? fs.readdirSync(dirname(path)) : [])
    .map((name) => folder + name)
    .filter((name) => name.startsWith(start) && name.endsWith(end))
    .filter((name) => between.test(name.slice(start.length, name.length - end.length)));
}

export const numberedFiles = (path: string): string[] => filesNamed(path, halvesOf(path), /^\d+$/);
/** What writes to `path` left behind, or are still writing. */
export const partFiles = (path: string): string[] => filesNamed(path, [`${path}.`, '.part'], /^[\da-f]{8}$/);

/** Renames a file to a free numbered name. Nothing if another process has just moved it. */
function setAside(path: string): string | undefined {
  const free = firstNumbered(path, (name) => isCreated(() => fs.closeSync(fs.openSync(name, 'wx'))));
  try {
    rename(path, free);
    return free;
  } catch (error) {
    fs.rmSync(free, { force: true });
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** A process id would not do, since containers and machines that share a folder repeat them. */
const TAG = Buffer.from(crypto.getRandomValues(new Uint8Array(4))).toString('hex');

/**
 * Writes the content beside `place`, and has it moved only once all of it is on the disk.
 * The write-file-atomic package takes a short write for a whole one, so on a full disk it destroys the old file.
 */
function viaPart<Result>(path: string, place: string, content: Content, move: (part: string) => Result): Result {
  const [part, mode] = [`${place}.${TAG}.part`, statOf(path)?.mode];
  try {
    fs.writeFileSync(part, content, { flush: true, mode: Number(mode ?? 0o666) });
  } catch (error) {
    if (fs.existsSync(part)) fs.rmSync(part);
    fileError('write', path)(error as Error);
  }
  try {
    return move(part);
  } catch (error) {
    return fileError('write', path, `The finished file is kept as ${part}.`)(error as Error);
  }
}

export function replaceFile(path: string, content: Content): void {
  const place = realPath(path);
  viaPart(path, place, content, (part) => rename(part, place));
}

/**
 * Saves a file and replaces none. The one that was `earlier` at `path` gets a numbered name. If another run has put
 * its own there since, that stays, and this file gets the numbered name.
 */
export function addFile(path: string, content: Content, earlier: string | undefined): Saved {
  return viaPart(path, path, content, (part) => {
    const previous = earlier && identityAt(path) === earlier ? setAside(path) : undefined;
    const file = isClaimed(part, path) ? path : firstNumbered(path, (name) => isClaimed(part, name));
    fs.rmSync(part, { force: true, maxRetries: 10 });
    return { file, previous };
  });
}
