/** Emits formulas as WGSL. */
import { derivative } from '../../core/derivative.ts';
import { type Formula, type Operation, variable } from '../../core/formula.ts';
import { type ActivationName, activations } from '../../network/activations.ts';

export const LARGEST_FLOAT = 3.4e38;

const operations: Record<Operation, (a: string, b: string) => string> = {
  add: (a, b) => `${a} + ${b}`,
  sub: (a, b) => `${a} - ${b}`,
  mul: (a, b) => `${a} * ${b}`,
  div: (a, b) => `${a} / ${b}`,
  max: (a, b) => `max(${a}, ${b})`,
  min: (a, b) => `min(${a}, ${b})`,
  greater: (a, b) => `f32(${a} > ${b})`,
  equal: (a, b) => `f32(${a} == ${b})`,
  // A shader compiler may take a == a for true, so the bits are tested.
  orElse: (a, b) => `select(${a}, ${b}, (bitcast<u32>(${a}) & 0x7fffffff) > 0x7f800000)`,
  abs: (a) => `abs(${a})`,
  sqrt: (a) => `sqrt(${a})`,
  exp: (a) => `exp(${a})`,
  log: (a) => `log(${a})`,
  // Some drivers divide two exponentials, which overflow.
  tanh: (a) => `tanh(clamp(${a}, -15.0, 15.0))`,
};

export const float = (value: number): string => `f32(${value.toExponential()})`;

/** The WGSL expression that each variable stands for. */
type Bindings = Readonly<Record<string, string>>;
type Known = ReadonlyMap<Formula, string>;

/** A block that computes the formulas, each shared node once, and ends with what `use` makes of their values. */
export function computing(
  formulas: readonly Formula[],
  variables: Bindings,
  use: (values: string[]) => string,
  known: Known = new Map(),
): string {
  const done = new Map(known);
  const lines: string[] = [];
  function compute(node: Exclude<Formula, { op: 'constant' }>): string {
    if (node.op === 'variable') return variables[node.name];
    if (node.op === 'sumOver' || node.op === 'maxOver') throw new Error(`${node.op} needs reducing first`);
    const [a, b] = node.args.map(emit);
    return operations[node.op](a, b);
  }
  function emit(node: Formula): string {
    if (node.op === 'constant') return float(node.value);
    const held = done.get(node);
    if (held) return held;
    const value = compute(node);
    const name = `t${lines.length}`;
    lines.push(`let ${name} = ${value};`);
    done.set(node, name);
    return name;
  }
  const ending = use(formulas.map(emit));
  return `{ ${lines.join('\n')}\n${ending} }`;
}

/** One loop over the outputs `j` for each reduction in the formulas, innermost first. */
export function reducing(formulas: readonly Formula[], outputs: number, variables: Bindings) {
  const known = new Map<Formula, string>();
  let code = '';
  function visit(node: Formula): void {
    if (!('args' in node) || known.has(node)) return;
    node.args.forEach(visit);
    if (node.op !== 'sumOver' && node.op !== 'maxOver') return;
    const [combine, start] = node.op === 'sumOver' ? [operations.add, 0] : [operations.max, -LARGEST_FLOAT];
    const total = `total${known.size}`;
    const body = computing(node.args, variables, ([term]) => `${total} = ${combine(total, term)};`, known);
    code += `var ${total} = ${float(start)};\nfor (var j = 0u; j < ${outputs}; j++) ${body}\n`;
    known.set(node, total);
  }
  formulas.forEach(visit);
  return { code, known };
}

/** Writes a unit's value to `values`, and its slope to `deltas`. */
export function activating(name: ActivationName, x: string, at: string): string {
  const value = activations[name](variable('x'));
  const store = ([result, slope]: string[]) => `values[${at}] = ${result}; deltas[${at}] = ${slope};`;
  return computing([value, derivative(value, 'x')], { x }, store);
}
