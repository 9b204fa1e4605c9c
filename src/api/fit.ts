import { auto } from '../auto/auto.ts';
import { constrained, withTrends } from '../auto/constraints/constraints.ts';
import { wantsLarge } from '../auto/large/auto.ts';
import { sum } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { Monitor, type Progress } from '../core/monitor.ts';
import { counted, listed } from '../core/words.ts';
import { type Encoding, features, hasLabels, outputWidth } from '../data/encoding.ts';
import { type Prepared, prepare } from '../data/prepare.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import { networksProblem } from '../model/limits.ts';
import { denseNetwork } from '../network/network.ts';
import { type FitSettings, fitOptions, type Recipe } from '../options/fit.ts';
import { checkOptions } from '../options/option.ts';
import { checkMethodOptions } from '../options/papers.ts';
import { paperMethod } from '../papers/algorithms/method.ts';
import type { Checkpoint } from '../runtime/journal.ts';
import { kernelsOf, type Platform } from '../runtime/platform.ts';
import { Pool } from '../runtime/pool.ts';
import { obstacleTo } from '../training/start.ts';
import { checkHooks } from './arguments.ts';
import type { Model } from './model.ts';
import { isAuto, screensRows } from './recipe.ts';
import { type FitResult, resultOf } from './result.ts';
import { continued } from './start.ts';
import { withToleranceVerdict } from './tolerance.ts';

export interface FitOptions extends FitSettings {
  readonly onProgress?: (progress: Progress) => void;
  /** Aborting ends the fit, which then gives the best model so far. */
  readonly signal?: AbortSignal;
  /** A model to go on from. Its columns, scaling and networks are kept, and by default its measure of error. */
  readonly from?: Model;
  /** Where a long run keeps its finished work, such as a `CheckpointFile` of `tightfit/node`. */
  readonly checkpoint?: Checkpoint;
}

function checkSize(encoding: Encoding, { hidden }: Recipe): void {
  if (hidden === undefined) return;
  const problem = networksProblem([denseNetwork([features(encoding).length, hidden, outputWidth(encoding)].flat())]);
  if (problem) throw new InputError(`--hidden ${hidden} is too large: ${problem}. Use fewer units.`);
}

function checkLabels(encoding: Encoding, { tolerance, goal = 'average', loss }: Recipe): void {
  const flag =
    tolerance !== undefined ? '--tolerance' : goal !== 'average' ? `--goal ${goal}` : loss && `--loss ${loss}`;
  if (flag && hasLabels(encoding))
    throw new InputError(`${flag} does not apply to several yes/no targets. Leave it out.`);
}

/** Only kernel units learn from slopes, and whatever they teach. */
function slopeNotes(prepared: Prepared, recipe: Recipe, keepsNetworks: boolean): string[] {
  const { slopes, targets } = prepared.examples;
  if (!slopes) return [];
  const names = listed(
    slopes.map(({ name }) => name),
    6,
  );
  const obstacle = [
    !isAuto(recipe) && `--method ${recipe.method}`,
    keepsNetworks && '--from a network',
    wantsLarge(prepared, recipe) && 'Training in mini-batches',
    recipe.tolerance === undefined &&
      recipe.hidden !== undefined &&
      targets.length > 1 &&
      '--hidden with several targets',
    recipe.activation && recipe.hidden === undefined && '--activation without --hidden',
  ].find(Boolean);
  if (obstacle)
    throw new InputError(`${obstacle} cannot use the slopes in ${names}. Leave it out, or add --ignore 'd*/d*'.`);
  const count = sum(slopes.map(({ values }) => values.filter(Number.isFinite).length));
  return [`Read ${counted(count, 'known slope')} from ${names}.`];
}

export async function fitOn(platform: Platform, rows: Rows, options: FitOptions = {}): Promise<FitResult> {
  const { onProgress, signal, from, checkpoint, ...settings } = checkHooks(options);
  const { maxTime, threads, ...given } = checkOptions(fitOptions, settings);
  checkMethodOptions(given);
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  const monitor = new Monitor({ onProgress, signal: stopper.signal, maxTime });

  const { table, targets } = tableOfRows(rows);
  const { recipe, notes } =
    from === undefined ? { recipe: given, notes: [] as string[] } : continued(from, table, given);

  const columns = { target: targets, ...recipe, screens: screensRows(recipe) };
  const prepared = withTrends(prepare(table, columns, from?.data.encoding), recipe);
  checkLabels(prepared.encoding, recipe);
  const keepsNetworks = from !== undefined && !obstacleTo(from.data.members, prepared);
  notes.push(...slopeNotes(prepared, recipe, keepsNetworks));
  checkSize(prepared.encoding, recipe);
  if (recipe.loss === 'cross-entropy' && prepared.encoding.output.task === 'regress')
    throw new InputError('--loss cross-entropy needs classes. Add --task classify, or choose another loss.');
  const start = from?.data.members;
  const data = [prepared.encoding, prepared.examples, prepared.shape];
  const store = checkpoint?.open({ data, options: recipe, start, kernels: kernelsOf(platform) });

  const train = isAuto(recipe) ? auto : paperMethod;
  const pool = new Pool(monitor, platform, threads, store);
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  try {
    const free = await train(prepared, recipe, { monitor, pool, start });
    const trained = await constrained(prepared, free, recipe, monitor, keepsNetworks);
    const result = resultOf(prepared, { ...trained, notes: [...notes, ...trained.notes] }, recipe, platform);
    return { ...result, summary: withToleranceVerdict(result.summary, recipe.tolerance) };
  } finally {
    signal?.removeEventListener('abort', stop);
    // After a failure elsewhere, this thread's own task would go on.
    stop();
    pool.close();
  }
}
