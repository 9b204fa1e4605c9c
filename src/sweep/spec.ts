/** The file that describes a sweep. */
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { counted, quoted } from '../core/words.ts';
import { checkOptions } from '../options/option.ts';
import { readOptions } from '../options/read.ts';
import { foldCountSchema, type Job, jobOptions } from './job.ts';

const MAX_JOBS = 100_000;
/** These decide what a score means, so settings that differed in them could not be ranked together. */
const FIXED = ['target', 'weight', 'task', 'relative', 'group', 'time', 'split', ...Object.keys(readOptions)];

const oneOrMany = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(
    v.unknown(),
    v.transform((value) => [value].flat()),
    v.array(item),
    v.nonEmpty('give at least one'),
  );
const optionsSchema = v.optional(v.record(v.string(), v.unknown()), {});
const tableSchema = v.pipe(
  v.unknown(),
  v.transform((value) => (typeof value === 'string' ? { file: value } : value)),
  v.strictObject({ file: v.string(), options: optionsSchema }),
);
const valuesSchema = v.pipe(
  v.array(v.unknown(), 'give a list of values to try'),
  v.nonEmpty('give at least one value'),
);
const seedCountSchema = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_JOBS));

const specSchema = v.strictObject(
  {
    data: oneOrMany(tableSchema),
    options: optionsSchema,
    grid: v.optional(oneOrMany(v.record(v.string(), valuesSchema)), {}),
    seeds: v.optional(v.union([seedCountSchema, v.pipe(v.array(v.number()), v.nonEmpty())]), 1),
    folds: v.optional(foldCountSchema, 5),
    rankBy: v.optional(v.picklist(['rmse', 'mae', 'maxError']), 'rmse'),
  },
  'a sweep has "data", and may have "options", "grid", "seeds", "folds" and "rankBy"',
);
type Written = v.InferOutput<typeof specSchema>;

export type Setting = Job['options'];
export interface Spec extends Pick<Written, 'folds' | 'rankBy'> {
  /** Each with the options that all its fits share. */
  readonly tables: Written['data'];
  /** Every point of the grid, once. */
  readonly settings: readonly Setting[];
  readonly seeds: readonly number[];
}

/** `null` stands for an option's default. */
export const checkedOptions = (options: Setting): Setting =>
  checkOptions(jobOptions, Object.fromEntries(Object.entries(options).filter(([, value]) => value !== null)));

const pointsOf = (grid: Written['grid'][number]): Setting[] =>
  Object.entries(grid).reduce<Setting[]>(
    (points, [name, values]) => points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );

function expand({ data, options, grid, seeds: written, folds, rankBy }: Written): Spec {
  const seeds = typeof written === 'number' ? [...Array(written).keys()] : [...new Set(written)];
  const sizes = grid.map((axes) => Object.values(axes).reduce((size, values) => size * values.length, 1));
  const jobs = sizes.reduce((total, size) => total + size) * data.length * seeds.length * folds;
  if (jobs > MAX_JOBS)
    throw new InputError(`it has ${counted(jobs, 'fit')}, and the limit is ${counted(MAX_JOBS, 'fit')}. Split it.`);

  const fixed = grid.flatMap(Object.keys).find((name) => FIXED.includes(name));
  if (fixed)
    throw new InputError(
      `scores with different values of ${quoted(fixed)} cannot be compared. List the table once for each under "data", with its own "options".`,
    );
  const settings = [...new Map(grid.flatMap(pointsOf).map((point) => [JSON.stringify(point), point])).values()];
  const tables = data.map((table) => ({ file: table.file, options: { ...options, ...table.options } }));
  for (const given of [...settings, ...tables.map((table) => table.options)])
    if ('seed' in checkedOptions(given)) throw new InputError('give seeds under "seeds", such as "seeds": [0, 1, 2].');
  for (const seed of seeds) checkedOptions({ seed });
  return { tables, settings, seeds, folds, rankBy };
}

export function parseSpec(text: string, source: string): Spec {
  try {
    const { success, output, issues } = v.safeParse(specSchema, JSON.parse(text), { abortEarly: true });
    if (!success) throw new InputError(`${v.getDotPath(issues[0]) ?? 'the top level'}: ${issues[0].message}.`);
    return expand(output);
  } catch (error) {
    throw new InputError(`${source} is not a valid sweep: ${(error as Error).message}`);
  }
}
