/** How raw columns become a network's inputs, and its outputs become raw targets. A model carries this. */
import * as v from 'valibot';
import { add, div, equal, type Formula, max, min, mul, orElse, sub, variable } from '../core/formula.ts';
import { quoted } from '../core/words.ts';
import {
  coversRange,
  describeTransform,
  type Range,
  restored,
  type Transform,
  transformed,
  transformSchema,
} from './transform.ts';

const finite = v.pipe(v.number(), v.finite());
const scale = v.pipe(finite, v.minValue(0));
const names = v.pipe(v.array(v.string()), v.nonEmpty());

const numberInput = v.strictObject({
  kind: v.literal('number'),
  name: v.string(),
  /** The trained range. */
  min: finite,
  max: finite,
  /** It comes before `centre` and `scale`. */
  transform: v.optional(transformSchema),
  centre: finite,
  /** 0 for a column that the network does not read. */
  scale,
  /** What a missing value counts as. */
  fill: finite,
  /** Whether the network is also told that the value was missing. */
  indicator: v.boolean(),
  /** Set where the values are dates, counted in days as a spreadsheet counts them. */
  date: v.optional(v.literal(true)),
  /** Over the trained range, no target falls (1) or rises (-1) as this input rises. */
  trend: v.optional(v.picklist([1, -1])),
});
const categoryInput = v.strictObject({ kind: v.literal('category'), name: v.string(), categories: names });

/** The target, after its transform, is centre + scale · output. */
const numberTarget = v.strictObject({
  name: v.string(),
  min: finite,
  max: finite,
  transform: v.optional(transformSchema),
  centre: finite,
  scale,
  /** Bounds on every prediction and interval. */
  atLeast: v.optional(finite),
  atMost: v.optional(finite),
  /** Set on each of several yes/no targets. The value is then the probability of the second. */
  classes: v.optional(v.strictTuple([v.string(), v.string()])),
});

const isInDomain = <Column extends Range & { transform?: Transform }>() =>
  v.check<Column, string>(
    (column) => !column.transform || coversRange(column.transform, column),
    'the transform does not cover the trained range',
  );

export const encodingSchema = v.strictObject({
  inputs: v.pipe(v.array(v.variant('kind', [v.pipe(numberInput, isInDomain()), categoryInput])), v.nonEmpty()),
  output: v.variant('task', [
    v.strictObject({
      task: v.literal('regress'),
      targets: v.pipe(v.array(v.pipe(numberTarget, isInDomain())), v.nonEmpty()),
    }),
    /** The probabilities are softmax(gain · outputs). */
    v.strictObject({ task: v.literal('classify'), name: v.string(), classes: names, gain: finite }),
  ]),
});

export type Encoding = v.InferOutput<typeof encodingSchema>;
export type InputEncoding = Encoding['inputs'][number];
export type NumberInput = v.InferOutput<typeof numberInput>;
export type NumberTarget = v.InferOutput<typeof numberTarget>;

/** The raw value in a feature's formula: a number, or a category's index. NaN if missing or unseen. */
export const RAW = 'raw';
const raw = variable(RAW);

/** From a column's raw units to the network's. */
export function scaledValue(column: NumberInput | NumberTarget, value: Formula = raw): Formula {
  const { transform, centre, scale } = column;
  return div(sub(transform ? transformed(transform, value, column) : value, centre), scale);
}

/** From a network's output to a target's raw units. It is the inverse of `scaledValue`, within the bounds. */
export function targetValue(target: NumberTarget, output: Formula = raw): Formula {
  const { transform, centre, scale, atLeast, atMost } = target;
  const unscaled = add(centre, mul(scale, output));
  const value = transform ? restored(transform, unscaled, target) : unscaled;
  const raised = atLeast === undefined ? value : max(value, atLeast);
  return atMost === undefined ? raised : min(raised, atMost);
}

/** The network inputs that one column gives. */
export function featuresOf(input: InputEncoding): Formula[] {
  if (input.kind === 'category')
    return input.categories.length > 1 ? input.categories.map((_, i) => equal(raw, i)) : [];
  const scaled = scaledValue(input, orElse(raw, input.fill));
  return [...(input.scale > 0 ? [scaled] : []), ...(input.indicator ? [sub(1, equal(raw, raw))] : [])];
}

/** A formula whose one variable, `RAW`, stands for the value at position `input`. */
export interface Mapping {
  readonly input: number;
  readonly formula: Formula;
}

/** Every network input, in order, with the position of the column that it reads. */
export const features = (encoding: Encoding): Mapping[] =>
  encoding.inputs.flatMap((column, input) => featuresOf(column).map((formula) => ({ input, formula })));

export const outputWidth = ({ output }: Encoding): number =>
  output.task === 'regress' ? output.targets.length : output.classes.length;

export const targetNames = ({ output }: Encoding): string[] =>
  output.task === 'regress' ? output.targets.map(({ name }) => name) : [output.name];

/** Whether the targets are several yes/no labels. */
export const hasLabels = ({ output }: Pick<Encoding, 'output'>): boolean =>
  output.task === 'regress' && output.targets.some(({ classes }) => classes);

/** The task as the user sees it. */
export const taskOf = (encoding: Encoding): Encoding['output']['task'] =>
  hasLabels(encoding) ? 'classify' : encoding.output.task;

/** A formula for each column that has a transform. */
export function describeTransforms({ inputs, output }: Encoding): Record<string, string> {
  const columns = [...inputs, ...(output.task === 'regress' ? output.targets : [])];
  return Object.fromEntries(
    columns.flatMap((column) =>
      'transform' in column && column.transform && column.scale > 0
        ? [[column.name, describeTransform(column.transform, quoted(column.name))]]
        : [],
    ),
  );
}

/** The encoding as a member reads it. Without its transform, an input is scaled as if it filled its range evenly. */
export function viewOf(encoding: Encoding, { plain }: { readonly plain?: boolean }): Encoding {
  if (!plain) return encoding;
  const inputs = encoding.inputs.map((input) => {
    if (input.kind === 'category' || !input.transform || input.scale === 0) return input;
    const { transform, ...rest } = input;
    return { ...rest, centre: input.min / 2 + input.max / 2, scale: (input.max / 2 - input.min / 2) / Math.sqrt(3) };
  });
  return { ...encoding, inputs };
}
