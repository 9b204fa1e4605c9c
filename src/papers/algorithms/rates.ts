import type { RuleKind } from '../../optimize/kind.ts';
import { optimizers } from '../../optimize/optimizers.ts';
import type { UpdateRule } from '../../optimize/updates/rule.ts';
import type { PaperOptions } from '../../options/papers.ts';
import type { Phase } from './mode.ts';

/** The options were checked, so where they name an optimiser here, it is one with a rule. */
const ruleKindOf = ({ optimizer = 'sgd' }: PaperOptions) => optimizers[optimizer] as RuleKind;

export function hasFixedRate({ optimizer }: PaperOptions): boolean {
  const kind = optimizer && optimizers[optimizer];
  return kind !== undefined && ('rule' in kind || Boolean(kind.reads?.includes('rate')));
}

export const ruleOf = (options: PaperOptions): UpdateRule => ruleKindOf(options).rule(options);

/** Gives the rate of one epoch after another (Gui 6.2). */
export function decayingRate(options: PaperOptions) {
  const { rate = ruleKindOf(options).usualRate, rateDecay = 1, decayEvery = 10 } = options;
  const memory = { epochs: 0 };
  const next = ({ holdsRate }: Phase) =>
    rate * rateDecay ** Math.floor((holdsRate ? memory.epochs : memory.epochs++) / decayEvery);
  return { memory, next };
}
