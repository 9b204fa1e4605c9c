/** A model in the one form that prediction, derivatives, intervals and every export read. */

import { indices } from '../core/arrays.ts';
import { div, exp, type Formula, maxOver, mul, sub, sumOver, variable } from '../core/formula.ts';
import { type Encoding, features, type Mapping, outputWidth, RAW, targetValue, viewOf } from '../data/encoding.ts';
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

/** A first stage whose inputs now lie at these places among `count` features. */
function rewired(stage: Stage, places: readonly number[], count: number): Stage {
  if (stage.kind === 'kernel')
    return { ...stage, inputs: stage.inputs.map((input) => ({ ...input, at: places[input.at] })) };
  if (stage.kind === 'product') return { ...stage, terms: stage.terms.map((term) => term.map((at) => places[at])) };
  const units = stage.units.map((unit) => {
    const weights = new Float64Array(count);
    for (const [at, weight] of unit.weights.entries()) weights[places[at]] = weight;
    return { ...unit, weights };
  });
  return { ...stage, window: indices(count), units };
}

/** Where some members read an input with its transform and some without, it gives a feature of each kind. */
function front({ encoding, members }: Predictive): Pick<Lowered, 'features' | 'members'> {
  const stages = members.map(stagesOf);
  if (members.every(({ plain }) => plain === members[0].plain))
    return { features: features(viewOf(encoding, members[0])), members: stages };
  const [all, plain] = [features(encoding), features(viewOf(encoding, { plain: true }))];
  const usual = all.map((_, at) => at);
  const places = plain.map((feature, at) =>
    JSON.stringify(feature) === JSON.stringify(all[at]) ? at : all.push(feature) - 1,
  );
  return {
    features: all,
    members: stages.map((own, at) => own.with(0, rewired(own[0], members[at].plain ? places : usual, all.length))),
  };
}

export function lower({ encoding, members }: Predictive): Lowered {
  const { output } = encoding;
  const formulas =
    output.task === 'regress'
      ? output.targets.map((target) => targetValue(target))
      : new Array<Formula>(outputWidth(encoding)).fill(probability(output.gain));
  return {
    inputs: encoding.inputs.length,
    ...front({ encoding, members }),
    decode: formulas.map((formula, input) => ({ input, formula })),
  };
}
