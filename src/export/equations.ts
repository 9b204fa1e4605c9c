/** The operations as one equation for each unit, for a reader or a spreadsheet. */
import { add, div, type Formula, formula, mul, type Reduction, variable } from '../core/formula.ts';
import { RAW } from '../data/encoding.ts';
import { kernelFactor, profiles, scaledDistance } from '../network/profiles.ts';
import { type Listed, nanWith, type Operation, type Operations, type Uniform } from './operations.ts';
import { substitute, type Variable, withoutReductions, withoutRepeats } from './rewrite.ts';

/** What a variable of an equation may be, besides the name of an earlier one. */
export type Compound = Variable &
  (
    | { readonly kind: 'input'; readonly position: number }
    | { readonly kind: 'sum'; readonly bias: number; readonly weights: Float64Array; readonly of: readonly Formula[] }
    | { readonly kind: Reduction; readonly of: readonly Formula[] }
    /** A function, with its `name` and a `body` of `RAW`. */
    | { readonly kind: 'call'; readonly body: Formula; readonly argument: Formula }
  );

/** The sum of the inputs that had no gaps. */
export const REQUIRED = 'required';

export const isCompound = (leaf: Formula): leaf is Compound => 'kind' in leaf;

/** Takes equations as they are made, since those of a large kernel layer would not all fit in memory. */
export interface Sheet {
  /** Comes before each group of equations. */
  section?(): void;
  define(name: string, value: Formula): void;
}

const called = (name: string, body: Formula, argument: Formula): Compound => ({
  op: 'variable',
  kind: 'call',
  name,
  body,
  argument,
});

/** A way to make each of an operation's values from those before. */
function valuesOf(operation: Operation, from: readonly Formula[]): (position: number) => Formula {
  if (operation.kind === 'listed')
    return (position) => substitute(operation.formulas[position], ({ name }) => from[Number(name)]);
  if (operation.kind === 'sums') {
    const { corners, window, units } = operation;
    return (position): Compound => {
      const [{ weights, bias }, corner] = [
        units[position % units.length],
        corners[Math.floor(position / units.length)],
      ];
      return { op: 'variable', kind: 'sum', name: '', bias, weights, of: Array.from(window, (i) => from[corner + i]) };
    };
  }
  const { profile, inputs } = operation;
  const body = profiles[profile](variable(RAW));
  return (unit) =>
    inputs.reduce((product, { at, steepness, share, centres }) => {
      const fall = called(profile, body, scaledDistance(from[at], centres[unit], steepness));
      return mul(product, kernelFactor(fall, share));
    }, formula(1));
}

/** Writes the equations to `sheet`, and gives the formula of each output. */
export function equationsOf({ inputs, required, features, members, decode }: Operations, sheet: Sheet): Formula[] {
  let temporaries = 0;
  function define(name: string, value: Formula): Formula {
    sheet.define(name, simple(value));
    return variable(name);
  }
  const simple = (value: Formula) => withoutRepeats(value, (kept) => define(`t${++temporaries}`, kept));
  function defineAll(prefix: string, count: number, value: (position: number) => Formula): Formula[] {
    sheet.section?.();
    return Array.from({ length: count }, (_, position) => define(`${prefix}${position + 1}`, value(position)));
  }

  function decoded(operation: Uniform | Listed, from: readonly Formula[]): (position: number) => Formula {
    if (operation.kind === 'listed') return valuesOf(operation, from);
    const lists = new Map([[RAW, from]]);
    const at = (value: Formula) => (position: number) =>
      substitute(value, (leaf) => lists.get(leaf.name)?.[position] ?? leaf);
    const keep = (kept: Formula) => {
      const name = `s${lists.size}_`;
      lists.set(name, defineAll(name, operation.size, at(kept)));
      return variable(name);
    };
    const reduce = (kind: Reduction, value: Formula) => {
      const each = at(value.op === 'variable' ? value : keep(value));
      const whole: Compound = { op: 'variable', kind, name: '', of: from.map((_, position) => each(position)) };
      return define(`t${++temporaries}`, whole);
    };
    return at(withoutReductions(operation.formula, keep, reduce));
  }

  const raw = Array.from(
    { length: inputs },
    (_, position): Compound => ({ op: 'variable', kind: 'input', name: '', position }),
  );
  const fault: Compound = { op: 'variable', kind: 'sumOver', name: '', of: required.map((input) => raw[input]) };
  const x = defineAll('x', features.size, valuesOf(features, raw));
  const results = members.map((stages, member) =>
    stages.reduce((from, [operation, activation], stage) => {
      const value = valuesOf(operation, from);
      const name =
        (members.length > 1 ? `n${member + 1}_` : '') + (stage === stages.length - 1 ? 'y' : `h${stage + 1}_`);
      return defineAll(name, operation.size, (position) =>
        activation ? called(activation.name, activation.formula, value(position)) : value(position),
      );
    }, x),
  );
  const total = (position: number) => results.map((own) => own[position]).reduce((sum, own) => add(sum, own));
  const mean = members.length > 1 ? defineAll('y', decode.size, (j) => div(total(j), members.length)) : results[0];
  const output = decoded(decode, mean);
  sheet.section?.();
  const guard = required.length > 0 && define(REQUIRED, fault);
  return mean.map((_, position) => simple(guard ? nanWith(guard, output(position)) : output(position)));
}
