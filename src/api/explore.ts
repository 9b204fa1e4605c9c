/** The loop of suggesting, running and fitting, around the user's own function. */
import { Exhausted, firstDesignSize } from '../analysis/suggest/suggest.ts';
import { argMax } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { listed, quoted } from '../core/words.ts';
import type { Row } from '../data/rows.ts';
import { anyNumber, checkOptions, positive, type ValuesOf, whole } from '../options/option.ts';
import { runOptions } from '../options/run.ts';
import { suggestOptions } from '../options/surrogate.ts';
import { checkHooks } from './arguments.ts';
import type { FitOptions } from './fit.ts';
import type { FitResult } from './result.ts';
import { suggest } from './suggest.ts';

const { count: _, ...shared } = suggestOptions;
const exploreOptions = {
  ...shared,
  budget: whole('the most calls of the function', 1, 10_000),
  batch: whole('calls to make at once (default: 1)', 1, 1000),
  tolerance: positive('stop when the model predicts new runs to within this'),
  until: anyNumber('stop at a run that is as good as this'),
  threads: runOptions.threads,
};

export interface ExploreOptions extends ValuesOf<typeof exploreOptions> {
  readonly budget: number;
  /** Earlier runs, with their results. They do not count against the budget. */
  readonly rows?: readonly Row[];
  /** Sees each run as it ends, with its results. */
  readonly onRun?: (row: Row) => void;
  /** Aborting ends the loop after the calls that are under way. */
  readonly signal?: AbortSignal;
}

type Inputs = Record<string, number | string>;
/** A lone number is the target `y`, or the one that is minimised or maximised. `null` or NaN marks a run that failed. */
type Outputs = number | null | Readonly<Record<string, number | null>>;
// biome-ignore lint/suspicious/noExplicitAny: the ranges, which types cannot see, say which inputs are numbers.
export type Simulation = (inputs: Record<string, any>) => Outputs | Promise<Outputs>;

export interface Exploration extends Partial<Pick<FitResult, 'model' | 'summary'>> {
  /** Every run, with its results. */
  readonly rows: Row[];
  /** The best of them, where a target was minimised or maximised. */
  readonly best?: Row;
  readonly stop: 'budget' | 'tolerance' | 'target-reached' | 'exhausted' | 'cancelled' | 'failed';
  /** Where `stop` is "failed": what was thrown. */
  readonly error?: unknown;
}

type Fit = (rows: readonly Row[], options: FitOptions) => Promise<FitResult>;

/** A tolerance is met when so many new runs in a row were predicted to within it. */
const CONFIRMATIONS = 5;
/** The model that predicts them is fitted anew when the runs have grown by this factor. */
const REFIT_GROWTH = 1.15;

const isNumber = (cell: unknown): cell is number => Number.isFinite(cell);

function resultsIn(outputs: Outputs, inputs: Inputs, lone: string): Row {
  if (outputs === null) return {};
  const entries: [string, unknown][] = typeof outputs === 'object' ? Object.entries(outputs) : [[lone, outputs]];
  const [name, value] =
    entries.find(([name, value]) => Object.hasOwn(inputs, name) || (value !== null && typeof value !== 'number')) ?? [];
  if (name === undefined) return Object.fromEntries(entries.map(([own, cell]) => [own, isNumber(cell) ? cell : null]));
  throw new InputError(
    Object.hasOwn(inputs, name)
      ? `The function's result ${quoted(name)} has the name of an input. Rename one.`
      : `The function must give a number or an object of numbers, and its ${quoted(name)} is of type ${typeof value}.`,
  );
}

function checked(simulate: Simulation, options: ExploreOptions) {
  const { rows = [], onRun, signal, ...given } = checkHooks(options);
  const { budget, ...settings } = checkOptions(exploreOptions, given);
  const aim = settings.minimize ?? settings.maximize;
  const problem = [
    typeof simulate !== 'function' &&
      'explore needs a function, which takes the inputs of one run and gives its results.',
    settings.range === undefined && 'explore needs a range for each input, such as { range: { a: [0, 5] } }.',
    budget === undefined && 'explore needs a budget: the most calls of the function.',
    !Array.isArray(rows) && 'Option rows must be an array of objects.',
    onRun !== undefined && typeof onRun !== 'function' && 'Option onRun must be a function.',
    settings.until !== undefined && aim === undefined && 'Option until needs minimize or maximize.',
  ].find(Boolean);
  if (problem) throw new InputError(problem);
  return { ...settings, budget: options.budget, aim: aim === undefined ? undefined : String(aim), rows, onRun, signal };
}

export async function exploreWith(fit: Fit, simulate: Simulation, options: ExploreOptions): Promise<Exploration> {
  const {
    budget,
    batch = 1,
    tolerance,
    until,
    threads,
    aim,
    rows: earlier,
    onRun,
    signal,
    ...asked
  } = checked(simulate, options);
  const made: Row[] = [...earlier];
  const design = (await suggest([], asked)).inputs;
  const targetsNow = () =>
    [...new Set(made.flatMap((row) => Object.keys(row).filter((name) => isNumber(row[name]))))].filter(
      (name) => !design.includes(name),
    );
  function table(): Row[] {
    const names = [...design, ...targetsNow()];
    return made.map((row) => Object.fromEntries(names.map((name) => [name, row[name] ?? null])));
  }
  function finished(): Row[] {
    const targets = targetsNow();
    return table().filter((row) => targets.length > 0 && targets.every((name) => isNumber(row[name])));
  }
  const sign = asked.minimize === undefined ? 1 : -1;
  const merit = (row?: Row) => (aim !== undefined && isNumber(row?.[aim]) ? sign * (row[aim] as number) : -Infinity);
  const best = () => (aim === undefined ? undefined : made[argMax(made.map(merit))]);
  const fitted = () => fit(finished(), { target: targetsNow(), threads, seed: asked.seed, signal });
  let [surrogate, confirmed]: [FitResult | undefined, number] = [undefined, 0];

  async function run(inputs: Inputs): Promise<void> {
    const row: Row = { ...inputs, ...resultsIn(await simulate({ ...inputs }), inputs, aim ?? 'y') };
    made.push(row);
    onRun?.(row);
    if (aim !== undefined && targetsNow().length > 0 && !targetsNow().includes(aim))
      throw new InputError(`The function gives ${listed(targetsNow())}, and no ${quoted(aim)}.`);
    if (!surrogate?.summary.targets.every((name) => isNumber(row[name]))) return;
    const misses = Object.entries(surrogate.model.predict(inputs)).map(([name, value]) =>
      Math.abs(Number(value) - Number(row[name])),
    );
    confirmed = Math.max(...misses) <= (tolerance ?? 0) ? confirmed + 1 : 0;
  }

  async function loop(): Promise<Exploration['stop']> {
    let waiting: Inputs[] = [];
    for (;;) {
      const left = budget - (made.length - earlier.length);
      if (until !== undefined && merit(best()) >= sign * until) return 'target-reached';
      if (confirmed >= CONFIRMATIONS) return 'tolerance';
      if (signal?.aborted) return 'cancelled';
      if (left === 0) return 'budget';
      if (waiting.length === 0) {
        if (tolerance !== undefined && finished().length > Math.max(1, REFIT_GROWTH * (surrogate?.summary.rows ?? 0)))
          surrogate = await fitted();
        const first = Math.max(
          firstDesignSize(design.length, true),
          aim === undefined ? Math.min(firstDesignSize(design.length, false), Math.ceil(budget / 3)) : 0,
        );
        const count = Math.min(left, made.length === 0 ? Math.max(first, batch) : batch);
        const known =
          targetsNow().length > 0
            ? { ...asked, target: targetsNow() }
            : { ...asked, minimize: undefined, maximize: undefined };
        waiting = (await suggest(table(), { ...known, count })).runs;
      }
      // Every call that is under way is waited for, so that its result is kept.
      const failure = (await Promise.allSettled(waiting.splice(0, batch).map(run))).find(
        ({ status }) => status === 'rejected',
      );
      if (failure) throw (failure as PromiseRejectedResult).reason;
    }
  }

  // Runs are expensive, so once there is one, nothing that goes wrong may lose it.
  const ending = await loop().then(
    (stop) => ({ stop }),
    (error) => {
      if (made.length === earlier.length && !(error instanceof Exhausted)) throw error;
      return error instanceof Exhausted ? ({ stop: 'exhausted' } as const) : ({ stop: 'failed', error } as const);
    },
  );
  const fitting = finished().length > 1 && !signal?.aborted ? fitted() : undefined;
  const last = await fitting?.then(
    ({ model, summary }) => ({ model, summary }),
    (error) => ({ stop: 'failed' as const, error, ...('error' in ending && ending) }),
  );
  return { rows: table(), best: merit(best()) > -Infinity ? best() : undefined, ...ending, ...last };
}
