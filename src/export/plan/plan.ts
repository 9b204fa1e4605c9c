/** The steps from raw inputs to raw outputs. */
import { add, div, type Formula } from '../../core/formula.ts';
import { type Listed, nanWith, type Operation, type Operations, type Uniform } from '../operations.ts';
import { substitute, withoutReductions } from '../rewrite.ts';
import { type KernelStep, kernelSteps } from './kernel.ts';
import { all, comment, INPUT, OUTPUT, one, place, type Step, setAll, spacing, type Vector } from './step.ts';
import { tabulate } from './tabulate.ts';

export interface PlanOptions {
  /** Fewer formulas of one shape than this are written one by one. By default, as many as read well. */
  readonly tablesFrom?: number;
  /** Set where the caller looks for faulty inputs itself. */
  readonly checked?: boolean;
}

const REDUCED = { sumOver: 'total', maxOver: 'top' };

function uniformSteps(value: Formula, to: Vector): Step[] {
  const steps: Step[] = [];
  const rest = withoutReductions(
    value,
    (kept) => {
      const vector = { name: `kept${steps.length + 1}`, size: to.size };
      steps.push(setAll(vector, kept));
      return all(vector);
    },
    (op, value) => {
      const vector = { name: `${REDUCED[op]}${steps.length + 1}`, size: 1 };
      steps.push({ kind: 'reduce', op, count: to.size, value, to: vector });
      return one(vector, 0);
    },
  );
  return [...steps, setAll(to, rest)];
}

export function formulaSteps(operation: Uniform | Listed, from: Vector, to: Vector, options: PlanOptions): Step[] {
  if (operation.kind === 'listed')
    return to.size > 0 ? [{ kind: 'set', to, parts: tabulate(operation.formulas, from, to, options.tablesFrom) }] : [];
  return uniformSteps(
    substitute(operation.formula, () => all(from)),
    to,
  );
}

export const endsOf = ({ inputs, features, decode }: Operations) => ({
  input: { name: INPUT, size: inputs },
  x: { name: 'x', size: features.size },
  output: { name: OUTPUT, size: decode.size },
});

/** From features to raw outputs. With `keeping`, nothing that a derivative needs is overwritten. */
export function networkSteps(operations: Operations, options: PlanOptions, keeping = false): (Step | KernelStep)[] {
  const [{ members, decode }, { x, output }] = [operations, endsOf(operations)];
  const steps: (Step | KernelStep)[] = [];
  function apply(operation: Operation, label: string, from: Vector, to: Vector): void {
    if (operation.kind === 'listed') steps.push(...formulaSteps(operation, from, to, options));
    else if (operation.kind === 'sums') steps.push({ kind: 'sums', sums: operation, label, from, to });
    else steps.push({ kind: 'kernel', stage: operation, label, from, to });
  }
  let mean: Vector = { name: 'mean', size: decode.size };
  for (const [member, stages] of members.entries()) {
    const result = stages.reduce((from, [operation, activation], stage) => {
      const label = members.length > 1 ? `${member + 1}_${stage + 1}` : `${stage + 1}`;
      // Otherwise stages take turns at two working vectors.
      const to = { name: keeping ? `h${label}` : stage % 2 ? 'b' : 'a', size: operation.size };
      const sums = keeping && activation ? { ...to, name: `z${label}` } : to;
      steps.push(comment(`${members.length > 1 ? `Network ${member + 1}, stage` : 'Stage'} ${stage + 1}`));
      apply(operation, label, from, sums);
      if (activation) steps.push(...formulaSteps(activation, sums, to, options));
      return to;
    }, x);
    if (members.length === 1) mean = result;
    else steps.push(setAll(mean, add(member > 0 ? all(mean) : 0, all(result))));
  }
  if (members.length > 1) steps.push(comment('The average'), setAll(mean, div(all(mean), members.length)));
  return [...steps, comment('To raw outputs'), ...formulaSteps(decode, mean, output, options)];
}

/** Makes all of `results` NaN where a required input is. */
export function faultSteps(operations: Operations, { checked }: PlanOptions, results: readonly Vector[]): Step[] {
  const [{ required }, fault] = [operations, { name: 'fault', size: 1 }];
  if (checked || required.length === 0) return [];
  const value = place(endsOf(operations).input, ...spacing(required, 'required'));
  return [
    comment('NaN in a column that had no gaps gives NaN'),
    { kind: 'reduce', op: 'sumOver', count: required.length, value, to: fault },
    ...results.map((result) => setAll(result, nanWith(one(fault, 0), all(result)))),
  ];
}

export function valueSteps(operations: Operations, options: PlanOptions, network: (Step | KernelStep)[]): Step[] {
  const { input, x } = endsOf(operations);
  return [
    comment('Raw inputs to features'),
    ...formulaSteps(operations.features, input, x, options),
    ...network.flatMap((step) => (step.kind === 'kernel' ? kernelSteps(step) : step)),
  ];
}

export const planOf = (operations: Operations, options: PlanOptions = {}): Step[] => [
  ...valueSteps(operations, options, networkSteps(operations, options)),
  ...faultSteps(operations, options, [endsOf(operations).output]),
];
