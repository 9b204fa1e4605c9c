import { InputError } from '../core/errors.ts';
import { Monitor, type Progress } from '../core/monitor.ts';
import { encode } from '../data/encode.ts';
import { measureErrors } from '../data/errors.ts';
import { prepare } from '../data/prepare.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import type { Platform } from '../engine/threads/platform.ts';
import { Pool } from '../engine/threads/pool.ts';
import { liveWeights } from '../network/network.ts';
import { type Recipe, recipeOptions } from '../options/fit.ts';
import { checkOptions, flagOf } from '../options/option.ts';
import { lossNameOf } from '../options/papers.ts';
import { type PruneSettings, pruneOptions } from '../options/prune.ts';
import { takenApart } from '../training/pruning/apart.ts';
import { pruneMembers } from '../training/pruning/prune.ts';
import { isLarge } from '../training/pruning/pruners.ts';
import { checkHooks } from './arguments.ts';
import { type Evaluation, evaluationOf } from './evaluation.ts';
import { checkModel, type Model } from './model.ts';
import { type FitResult, resultOf, type Summary } from './result.ts';

export interface PruneOptions extends PruneSettings {
  readonly onProgress?: (progress: Progress) => void;
  /** Aborting ends the pruning, which then gives the model as it stands. */
  readonly signal?: AbortSignal;
}

export interface PruneResult extends FitResult {
  /** `before` is the unpruned model, on the same rows. */
  readonly summary: Summary & { readonly before: { readonly weights: number; readonly errors: Evaluation } };
}

const GRADUAL = ['firstCritical', 'criticalStep', 'lastCritical', 'targetError', 'validation'] as const;

function checkChoice(settings: PruneSettings): void {
  const [first, second] = (['critical', 'keep', ...GRADUAL] as const).filter((name) => name in settings);
  if (second && (first === 'critical' || first === 'keep'))
    throw new InputError(`${flagOf(first)} and ${flagOf(second)} belong to different ways to prune. Give only one.`);
}

export async function pruneOn(
  platform: Platform,
  model: Model,
  rows: Rows,
  options: PruneOptions = {},
): Promise<PruneResult> {
  checkModel(model, 'prune');
  const { onProgress, signal, ...given } = checkHooks(options);
  const settings = checkOptions(pruneOptions, given);
  checkChoice(settings);
  const { encoding, members, provenance } = model.data;
  // The pruned model makes no promise about its worst error.
  const { tolerance, goal, ...recipe }: Recipe = checkOptions(recipeOptions, provenance.options);
  const { table } = tableOfRows(rows);
  const prepared = prepare(table, { weight: settings.weight ?? recipe.weight, relative: recipe.relative }, encoding);

  const lossName = lossNameOf(recipe, encoding.output.task);
  const loss = lossName === 'smooth-l1' ? 'squared' : lossName;
  const robust = encoding.output.task === 'regress' && (goal === 'robust' || lossName === 'smooth-l1');
  const single = members.every((member) => isLarge(member) && !takenApart(member));
  const data = encode(encoding, prepared.examples, { ...recipe, single });
  const monitor = new Monitor({ onProgress, signal, maxTime: settings.maxTime });
  const pool = new Pool(monitor, platform, settings.threads);
  const pruned = await pruneMembers(members, { ...settings, encoding, data, loss, robust }, { monitor, pool }).finally(
    () => pool.close(),
  );
  const notes =
    tolerance !== undefined || goal === 'worst' ? ['Pruning retrains for the average error. Check the worst one.'] : [];
  const result = resultOf(
    prepared,
    { encoding, ...pruned, notes, trace: [] },
    goal === 'robust' ? { ...recipe, goal } : recipe,
    platform,
  );
  const { examples } = prepared;
  const errors = measureErrors(
    encoding,
    model.predictColumns(examples.inputs, examples.rows),
    examples,
    recipe.relative,
  );
  const before = { weights: liveWeights(members), errors: evaluationOf(encoding, errors) };
  return { ...result, summary: { ...result.summary, before } };
}
