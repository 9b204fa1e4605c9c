import { stillMonotone } from '../auto/constraints/pruned.ts';
import { targetsOfMember } from '../auto/continued.ts';
import { handedOn } from '../auto/distil/teacher.ts';
import { goalOf } from '../auto/goals/goal.ts';
import { forWorst, type Pruned, prunedWithin } from '../auto/goals/kept.ts';
import { Run } from '../auto/run.ts';
import { scaledRows } from '../auto/sample.ts';
import { indices, sum } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { Monitor, type Progress } from '../core/monitor.ts';
import { Random } from '../core/random.ts';
import type { Dataset } from '../data/dataset.ts';
import { type Examples, encode } from '../data/encode.ts';
import { type Encoding, viewOf } from '../data/encoding.ts';
import { measureErrors } from '../data/measures.ts';
import { prepare } from '../data/prepare.ts';
import { hasColumn } from '../data/references.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import { Splitter } from '../data/split/splitter.ts';
import type { ModelData } from '../model/model.ts';
import { liveWeights, type Member } from '../network/network.ts';
import { type Recipe, recipeOptions } from '../options/fit.ts';
import { checkOptions, flagOf } from '../options/option.ts';
import { lossNameOf } from '../options/papers.ts';
import { type PruneSettings, pruneOptions } from '../options/prune.ts';
import { takenApart } from '../pruning/apart.ts';
import { LAST_CRITICAL } from '../pruning/gradual.ts';
import { pruneMembers, type RowsFor } from '../pruning/prune.ts';
import { isLarge } from '../pruning/pruners.ts';
import type { Platform } from '../runtime/platform.ts';
import { Pool } from '../runtime/pool.ts';
import { checkHooks } from './arguments.ts';
import { type Evaluation, evaluationOf } from './evaluation.ts';
import { checkModel, type Model } from './model.ts';
import { screensRows } from './recipe.ts';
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

const VALIDATION_SHARE = 0.2;
/** The options that say how far to prune. All but the first two belong to gradual pruning. */
const WAYS = [
  'critical',
  'keep',
  'firstCritical',
  'criticalStep',
  'lastCritical',
  'targetError',
  'validation',
] as const;

function checkChoice(settings: PruneSettings): void {
  const [first, second] = WAYS.filter((name) => name in settings);
  if (second && (first === 'critical' || first === 'keep'))
    throw new InputError(`${flagOf(first)} and ${flagOf(second)} belong to different ways to prune. Give only one.`);
  const { firstCritical = 0, lastCritical = LAST_CRITICAL } = settings;
  if (firstCritical > lastCritical)
    throw new InputError(
      `--first-critical ${firstCritical} is above the last round's critical value of ${lastCritical}. Lower it, or raise --last-critical.`,
    );
}

/** A target far outside the trained range was left out of the fit, and would wreck the retraining. */
function withinRange({ output }: Encoding, examples: Examples): Examples {
  const targets = output.task === 'regress' ? output.targets : [];
  const isFar = (row: number) =>
    targets.some(({ min, max }, j) => Math.abs(examples.targets[j][row] - (min + max) / 2) > 1.5 * (max - min));
  const weights = Float64Array.from(indices(examples.rows), (row) => (isFar(row) ? 0 : (examples.weights?.[row] ?? 1)));
  return weights.includes(0) && sum(weights) > 0 ? { ...examples, weights } : examples;
}

/** In scaled units. A classifier's is in those of its logits, of which a tenth changes little. */
function expectedSquare({ uncertainty }: ModelData): number {
  if (uncertainty?.basis !== 'kernel') return 1;
  return Math.min(...uncertainty.targets.map(({ flat, gain, usual }) => flat + (gain * usual) / 4));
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
  const recipe: Recipe = checkOptions(recipeOptions, provenance.options);
  const { table } = tableOfRows(rows);
  const { relative, split, tolerance, goal } = recipe;
  const [group, time] = [recipe.group, recipe.time].map((name) => (hasColumn(table, name) ? name : undefined));
  const screens = screensRows(recipe);
  const prepared = prepare(
    table,
    { weight: settings.weight ?? recipe.weight, relative, split, group, time, screens },
    encoding,
  );
  const { examples } = prepared;

  const lossName = lossNameOf(recipe, encoding.output.task);
  const loss = lossName === 'smooth-l1' ? 'squared' : lossName;
  const robust = encoding.output.task === 'regress' && (goal === 'robust' || lossName === 'smooth-l1');
  const single = members.every((member) => isLarge(member) && !takenApart(member));
  const { rawness } = goalOf({ goal: tolerance === undefined ? goal : 'worst', relative });
  function rowsOf(own: Examples): RowsFor {
    const views = new Map<Member['plain'], Dataset>();
    return (member) => {
      const view = { examples: own, encoding: viewOf(encoding, member) };
      const rows =
        views.get(member.plain) ??
        (single ? encode(view.encoding, own, { relative, single }) : scaledRows(view, relative, rawness));
      views.set(member.plain, rows);
      return targetsOfMember(member, rows);
    };
  }
  const monitor = new Monitor({ onProgress, signal, maxTime: settings.maxTime });
  const run = new Run(
    { ...recipe, seed: settings.seed },
    { monitor, pool: new Pool(monitor, platform, settings.threads) },
  );
  function prune(own: Examples, splitter: Splitter, keep = settings.keep): Promise<Pruned> {
    const fold = splitter.holdOut(settings.validation ?? VALIDATION_SHARE, new Random(settings.seed ?? 0));
    const pruning = { ...settings, keep, encoding, loss, robust, fold, error: expectedSquare(model.data) };
    return pruneMembers(members, pruning, rowsOf(own), run.context);
  }
  async function pruneForGoal(): Promise<Pruned> {
    if (provenance.stop.code === 'tolerance-met')
      return prunedWithin(
        run,
        model.data,
        examples,
        WAYS.some((name) => name in settings),
        (own, keep) => prune(own, Splitter.ofRows(own.rows), keep),
      );
    const pruned = await prune(screens && !robust ? withinRange(encoding, examples) : examples, prepared.splitter());
    if (goal !== 'worst' && tolerance === undefined) return pruned;
    const message = `${pruned.stop.message} The model had not met its tolerance, and pruning cannot change that.`;
    const stop =
      tolerance === undefined || run.interruption ? pruned.stop : { code: 'tolerance-not-met' as const, message };
    return { members: await forWorst(run, pruned.members, rowsOf(examples)), stop };
  }
  const free = await pruneForGoal().finally(() => run.context.pool.close());
  const pruned = await stillMonotone(model.data, free, examples, { recipe: { seed: settings.seed }, monitor });
  const { uncertainty } = handedOn({ ...model.data, notes: [], stop: pruned.stop }, pruned.members, examples);
  const result = resultOf(prepared, { encoding, ...pruned, notes: [], trace: [], uncertainty }, recipe, platform);
  const errors = measureErrors(
    encoding,
    model.predictColumns(examples.inputs, examples.rows),
    examples,
    recipe.relative,
  );
  const before = { weights: liveWeights(members), errors: evaluationOf(encoding, errors) };
  return { ...result, summary: { ...result.summary, before } };
}
