/** Checks of what callers without types may pass. */
import { InputError } from '../core/errors.ts';
import { checkIsOptions } from '../options/option.ts';

const hasMethods = (value: unknown, ...names: string[]) =>
  names.every((name) => typeof (value as Record<string, unknown> | null)?.[name] === 'function');

/** The options that are objects or functions. A signal may come from another realm, so its class is not asked. */
const HOOKS: Record<string, [expected: string, valid: (value: unknown) => boolean]> = {
  onProgress: ['a function', (value) => typeof value === 'function'],
  signal: [
    "an AbortSignal, such as an AbortController's signal",
    (value) => hasMethods(value, 'addEventListener', 'removeEventListener') && 'aborted' in (value as object),
  ],
  checkpoint: ['a CheckpointFile of tightfit/node', (value) => hasMethods(value, 'open')],
};

/** Gives back the options of a long run, once they are known to be an object whose hooks can be used. */
export function checkHooks<Options extends object>(options: Options): Options {
  checkIsOptions(options);
  for (const [name, [expected, valid]] of Object.entries(HOOKS)) {
    const value = options[name as keyof Options];
    if (value !== undefined && !valid(value)) throw new InputError(`Option ${name} must be ${expected}.`);
  }
  return options;
}
