import { fileURLToPath } from 'node:url';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../core/errors.ts';

/** A handler that turns the system's refusal into a message for the user. */
export const fileError =
  (verb: string, path: string, wayOut = '') =>
  (error: NodeJS.ErrnoException): never => {
    const reason = error.errno === undefined ? undefined : getSystemErrorMap().get(error.errno)?.[1];
    throw reason ? new InputError(`Cannot ${verb} ${path}: ${reason}. ${wayOut}`.trimEnd()) : error;
  };

/** A file's name, as text or as a file: URL. */
export function pathOf(given: string | URL): string {
  if (typeof given === 'string') return given;
  if (given instanceof URL && given.protocol === 'file:') return fileURLToPath(given);
  throw new InputError("A file's name must be text, such as 'runs.csv', or a file: URL.");
}
