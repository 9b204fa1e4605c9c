/** What was compiled, what it costs and how far it strays, for programs and in words. */

import { largest, sum } from '../../core/arrays.ts';
import { counted, figure } from '../../core/words.ts';
import { literal } from '../text.ts';
import { sized } from '../tolerance.ts';
import { isFixed } from './arithmetic.ts';
import type { Passed } from './check.ts';
import type { Cost, Task } from './form.ts';
import { scatterOf } from './sampling.ts';
import { halfWidthsOf } from './scales.ts';
import type { TablePlan } from './table.ts';
import { keptForInputs, roundingOf, type Setting } from './tasks.ts';
import { frameCost } from './write.ts';

/** For each combination of categories, one for each target. */
export type Parts = readonly (readonly (Passed & { readonly task: Task; readonly table: TablePlan })[])[];

export interface Size {
  /** Flash on a Cortex-M: the constants, and an estimate of the instructions. */
  readonly bytes: number;
  /** Sums, products, shifts and comparisons in the longest call. */
  readonly operations: number;
}

export interface Compiled extends Size {
  /** By target, such as "7 cubic pieces". */
  readonly forms: Readonly<Record<string, string>>;
  /** The largest difference from `predict`, by target. A share of the prediction if the model's errors are. */
  readonly worstError: Readonly<Record<string, number>>;
  /** Whether every input was tried, and how many were. */
  readonly proven: boolean;
  readonly points: number;
  /** For integer code, by column. */
  readonly scales?: Readonly<Record<string, number>>;
  /** An evenly spaced table with linear interpolation, with the same error. */
  readonly table: Size & { readonly entries: number };
}

function sizeOf(setting: Setting, costs: readonly (readonly Cost[])[]): Size {
  const frame = frameCost(setting);
  return {
    bytes: sum([frame, ...costs.flat()].map(({ data, code }) => data + code)),
    operations: frame.operations + largest(costs.map((own) => sum(own.map(({ operations }) => operations)))),
  };
}

export function compiledOf(setting: Setting, parts: Parts, relative: boolean): Compiled {
  const { encoding, targets, scales, type } = setting;
  const byTarget = <Value>(of: (own: Parts[0], j: number) => Value) =>
    Object.fromEntries(
      targets.map(({ name }, j) => [
        name,
        of(
          parts.map((own) => own[j]),
          j,
        ),
      ]),
    );
  const [all, each] = [parts.flat(), [...scales.inputs, ...scales.outputs]];
  const named = [...encoding.inputs, ...targets].flatMap((column, at) =>
    'min' in column ? [[column.name, each[at]]] : [],
  );
  return {
    forms: byTarget((own) => [...new Set(own.map(({ form }) => form.description))].join(' or ')),
    ...sizeOf(
      setting,
      parts.map((own) => own.map(({ form }) => form.cost)),
    ),
    worstError: byTarget((own, j) =>
      largest(own.map(({ result }) => (relative ? result.worstShare : result.worst / scales.outputs[j]))),
    ),
    proven: all.every(({ result }) => result.isProven),
    points: sum(parts.map(([{ result }]) => result.points)),
    scales: isFixed(type) ? Object.fromEntries(named) : undefined,
    table: {
      entries: sum(all.map(({ table }) => table.entries)),
      ...sizeOf(
        setting,
        parts.map((own) => own.map(({ table }) => table.cost)),
      ),
    },
  };
}

/** A share of the room. */
const NEGLIGIBLE = 0.05;

/** A sentence for each target whose inputs' steps are too coarse for the tolerance to cover. */
export function coarseInputs({ targets, scales, type }: Setting, parts: Parts): string[] {
  return targets.flatMap(({ name }, j) => {
    const added = parts.map(({ [j]: { task } }) => {
      const points = scatterOf(task, 2000, 0);
      const corridor = task.allowed(points);
      const rooms = halfWidthsOf(corridor);
      return largest(
        roundingOf(task, points, corridor).map(
          (own, at) => own - (isFixed(type) ? keptForInputs(rooms[at]) : NEGLIGIBLE * rooms[at]),
        ),
      );
    });
    const most = largest(added) / scales.outputs[j];
    const [kind, remedy] = isFixed(type)
      ? ['its integer', 'A larger input scale']
      : ['float', 'Subtracting its offset before the fit'];
    return most > 0
      ? `Rounding a real input to ${kind} can take ${literal(name)} up to ${figure(most, 2)} beyond the tolerance. ${remedy} avoids that.`
      : [];
  });
}

const sizeInWords = ({ bytes, operations }: Size) =>
  `about ${counted(bytes, 'byte')} and ${counted(operations, 'operation')} a call`;

export function describeCompiled(compiled: Compiled, relative: boolean): string[] {
  const { forms, worstError, proven, points, scales, table } = compiled;
  const how = proven
    ? `proven at all ${counted(points, 'input')}`
    : `measured by a search of ${counted(points, 'point')}`;
  const listed = Object.entries(scales ?? {}).map(([name, scale]) => `${literal(name)} = ${scale}`);
  return [
    ...Object.entries(forms).map(
      ([name, form]) =>
        `Compiled ${literal(name)} to ${form}. Worst error against the model: ${sized(worstError[name], relative)}, ${how}.`,
    ),
    `Cost: ${sizeInWords(compiled)}.`,
    `A plain table with that error: ${counted(table.entries, 'entry', 'entries')}, ${sizeInWords(table)}.`,
    ...(scales ? [`Each integer is its column's value times a scale: ${listed.join(', ')}.`] : []),
  ];
}
