/** The lowered model in the four operations that every back end knows. Each turns one list of values into another. */
import { add, type Formula, formula, max, mul, orElse, variable } from '../core/formula.ts';
import { type Mapping, RAW } from '../data/encoding.ts';
import { lower, type Predictive } from '../model/lower.ts';
import { activations } from '../network/activations.ts';
import type { KernelStage, Stage, Unit, WindowStage } from '../network/stages.ts';
import { gapValue } from './columns.ts';
import { rewrite, substitute } from './rewrite.ts';

/** One formula of `RAW` for every value. Its reductions run over them all. */
export interface Uniform {
  readonly kind: 'uniform';
  readonly size: number;
  readonly formula: Formula;
}

export interface Activation extends Uniform {
  readonly name: string;
}

/** A formula for each value. Its variables are named by the positions that they read. */
export interface Listed {
  readonly kind: 'listed';
  readonly size: number;
  readonly formulas: readonly Formula[];
}

/** For each corner in turn, each unit gives its weighted sum of the values at `corner + window[i]`. */
export interface Sums {
  readonly kind: 'sums';
  readonly size: number;
  readonly corners: Int32Array;
  readonly window: Int32Array;
  readonly units: readonly Unit[];
}

export type Operation = Listed | Sums | KernelStage;

export interface Operations {
  readonly inputs: number;
  /** The inputs that had no gaps. NaN in one is a fault, for which the features do not look. */
  readonly required: readonly number[];
  readonly features: Listed;
  /** Each member's stages. A stage is one operation and, if it has one, its activation. */
  readonly members: readonly (readonly (readonly [Operation, Activation?])[])[];
  readonly decode: Uniform | Listed;
}

const at = (position: number) => variable(String(position));
export const listed = (formulas: readonly Formula[]): Listed => ({ kind: 'listed', size: formulas.length, formulas });
const mapped = (mappings: readonly Mapping[]) =>
  listed(mappings.map(({ input, formula }) => substitute(formula, () => at(input))));

/** `value`, or NaN where `fault` is not finite. It comes last, because a maximum or a comparison would swallow NaN. */
export const nanWith = (fault: Formula, value: Formula): Formula =>
  add(value, { op: 'mul', args: [formula(0), fault] });

/** Pooling and padding read few values for each that they give, so they need no loop over a window. */
function windowFormulas({ kind, from, to, window, units, size }: WindowStage): Listed {
  const formulas = new Array<Formula>(size).fill(formula(0));
  for (const [pixel, corner] of from.entries())
    for (const [unit, { weights, bias, channel }] of units.entries()) {
      const seen = Array.from(window, (place) => at(corner + channel + place));
      formulas[to[pixel] + unit] =
        kind === 'max'
          ? seen.reduce((top, value) => max(top, value))
          : seen.reduce((total, value, i) => add(total, mul(weights[i], value)), formula(bias));
    }
  return listed(formulas);
}

function windowOperation(stage: WindowStage): Sums | Listed {
  const { kind, from: corners, window, units, size } = stage;
  const isProduct =
    kind === 'sum' &&
    size === corners.length * units.length &&
    units.every(({ channel }) => channel === 0) &&
    units.some(({ weights }) => weights.some((weight) => weight !== 0));
  return isProduct ? { kind: 'sums', size, corners, window, units } : windowFormulas(stage);
}

function stageOperations(stage: Stage): [Operation, Activation?] {
  if (stage.kind === 'kernel') return [stage];
  if (stage.kind === 'product')
    return [listed(stage.terms.map((term) => term.map(at).reduce((product, factor) => mul(product, factor))))];
  const { activation: name, size } = stage;
  const activated = activations[name](variable(RAW));
  if (activated.op === 'variable') return [windowOperation(stage)];
  return [windowOperation(stage), { kind: 'uniform', size, formula: activated, name }];
}

export function operationsOf(model: Predictive): Operations {
  const [{ inputs, features, members, decode }, columns] = [lower(model), model.encoding.inputs];
  const gaps = columns.map((column) => gapValue(model, column));
  function treatGaps({ input, formula }: Mapping): Mapping {
    const gap = gaps[input];
    if (gap === undefined)
      return { input, formula: rewrite(formula, (own) => (own.op === 'orElse' ? own.args[0] : own)) };
    return {
      input,
      formula: columns[input].kind === 'category' ? substitute(formula, (raw) => orElse(raw, gap)) : formula,
    };
  }
  const [{ formula }] = decode;
  const isUniform = decode.every((own, position) => own.formula === formula && own.input === position);
  return {
    inputs,
    required: gaps.flatMap((gap, input) => (gap === undefined ? input : [])),
    features: mapped(features.map(treatGaps)),
    members: members.map((stages) => stages.map(stageOperations)),
    decode: isUniform ? { kind: 'uniform', size: decode.length, formula } : mapped(decode),
  };
}
