import * as fs from 'node:fs';
import { access } from 'node:fs/promises';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { InputError } from '../core/errors.ts';
import { fileError } from './file-error.ts';
import { addFile, type Content, identityAt, realPath, replaceFile, type Saved, statOf } from './whole-file.ts';

export type { Saved };

export interface Destination {
  readonly file: string;
  /** An earlier file is replaced only if the user named it and the run succeeded, and a model only by a model. */
  save(content: Content, succeeded?: boolean): Promise<Saved>;
}

/** A device or a pipe, such as /dev/stdout, which must be written to and never replaced. */
export function isStream(path: string): boolean {
  const found = statOf(path);
  return found !== undefined && !found.isFile() && !found.isDirectory();
}

/** Writes a whole file or nothing. */
export async function writeWhole(path: string, content: Content): Promise<void> {
  if (isStream(path)) await fs.promises.writeFile(path, content).catch(fileError('write', path));
  else replaceFile(path, content);
}

/** Models and checkpoints are JSON objects, however they were laid out since. No report or export is one. */
const isJsonObject = (start: Content): boolean => /^\s*\{/.test(Buffer.from(start.slice(0, 64)).toString());

async function holdsJsonObject(path: string): Promise<boolean> {
  const file = await fs.promises.open(path).catch(() => undefined);
  if (!file) return false;
  return isJsonObject((await file.read().finally(() => file.close())).buffer);
}

async function refuseUnwritable(file: string): Promise<void> {
  if (file === '') throw new InputError('The name of the output file is empty.');
  if (statOf(file)?.isDirectory() || /[/\\]$/.test(file))
    throw new InputError(`Cannot write ${file}: it names a folder. Give the name of a file.`);
  const refused = fileError('write', file);
  await access(file, fs.constants.W_OK).catch((error) => error.code === 'ENOENT' || refused(error));
  // A file is written beside its final name and then moved there.
  if (!isStream(file)) await access(dirname(realPath(file)), fs.constants.W_OK).catch(refused);
}

/** The file itself or, for a folder, its IDX files. */
async function filesReadAt(input: string): Promise<string[]> {
  const names = await fs.promises.readdir(input).catch(() => undefined);
  return names?.filter((name) => name.includes('-ubyte')).map((name) => join(input, name)) ?? [input];
}

async function refuseInputs(file: string, inputs: readonly string[]): Promise<void> {
  const found = statOf(file);
  if (!found?.isFile()) return;
  for (const input of (await Promise.all(inputs.map(filesReadAt))).flat()) {
    const read = input === '-' ? fs.fstatSync(0, { bigint: true }) : statOf(input);
    if (read?.dev === found.dev && read.ino === found.ino)
      throw new InputError(`Cannot write ${file}: this run reads that file. Give the output another name.`);
  }
}

/**
 * Checks, before any work, that a result can be saved. `named` says that the user chose the name.
 * `inputs` are the files and folders that the run reads, with `-` for standard input.
 */
export async function destination(
  file: string,
  { named, inputs }: { readonly named: boolean; readonly inputs: readonly string[] },
): Promise<Destination> {
  await refuseUnwritable(file);
  if (named) await refuseInputs(file, inputs);
  const earlier = identityAt(file);
  return {
    file,
    async save(content, succeeded = true) {
      const replaces = async () => named && succeeded && (isJsonObject(content) || !(await holdsJsonObject(file)));
      if (!isStream(file) && !(await replaces())) return addFile(file, content, named ? identityAt(file) : earlier);
      await writeWhole(file, content);
      return { file };
    },
  };
}

export const describeSaved = ({ file, previous }: Saved): string =>
  previous ? `${file} (the earlier file is now ${previous})` : file;

/** A file's name less its folder and extension, from which its results are named. */
export const stemOf = (path: string): string => parse(basename(resolve(path), '.gz')).name;
