/**
 * Several yes/no targets. Each is a number that is 0 or 1, whose prediction is its probability. The model is then a
 * regression in all but its names, its bounds and its measure of error.
 */
import { InputError } from '../core/errors.ts';
import { listed, quoted } from '../core/words.ts';
import type { NumberTarget } from './encoding.ts';
import { folded } from './names.ts';

const PAIRS = [
  ['no', 'yes'],
  ['false', 'true'],
  ['0', '1'],
  ['n', 'y'],
  ['f', 't'],
  ['off', 'on'],
];

/** The word for no, and then that for yes. A target that never changes borrows its other word. */
export function labelClasses(name: string, words: readonly string[]): [string, string] {
  const pair = PAIRS.find((own) => words.every((word) => own.includes(folded(word))));
  const [no, yes] = pair?.map((own) => words.find((word) => folded(word) === own) ?? own) ?? words;
  if (words.length <= 2 && yes !== undefined) return [no, yes];
  throw new InputError(
    `A classifier with several targets needs two values in each, such as yes and no, and ${quoted(name)} has ${listed(words, 5)}. Fit it alone, with --target.`,
  );
}

export const asLabel = (target: NumberTarget, classes: [string, string]): NumberTarget => ({
  ...target,
  atLeast: 0,
  atMost: 1,
  classes,
});

/** The position in `classes` for a probability. */
export const labelFor = (probability: number): number => Number(probability > 0.5);
