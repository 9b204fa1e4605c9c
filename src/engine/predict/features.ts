/** Feature formulas as code. Those that differ only in their constants share it, so its size does not grow with the columns. */
import { type Formula, variable } from '../../core/formula.ts';
import { type Mapping, RAW } from '../../data/encoding.ts';
import { hold, type Int, kernel, loadInt, loop, type Value } from '../../wasm/code.ts';
import { emitter } from '../../wasm/formulas.ts';
import { VECTOR_BYTES, f64 as v } from '../../wasm/lanes.ts';
import { programs } from '../../wasm/program.ts';
import type { Layout, Span } from './layout.ts';

/** A formula whose constants are variables named by their position, as JSON, so that it can be a key. */
type Pattern = string;

/** A record is the addresses of a raw value and of its feature, then the constants. */
export interface FeatureTable extends Span {
  readonly pattern: Pattern;
}

function patternOf(formula: Formula): { pattern: Pattern; constants: number[] } {
  const constants: number[] = [];
  function lift(node: Formula): Formula {
    if (node.op === 'constant') return variable(String(constants.push(node.value) - 1));
    return node.op === 'variable' ? node : { op: node.op, args: node.args.map(lift) };
  }
  return { pattern: JSON.stringify([lift(formula), constants.length]), constants };
}

/** Raw values start at `raw` and features at `inputs`, each `step` bytes from the next. */
export function planFeatures(
  layout: Layout,
  features: readonly Mapping[],
  raw: number,
  inputs: number,
  step: number,
): FeatureTable[] {
  const groups = new Map<Pattern, { from: number; to: number; constants: number[] }[]>();
  features.forEach(({ input, formula }, feature) => {
    const { pattern, constants } = patternOf(formula);
    if (!groups.has(pattern)) groups.set(pattern, []);
    groups.get(pattern)?.push({ from: raw + input * step, to: inputs + feature * step, constants });
  });
  return Array.from(groups, ([pattern, records]) => {
    const cells = 1 + records[0].constants.length;
    const span = layout.table(records.length * cells, (numbers, integers) =>
      records.forEach(({ from, to, constants }, index) => {
        integers.set([from, to], 2 * index * cells);
        numbers.set(constants, index * cells + 1);
      }),
    );
    return { ...span, pattern };
  });
}

/** Emits a loop over a table's records. `compute` gives the feature of a raw value. */
export function eachFeature(
  { pattern, at, end }: { pattern: Pattern; at: Int; end: Int },
  body: (from: Value, to: Value, compute: (raw: Value) => Value) => void,
): void {
  const [formula, count]: [Formula, number] = JSON.parse(pattern);
  loop(at, end, (1 + count) * v.bytes, (record) => {
    const constants = Array.from({ length: count }, (_, i) => [i, hold(v.loadSplat(record, (1 + i) * v.bytes))]);
    const compute = (raw: Value) => emitter(v, { ...Object.fromEntries(constants), [RAW]: raw })(formula);
    body(hold(loadInt(record)), hold(loadInt(record, 4)), compute);
  });
}

/** Computes a table's features over the first `bytes` of each strip. */
export const featureProgram = programs((pattern: Pattern) => ({
  run: kernel({ at: 'i32', end: 'i32', bytes: 'i32' }, ({ at, end, bytes }) =>
    eachFeature({ pattern, at, end }, (from, to, compute) =>
      loop(0, bytes, VECTOR_BYTES, (lane) => v.store(to, lane, compute(v.load(from, lane)))),
    ),
  ),
}));
