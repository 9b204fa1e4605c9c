/** The steps from raw inputs to raw outputs. */
import { add, div, type Formula, formula, mul } from '../../core/formula.ts';
import { kernelFactor, profiles, scaledDistance } from '../../network/profiles.ts';
import type { KernelStage } from '../../network/stages.ts';
import type { Listed, Operation, Operations, Uniform } from '../operations.ts';
import { substitute, withoutReductions } from '../rewrite.ts';
import { all, comment, INPUT, OUTPUT, one, place, positionAt, repeat, type Step, setAll, type Vector } from './step.ts';
import { tabulate } from './tabulate.ts';

export interface PlanOptions {
  /** Fewer formulas of one shape than this are written one by one. By default, as many as read well. */
  readonly tablesFrom?: number;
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

function formulaSteps(operation: Uniform | Listed, from: Vector, to: Vector, { tablesFrom = 12 }: PlanOptions): Step[] {
  if (operation.kind === 'listed')
    return to.size > 0 ? [{ kind: 'set', to, parts: tabulate(operation.formulas, from, to, tablesFrom) }] : [];
  return uniformSteps(
    substitute(operation.formula, () => all(from)),
    to,
  );
}

/** What the kernel's input number `turn` multiplies each unit by. */
function factorOf({ inputs, profile, size }: KernelStage, label: string, value: Formula, turn: Formula): Formula {
  const own = (name: 'steepness' | 'share') => {
    const values = inputs.map((input) => input[name]);
    return values.every((each) => each === values[0]) ? formula(values[0]) : one({ name: name + label, values }, turn);
  };
  const values = new Float64Array(inputs.length * size);
  for (const [i, { centres }] of inputs.entries()) values.set(centres, i * size);
  const centre = place({ name: `centres${label}`, values }, mul(turn, size), 1);
  return kernelFactor(profiles[profile](scaledDistance(value, centre, own('steepness'))), own('share'));
}

function operationSteps(operation: Operation, label: string, from: Vector, to: Vector, options: PlanOptions): Step[] {
  if (operation.kind === 'sums') return [{ kind: 'sums', sums: operation, label, from, to }];
  if (operation.kind !== 'kernel') return formulaSteps(operation, from, to, options);
  const positions = operation.inputs.map(({ at }) => at);
  const factors = repeat('k', positions.length, (turn) => {
    const value = one(from, positionAt(positions, `reads${label}`, turn));
    return [setAll(to, mul(all(to), factorOf(operation, label, value, turn)))];
  });
  return [setAll(to, 1), ...factors];
}

export function planOf({ inputs, features, members, decode }: Operations, options: PlanOptions = {}): Step[] {
  const [input, x] = [
    { name: INPUT, size: inputs },
    { name: 'x', size: features.size },
  ];
  const steps = [comment('Raw inputs to features'), ...formulaSteps(features, input, x, options)];
  let mean: Vector = { name: 'mean', size: decode.size };
  for (const [member, stages] of members.entries()) {
    // Stages take turns at two working vectors.
    const result = stages.reduce((from, [operation, activation], stage) => {
      const to = { name: stage % 2 ? 'b' : 'a', size: operation.size };
      const label = members.length > 1 ? `${member + 1}_${stage + 1}` : `${stage + 1}`;
      steps.push(
        comment(`${members.length > 1 ? `Network ${member + 1}, stage` : 'Stage'} ${stage + 1}`),
        ...operationSteps(operation, label, from, to, options),
        ...(activation ? formulaSteps(activation, to, to, options) : []),
      );
      return to;
    }, x);
    if (members.length === 1) mean = result;
    else steps.push(setAll(mean, add(member > 0 ? all(mean) : 0, all(result))));
  }
  if (members.length > 1) steps.push(comment('The average'), setAll(mean, div(all(mean), members.length)));
  const output = { name: OUTPUT, size: decode.size };
  return [...steps, comment('To raw outputs'), ...formulaSteps(decode, mean, output, options)];
}
