/** One fit of a sweep, and what comes of it. Both are plain JSON, checked wherever they arrive. */
import * as v from 'valibot';
import { errorsSchema } from '../data/measures.ts';
import { recipeOptions } from '../options/fit.ts';
import { readOptions } from '../options/read.ts';
import { runOptions } from '../options/run.ts';

/** None of these names a file, so a job cannot make a worker read or write one. */
export const jobOptions = { ...readOptions, ...recipeOptions, maxTime: runOptions.maxTime };

const index = v.pipe(v.number(), v.integer(), v.minValue(0));
export const foldCountSchema = v.pipe(index, v.minValue(2));

const optionsSchema = v.record(v.string(), v.unknown());

export const jobSchema = v.strictObject({
  /** The SHA-256 of the table's bytes. */
  table: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)),
  /** For messages, and to tell the format. */
  name: v.string(),
  options: optionsSchema,
  /**
   * The part to hold out and score, and the column options under which the table is split. Without it, all rows train
   * and the model comes back.
   */
  fold: v.optional(v.strictObject({ index, count: foldCountSchema, options: optionsSchema })),
});
export type Job = v.InferOutput<typeof jobSchema>;

export const outcomeSchema = v.variant('kind', [
  /** `rows` counts each held-out row by its weight. */
  v.strictObject({ kind: v.literal('scored'), rows: v.number(), errors: errorsSchema, weights: index }),
  v.strictObject({ kind: v.literal('model'), text: v.string(), notes: v.array(v.string()) }),
  v.strictObject({ kind: v.literal('failed'), reason: v.string() }),
]);
export type Outcome = v.InferOutput<typeof outcomeSchema>;
export type Scored = Extract<Outcome, { kind: 'scored' }>;

export const failure = (reason: string): Outcome => ({ kind: 'failed', reason });
