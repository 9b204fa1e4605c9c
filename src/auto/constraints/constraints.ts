/** What the user knows of the targets: --min, --max, --increasing and --decreasing. */
import { InputError } from '../../core/errors.ts';
import type { Monitor } from '../../core/monitor.ts';
import { counted, listed, quoted } from '../../core/words.ts';
import { type Encoding, features, outputWidth, taskOf } from '../../data/encoding.ts';
import type { Prepared } from '../../data/prepare.ts';
import { denseNetwork, weightCount } from '../../network/network.ts';
import type { Recipe } from '../../options/fit.ts';
import type { Trained } from '../../training/trainer.ts';
import { againstTrends, beyondBounds } from './contradictions.ts';
import { isMonotoneActivation } from './derivative-bounds.ts';
import { hasTrends } from './directions.ts';
import { enforceTrends } from './enforce.ts';

/** A monotone network is trained by second-order steps. */
const MOST_FEATURES = 500;
const MOST_WEIGHTS = 2500;

function checkBounds(encoding: Encoding, { min, max }: Recipe): void {
  if (min === undefined && max === undefined) return;
  if (taskOf(encoding) === 'classify')
    throw new InputError('--min and --max need numeric targets, and this is a classification.');
  if ((min ?? -Infinity) >= (max ?? Infinity)) throw new InputError(`--min ${min} must be below --max ${max}.`);
  const lost = (encoding.output.task === 'regress' ? encoding.output.targets : []).find(
    (own) => own.max < (min ?? -Infinity) || own.min > (max ?? Infinity),
  );
  if (lost)
    throw new InputError(
      `${quoted(lost.name)} runs from ${lost.min} to ${lost.max}, so no row is within --min and --max, which hold for every target.`,
    );
}

function checkTrends(encoding: Encoding, { activation, hidden }: Recipe): void {
  const flags = '--increasing and --decreasing';
  const { length } = features(encoding);
  if (taskOf(encoding) === 'classify')
    throw new InputError(
      `${flags} need numeric targets. For the probability of one class, give it as 0 and 1, with --min 0 --max 1.`,
    );
  if (length > MOST_FEATURES)
    throw new InputError(`${flags} take at most ${counted(MOST_FEATURES, 'input')}, and there are ${length}.`);
  if (activation && !isMonotoneActivation(activation))
    throw new InputError(`${flags} need a monotone --activation, which ${activation} is not.`);
  if (
    weightCount(denseNetwork([length, hidden ?? [], outputWidth(encoding)].flat())) > MOST_WEIGHTS &&
    hidden !== undefined
  )
    throw new InputError(
      `With ${flags}, --hidden may give at most ${counted(MOST_WEIGHTS, 'weight')}. Use fewer units.`,
    );
}

/** Checks the options, and marks the inputs that have a trend. Those of an earlier model stay, unless they are named anew. */
export function withTrends(prepared: Prepared, recipe: Recipe): Prepared {
  const { encoding, positionsOf } = prepared;
  checkBounds(encoding, recipe);
  const [rising, falling] = [
    positionsOf('--increasing', recipe.increasing),
    positionsOf('--decreasing', recipe.decreasing),
  ];
  const both = rising.filter((at) => falling.includes(at)).map((at) => encoding.inputs[at]?.name ?? '');
  if ([...rising, ...falling].some((at) => at >= encoding.inputs.length))
    throw new InputError(
      `--increasing and --decreasing name the inputs that every target follows, not a target. The inputs are ${listed(encoding.inputs.map(({ name }) => name))}.`,
    );
  if (both.length > 0) throw new InputError(`${listed(both)} cannot be both --increasing and --decreasing.`);
  const inputs = encoding.inputs.map((input, at) => {
    if (!rising.includes(at) && !falling.includes(at)) return input;
    if (input.kind === 'number') return { ...input, trend: rising.includes(at) ? (1 as const) : (-1 as const) };
    throw new InputError(`${quoted(input.name)} holds categories, which have no order for a target to follow.`);
  });
  const marked = { ...encoding, inputs };
  if (!hasTrends(marked)) return prepared;
  checkTrends(marked, recipe);
  if ((recipe.method ?? 'auto') !== 'auto')
    throw new InputError(
      `--method ${recipe.method} cannot keep a model monotone. Leave it out, or fit anew without --increasing and --decreasing.`,
    );
  return { ...prepared, encoding: marked };
}

function withBounds(encoding: Encoding, { min, max }: Recipe): Encoding {
  if (encoding.output.task === 'classify' || (min === undefined && max === undefined)) return encoding;
  const targets = encoding.output.targets.map((target) => ({
    ...target,
    ...(min !== undefined && { atLeast: min }),
    ...(max !== undefined && { atMost: max }),
  }));
  return { ...encoding, output: { task: 'regress', targets } };
}

/** The model within its bounds and following its trends, with notes on the rows that do not. */
export async function constrained(
  prepared: Prepared,
  trained: Trained,
  recipe: Recipe,
  monitor: Monitor,
  continues: boolean,
): Promise<Trained> {
  // The search for a model within a tolerance has seen to the trends.
  const enforced =
    recipe.tolerance === undefined
      ? await enforceTrends(trained, prepared.examples, {
          recipe,
          monitor,
          shape: continues ? trained.members : undefined,
        })
      : trained;
  const notes = [
    ...beyondBounds(prepared, recipe),
    ...(hasTrends(prepared.encoding) ? againstTrends(prepared, enforced) : []),
  ];
  return { ...enforced, encoding: withBounds(enforced.encoding, recipe), notes: [...enforced.notes, ...notes] };
}
