import { InputError } from '../core/errors.ts';
import type { LossName } from '../criteria/losses/index.ts';
import { activationNames } from '../network/activations.ts';
import { optimizerNames } from '../optimize/optimizers.ts';
import { anyNumber, choice, flagOf, numberWhere, positive, share, toggle, type ValuesOf, whole } from './option.ts';

const methodNames = ['mse', 'rae', 'nrae', 'nrae-mse', 'gdc', 'egdc', 'newton'] as const;
export type MethodName = (typeof methodNames)[number];

const belowOne = (help: string) => numberWhere(help, 'a number from 0 to below 1', (value) => value >= 0 && value < 1);
const notNegative = (help: string) => numberWhere(help, 'a number of 0 or more', (value) => value >= 0);

/** The papers' methods and their constants. */
export const paperOptions = {
  method: choice('training method', ['auto', ...methodNames]),
  optimizer: choice('how steps are taken (default: ssbfgs, which is self-scaled BFGS)', optimizerNames),
  lambda: anyNumber(
    'the tilt λ: how much more the badly fitted rows count (default: 1e4; 1 for rae; 10 for nrae and nrae-mse at a fixed rate)',
  ),
  targetLoss: notNegative("stop once the criterion is below this, on scaled targets (the thesis's δ; default: 1e-10)"),
  stallEpochs: whole("epochs between checks of progress (the thesis's TE; default: 1000, or 10 in mini-batches)"),
  stallChange: notNegative(
    "a smaller change between two checks is a stall (the thesis's TS; default: 1e-10, or 1e-5 in mini-batches)",
  ),
  deconvexifyRate: share("what λ is multiplied by at a stall (the thesis's DR; default: 0.9)"),
  nraeEpochs: whole("epochs of NRAE in each cycle of nrae-mse (the thesis's LN; default: a tenth of the budget)"),
  mseEpochs: whole("epochs of MSE in each cycle of nrae-mse (the thesis's LM; default: a tenth of the budget)"),
  perturb: toggle('when NRAE stagnates with a rank-deficient Jacobian, redraw small weights and go on'),
  floatMin: share(
    "rows whose weight is below this skip the backward pass (the thesis's Fmin; default: 1e-300, or 1e-8 in mini-batches)",
  ),
  floatMax: positive("egdc turns to RAE once that is below this (the thesis's Fmax; default: 1e300)"),
  smoothing: positive('β of the smooth-l1 loss (default: 1e-6)'),
  damping: positive('what fixed-newton adds to the diagonal (default: 1e-6)'),
  rate: positive(
    'learning rate of gd, sgd, adam and fixed-newton (default: 0.01, 0.003 for adam, or from the network on images)',
  ),
  momentum: belowOne('momentum of gd and sgd (default: 0.5)'),
  rateDecay: numberWhere(
    'multiply the rate by this now and then; gdc and egdc wait until λ is 0 (default: 1, or 0.5 on images)',
    'a number above 0, and at most 1',
    (value) => value > 0 && value <= 1,
  ),
  decayEvery: whole(
    'epochs between decays of the rate (default: 10 with --rate-decay, or a sixth of the run on images)',
  ),
  validation: belowOne('share of rows held back to choose the weights (default: 0, or 0.2 for nrae-mse)'),
  init: choice('first weights (default: thesis, within ±2.4 / fan-in)', ['thesis', 'deep', 'spread', 'fan-in']),
  initRange: positive('draw the first weights from ± this instead'),
  scaling: choice('scale columns to [-1, 1] or to unit variance', ['thesis', 'standard']),
  inputGain: positive('multiply the scaled inputs by this (default: 1, or more for a dense network on images)'),
  outputActivation: choice(
    'activation of the output units (default: scaled-tanh for targets in [-1, 1], else linear)',
    activationNames,
  ),
};
export type PaperOptions = ValuesOf<typeof paperOptions>;

const deconvexifying = ['gdc', 'egdc'];
const tilted = ['rae', 'nrae', 'nrae-mse', ...deconvexifying];
/** The options that only some of the methods read. */
const readBy: Partial<Record<string, readonly string[]>> = {
  lambda: tilted,
  floatMin: tilted,
  deconvexifyRate: deconvexifying,
  floatMax: ['egdc'],
  nraeEpochs: ['nrae-mse'],
  mseEpochs: ['nrae-mse'],
  perturb: ['nrae'],
  goal: ['auto'],
  tolerance: ['auto'],
  log: ['auto'],
  transform: ['auto'],
};

/** The second of each pair would override the first. */
const CONFLICTS = [
  ['effort', 'epochs'],
  ['init', 'initRange'],
] as const;

/** Refuses an option that the chosen method would ignore. */
export function checkMethodOptions(
  options: PaperOptions & Partial<Record<'goal' | 'epochs' | 'effort', unknown>>,
): void {
  const { method = 'auto', ...rest } = options;
  for (const [name, value] of Object.entries(rest)) {
    if (value === undefined || value === false || (name === 'goal' && value === 'average')) continue;
    const readers = readBy[name] ?? (name in paperOptions ? methodNames : undefined);
    if (readers && !readers.includes(method))
      throw new InputError(`${flagOf(name)} has no effect with --method ${method}. Use it with ${readers.join(', ')}.`);
  }
  if (method === 'auto') return;
  for (const [first, second] of CONFLICTS)
    if (options[first] !== undefined && options[second] !== undefined)
      throw new InputError(`${flagOf(first)} has no effect with ${flagOf(second)}. Give only one.`);
  const { lambda = 1, floatMin } = options;
  if (lambda <= 0 && deconvexifying.includes(method))
    throw new InputError(`--method ${method} lowers λ toward 0, so --lambda must be above 0. For ${lambda}, use nrae.`);
  if (lambda === 0 && floatMin)
    throw new InputError('--float-min has no effect at --lambda 0, where all rows count alike.');
}

/** The loss that a fit with these options minimises. */
export function lossNameOf(
  { method = 'auto', loss }: Pick<PaperOptions, 'method'> & { readonly loss?: LossName },
  task: 'regress' | 'classify',
): LossName {
  if (loss) return loss;
  // Shen's loss gives up on the last few rows of a class, as the four regions show.
  if (task === 'classify' && (method === 'auto' || method === 'newton')) return 'cross-entropy';
  return method === 'newton' ? 'smooth-l1' : 'squared';
}
