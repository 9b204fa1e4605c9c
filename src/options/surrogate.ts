/** The options that put a model to work: `optimize`, `suggest` and `inspect --sobol`. */
import * as v from 'valibot';
import { columnOptions } from './columns.ts';
import { column, columns, share, toggle, type ValuesOf, whole } from './option.ts';
import { searchOptions } from './search.ts';

const finite = v.pipe(v.number(), v.finite());
const texts = [v.string(), v.array(v.string())] as const;
/** A flag that is given again adds to what it said before. */
const repeated = (name: string) => ({ name, read: (text: string, earlier: string[] = []) => [...earlier, text] });

/** Text as on the command line, or an object with a value for each name. */
export const byName = <Value>(help: string, form: string, value: v.GenericSchema<Value>) => ({
  schema: v.union([...texts, v.record(v.string(), value)]),
  help,
  expected: `text such as ${form}, or an object with a value for each name`,
  argument: repeated(form),
});

const spaceOptions = {
  fix: byName('hold these inputs at a value or a category', 'A=1,B=2', v.union([finite, v.string()])),
  range: byName<readonly number[] | readonly string[]>(
    'let these inputs run over LOW:HIGH, LOW:HIGH:STEP or categories such as red|blue',
    'A=0:5',
    v.union([v.array(finite), v.array(v.string())]),
  ),
};
export type SpaceOptions = ValuesOf<typeof spaceOptions>;

export const optimizeOptions = {
  minimize: column("the target, or the class's probability, to make least"),
  maximize: column('the same, to make greatest'),
  match: byName('values that targets must have', 'T=V', finite),
  require: {
    schema: v.union(texts),
    help: 'conditions on targets, with <= or >=',
    expected: 'text such as U<=3, or a list of such',
    argument: repeated('U<=3'),
  },
  ...spaceOptions,
  extrapolate: toggle('also search holes and empty corners, where no rows support the model'),
  count: whole('the most solutions to list (default: 10 of a match, and 1 optimum)', 1, 100),
  interval: share('the share of new rows that the intervals are to hold (default: 0.95)'),
  seed: searchOptions.seed,
};
export type OptimizeOptions = ValuesOf<typeof optimizeOptions>;

export const suggestOptions = {
  count: whole('how many runs to suggest (default: 1, or a whole first design)', 1, 1000),
  minimize: column('look for the least value of this target'),
  maximize: column('look for its greatest value'),
  ...spaceOptions,
  log: columns('spread these inputs evenly over their decades'),
  seed: searchOptions.seed,
};
const { target, ignore, categories, weight, task } = columnOptions;
/** `suggest` holds no rows out, so it has none of the options for that. */
export const suggestColumnOptions = { target, ignore, categories, weight, task };
export const suggestAllOptions = { ...suggestOptions, ...suggestColumnOptions };
export type SuggestSettings = ValuesOf<typeof suggestAllOptions>;

export const inspectOptions = {
  sobol: toggle("add the Sobol indices: each input's share of a target's variance"),
  ...spaceOptions,
};
export type InspectOptions = ValuesOf<typeof inspectOptions>;
