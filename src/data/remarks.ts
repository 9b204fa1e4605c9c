/** What a user should know about how their columns were taken. */
import { counted, listed, quoted } from '../core/words.ts';
import type { Examples } from './encode.ts';
import type { Encoding } from './encoding.ts';
import { folded } from './names.ts';

const MOST_LABELS = 10;

/** A hint where a numeric target has only a few whole values. */
export function labelHints({ output }: Encoding, { rows, targets }: Examples): string[] {
  if (output.task !== 'regress' || targets.length > 1) return [];
  const values = new Set<number>();
  for (const value of targets[0]) if (!Number.isInteger(value) || values.add(value).size > MOST_LABELS) return [];
  if (values.size < 2 || rows < 2 * values.size) return [];
  const { name } = output.targets[0];
  return [`${quoted(name)} has only ${values.size} whole values. If they are labels, add --task classify.`];
}

export function imputedInputs({ inputs }: Encoding, examples: Examples): string[] {
  const gaps = inputs.flatMap((input, index) => {
    const values = examples.inputs[index];
    const count = input.kind === 'number' && values instanceof Float64Array ? values.filter(Number.isNaN).length : 0;
    return count > 0 ? { name: input.name, count } : [];
  });
  if (gaps.length === 0) return [];
  const cells = gaps.reduce((total, { count }) => total + count, 0);
  return [
    `Filled ${counted(cells, 'missing cell')} with the column's mean, in ${listed(gaps.map(({ name }) => name))}.`,
  ];
}

/** Categories such as "Red" and "red" stay apart, which may not be what was meant. */
export function lookalikes({ inputs, output }: Encoding): string[] {
  const lists = inputs.flatMap((input) => (input.kind === 'category' ? [input] : []));
  return [...lists, ...(output.task === 'classify' ? [{ name: output.name, categories: output.classes }] : [])].flatMap(
    ({ name, categories }) => {
      const keys = categories.map((category) => folded(category).replace(/(?<=.)[.,;:]$/, ''));
      const alike = categories.filter((_, at) => keys.indexOf(keys[at]) !== keys.lastIndexOf(keys[at]));
      return alike.length > 0 ? `In ${quoted(name)}, ${listed(alike)} look alike, and were kept apart.` : [];
    },
  );
}
