/** The kinds of option. Each option is declared once; its check, its type and its CLI flag all follow. */
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { quoted } from '../core/words.ts';

export interface Option<Schema extends v.GenericSchema = v.GenericSchema> {
  readonly schema: Schema;
  readonly help: string;
  /** What a valid value is, for messages. */
  readonly expected: string;
  /** The flag's placeholder, and how its text becomes a value. A switch has neither. */
  readonly argument?: { readonly name: string; read(text: string, earlier?: unknown): unknown };
  /** Help for the flag `--no-…`, where a switch may be on without being given. */
  readonly off?: string;
}

export type OptionSet = Readonly<Record<string, Option>>;
export type ValuesOf<Set extends OptionSet> = { readonly [Name in keyof Set]?: v.InferOutput<Set[Name]['schema']> };

const toNumber = (text: string) => (text.trim() === '' ? Number.NaN : Number(text));
const asText = (name: string) => ({ name, read: (text: string) => text });

export const numberWhere = (help: string, expected: string, valid: (value: number) => boolean) => ({
  schema: v.pipe(v.number(), v.finite(), v.check(valid)),
  help,
  expected,
  argument: { name: 'N', read: toNumber },
});
export const anyNumber = (help: string) => numberWhere(help, 'a number', () => true);
export const positive = (help: string) => numberWhere(help, 'a number above 0', (value) => value > 0);
export const share = (help: string) => numberWhere(help, 'a number between 0 and 1', (value) => value > 0 && value < 1);
export const whole = (help: string, least = 1, most = 2 ** 31 - 1) =>
  numberWhere(
    help,
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );

export const toggle = (help: string) => ({ schema: v.boolean(), help, expected: 'true or false' });
export const text = (help: string, name: string) => ({
  schema: v.string(),
  help,
  expected: 'text',
  argument: asText(name),
});

export const choice = <const Name extends string>(help: string, names: readonly Name[]) => ({
  schema: v.picklist(names),
  help: `${help}: ${names.join(', ')}`,
  expected: `one of ${names.join(', ')}`,
  argument: asText('NAME'),
});

const columnSchema = v.union([v.string(), v.number()]);
export const column = (help: string) => ({
  schema: columnSchema,
  help,
  expected: 'a column name or position',
  argument: asText('COLUMN'),
});
/** Text is split at commas later, once it is known not to be one column's name. */
export const columns = (help: string) => ({
  schema: v.union([columnSchema, v.array(columnSchema)]),
  help,
  expected: 'column names or positions',
  argument: asText('A,B'),
});

const size = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(100_000));
export const sizes = (help: string) => ({
  schema: v.union([size, v.array(size)]),
  help,
  expected: 'layer sizes from 1 to 100000, such as 9,3',
  argument: { name: '9,3', read: (text: string) => text.split(',').map(toNumber) },
});

export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** `String` throws for an object with no prototype. */
const shown = (value: unknown): string =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? 'an object' : String(value);

export function checkIsOptions(given: unknown): void {
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new InputError(`The options must be an object, or be left out. They are ${shown(given)}.`);
}

/** Refuses unknown names and bad values. The result lists the options in the set's order. */
export function checkOptions<Set extends OptionSet>(set: Set, given: object): ValuesOf<Set> {
  checkIsOptions(given);
  const values = new Map(Object.entries(given).filter(([, value]) => value !== undefined));
  for (const [name, value] of values) {
    if (!Object.hasOwn(set, name)) throw new InputError(`Unknown option ${quoted(name)}.`);
    if (!v.is(set[name].schema, value))
      throw new InputError(`Option ${name} (${flagOf(name)}) must be ${set[name].expected}, not ${shown(value)}.`);
  }
  const names = Object.keys(set).filter((name) => values.has(name));
  return Object.fromEntries(names.map((name) => [name, values.get(name)])) as ValuesOf<Set>;
}
