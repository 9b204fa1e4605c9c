/** A model in the one form that prediction, derivatives, intervals and every export read. */
import { div, exp, type Formula, maxOver, mul, sub, sumOver, variable } from '../core/formula.ts';
import { type Encoding, features, type Mapping, outputWidth, RAW, targetValue } from '../data/encoding.ts';
import type { Member } from '../network/network.ts';
import { type Stage, stagesOf } from '../network/stages.ts';

/** The parts of a model that prediction needs. */
export interface Predictive {
  readonly encoding: Encoding;
  readonly members: readonly Member[];
}

/** Raw inputs become features, each member's stages turn those into outputs, and the mean of these is decoded. */
export interface Lowered {
  readonly inputs: number;
  readonly features: readonly Mapping[];
  readonly members: readonly (readonly Stage[])[];
  /** One for each output. A classifier's are one formula, whose reductions run over all outputs. */
  readonly decode: readonly Mapping[];
}

function probability(gain: number): Formula {
  const score = mul(gain, variable(RAW));
  const odds = exp(sub(score, maxOver(score)));
  return div(odds, sumOver(odds));
}

export function lower({ encoding, members }: Predictive): Lowered {
  const { output } = encoding;
  const formulas =
    output.task === 'regress'
      ? output.targets.map((target) => targetValue(target))
      : new Array<Formula>(outputWidth(encoding)).fill(probability(output.gain));
  return {
    inputs: encoding.inputs.length,
    features: features(encoding),
    members: members.map(stagesOf),
    decode: formulas.map((formula, input) => ({ input, formula })),
  };
}
