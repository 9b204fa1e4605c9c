/** The formulas on either side of the networks, and the runs of them that one loop or one tensor can compute. */
import type { Formula } from '../core/formula.ts';
import { type NumberTarget, targetValue } from '../data/encoding.ts';

/** A formula whose one variable, `RAW`, stands for the value at position `input`. */
export interface Mapping {
  readonly input: number;
  readonly formula: Formula;
}

/** From the mean of the networks' outputs to raw units. */
export const targetMappings = (targets: readonly NumberTarget[]): Mapping[] =>
  targets.map((target, input) => ({ input, formula: targetValue(target) }));

function shapeOf(node: Formula): string {
  return 'args' in node ? `${node.op}(${node.args.map(shapeOf)})` : node.op;
}

/** Splits mappings into runs of neighbours that differ only in their constants. */
export function runsOf(mappings: readonly Mapping[]): Mapping[][] {
  const runs: Mapping[][] = [];
  let previous = '';
  for (const mapping of mappings) {
    const shape = shapeOf(mapping.formula);
    if (shape !== previous) runs.push([]);
    runs[runs.length - 1].push(mapping);
    previous = shape;
  }
  return runs;
}

/** One formula for a whole run. `varying` stands in for each constant that changes along it. */
export function merged(run: readonly Mapping[], raw: Formula, varying: (values: number[]) => Formula): Formula {
  const known = new Map<string, Formula>();
  function merge(nodes: readonly Formula[]): Formula {
    const [first] = nodes;
    if (first.op === 'variable') return raw;
    if (first.op !== 'constant') {
      const argument = (at: number) => merge(nodes.map((node) => (node as typeof first).args[at]));
      return { op: first.op, args: first.args.map((_, at) => argument(at)) };
    }
    const values = nodes.map((node) => (node as typeof first).value);
    if (values.every((value) => value === first.value)) return first;
    const stand = known.get(values.join()) ?? varying(values);
    known.set(values.join(), stand);
    return stand;
  }
  return merge(run.map(({ formula }) => formula));
}
