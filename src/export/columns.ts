import { type Encoding, type InputEncoding, targetNames } from '../data/encoding.ts';
import { isMissing } from '../data/numerals.ts';
import type { Range } from '../data/transform.ts';
import type { Predictive } from '../model/lower.ts';

/** The names that an export carries. */
export function namesOf(encoding: Encoding) {
  const { inputs, output } = encoding;
  return {
    inputs: inputs.map(({ name }) => name),
    /** The targets, or the classes whose probabilities come out. */
    outputs: output.task === 'classify' ? output.classes : targetNames(encoding),
    /** For each input. A number has none. */
    categories: inputs.map((input) => (input.kind === 'category' ? input.categories : [])),
  };
}

/** The trained ranges. A category's is that of its indices. */
export function rangesOf(encoding: Encoding): { inputs: Range[]; outputs: Range[] } {
  const { inputs, output } = encoding;
  return {
    inputs: inputs.map((input) => (input.kind === 'number' ? input : { min: 0, max: input.categories.length - 1 })),
    outputs: output.task === 'regress' ? output.targets : namesOf(encoding).outputs.map(() => ({ min: 0, max: 1 })),
  };
}

export const readsImages = ({ members }: Predictive): boolean => members[0].network.input.height > 1;

/** What NaN counts as in a column that had gaps in training. In any other column it is a fault, and this is undefined. */
export function gapValue(model: Predictive, input: InputEncoding): number | undefined {
  if (input.kind === 'category') {
    const marker = input.categories.findIndex(isMissing);
    return marker < 0 ? undefined : marker;
  }
  // A pixel has no indicator, and has a fill only if it had gaps.
  return input.indicator || (readsImages(model) && input.fill !== 0) ? input.fill : undefined;
}
