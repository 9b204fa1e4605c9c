/** The ways in which a member's outputs must move with its features, for the targets to follow the inputs' trends. */
import { functionOf } from '../../core/formula.ts';
import { type Encoding, features, type NumberInput, type NumberTarget, RAW, scaledValue } from '../../data/encoding.ts';
import { featureSpans } from '../../data/spans.ts';

export const hasTrends = ({ inputs }: Encoding): boolean =>
  inputs.some((input) => input.kind === 'number' && input.trend);

/** Where a column's trained range begins and ends, once scaled. A negative power turns it round. */
export const scaledEnds = (column: NumberInput | NumberTarget): number[] =>
  [column.min, column.max].map(functionOf(scaledValue(column), RAW));

function orientationOf(column: NumberInput | NumberTarget): number {
  const [start, end] = scaledEnds(column);
  return column.scale > 0 ? Math.sign(end - start) : 0;
}

/** The slope of output j in feature i, times `outputs[j] * features[i]`, must not be negative. Each is 1, -1 or 0. */
export interface Directions {
  readonly features: readonly number[];
  readonly outputs: readonly number[];
}

export function directionsOf(view: Encoding): Directions {
  const signs = features(view).map(() => 0);
  for (const { input, first, marksGaps } of featureSpans(view)) {
    const column = view.inputs[input];
    if (column.kind === 'number' && column.trend && !marksGaps) signs[first] = column.trend * orientationOf(column);
  }
  return { features: signs, outputs: view.output.task === 'regress' ? view.output.targets.map(orientationOf) : [] };
}
