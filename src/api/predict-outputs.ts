/** Predictions under their names, column by column or row by row. */
import { argMax, columnOf } from '../core/arrays.ts';
import { type Encoding, hasLabels } from '../data/encoding.ts';
import { labelFor } from '../data/labels.ts';
import type { Ends } from '../uncertainty/intervals.ts';

export type Prediction = Record<string, number | string>;

export interface PredictedColumn {
  readonly name: string;
  readonly values: Float64Array | Uint8Array;
  /** Where set, the values are positions in this list. */
  readonly classes?: readonly string[];
}

/** What may stand beside the predictions. `ends` are laid out like them. */
export interface Extras {
  readonly ends?: Ends;
  readonly probabilities?: boolean;
  readonly outOfRange?: Uint8Array;
}

function mainColumns({ output }: Encoding, values: Float64Array, extras: Extras): PredictedColumn[] {
  if (output.task === 'classify') {
    const { name, classes } = output;
    const width = classes.length;
    const chosen = new Float64Array(values.length / width).map((_, row) =>
      argMax(values.subarray(row * width, (row + 1) * width)),
    );
    const shown = extras.probabilities ? classes : [];
    return [
      { name, values: chosen, classes },
      ...shown.map((own, j) => ({ name: `p_${own}`, values: columnOf(values, width, j) })),
    ];
  }
  const { ends } = extras;
  const { length: width } = output.targets;
  const centres = output.targets.map(({ name }, j) => ({ name, values: columnOf(values, width, j) }));
  if (hasLabels({ output }))
    return [
      ...centres.map((own, j) => ({ ...own, values: own.values.map(labelFor), classes: output.targets[j].classes })),
      ...(extras.probabilities ? centres.map((own) => ({ ...own, name: `p_${own.name}` })) : []),
    ];
  if (!ends) return centres;
  const bounds = centres.flatMap(({ name }, j) =>
    Object.entries(ends).map(([end, own]) => ({ name: `${name}_${end}`, values: columnOf(own, width, j) })),
  );
  return [...centres, ...bounds];
}

/** The targets come first. A later column whose name is taken gains an underscore. */
export function predictedColumns(encoding: Encoding, values: Float64Array, extras: Extras): PredictedColumn[] {
  const flags = extras.outOfRange ? [{ name: 'out_of_range', values: extras.outOfRange }] : [];
  const taken = new Set<string>();
  return [...mainColumns(encoding, values, extras), ...flags].map((column) => {
    let { name } = column;
    while (taken.has(name)) name += '_';
    taken.add(name);
    return { ...column, name };
  });
}

/** Copies of this are quick to make, and own their keys, so that `__proto__` is a name like any other. */
export const blankPrediction = (names: readonly string[]): Prediction =>
  Object.fromEntries(names.map((name) => [name, Number.NaN]));

export function predictedRows(
  columns: readonly PredictedColumn[],
  from = 0,
  to = columns[0].values.length,
): Prediction[] {
  const blank = blankPrediction(columns.map(({ name }) => name));
  const rows: Prediction[] = [];
  for (let row = from; row < to; row++) {
    const prediction = { ...blank };
    for (const { name, values, classes } of columns) prediction[name] = classes ? classes[values[row]] : values[row];
    rows.push(prediction);
  }
  return rows;
}
