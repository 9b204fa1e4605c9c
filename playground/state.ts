/**
 * The page's one state. Every control changes it, and everything shown follows from it. A fit is stored under the
 * options that made it, so the page can show no fit but that of the form.
 */
import type { Model } from 'tightfit';
import type { ProblemName } from '../src/papers/experiments/problems.ts';
import type { Values } from './fields.ts';
import { type Columns, type Plan, planOf } from './plan.ts';
import type { Data } from './reading.ts';

export interface Fit {
  /** What its downloads are called. */
  readonly name: string;
  readonly model: Model;
  /** The page of `report`. A saved model has none. */
  readonly report?: string;
  readonly stoppedEarly?: boolean;
  /** For a problem of the papers: what plain training made of it. */
  readonly plain?: Model;
}

export interface State {
  readonly source?: File | ProblemName;
  readonly reading: Values;
  /** What the source holds, once it is read: a table or a saved model. */
  readonly data?: Data;
  readonly saved?: Fit;
  readonly settings: Values;
  readonly columns: Columns;
  /** The names of the columns that those were chosen among. Reading the file another way may change them. */
  readonly header?: string;
  readonly plan?: Plan;
  /** The fits of this data, by their plans' keys. */
  readonly fits: ReadonlyMap<string, Fit>;
  /** Set while the plan is being fitted. Aborting it keeps the best model so far. */
  readonly run?: AbortController;
  /** Why the last reading or run failed. */
  readonly fault?: string;
  readonly tab: string;
}

const BLANK = { reading: {}, settings: {}, columns: {}, fits: new Map() };
let state: State = { ...BLANK, tab: 'table' };

export const fitOf = ({ saved, plan, fits }: State): Fit | undefined => saved ?? (plan && fits.get(plan.key));

/** A change undoes whatever was made from the values before it. */
function changed(before: State, change: Partial<State>): State {
  const isNew = (name: keyof State) => name in change && change[name] !== before[name];
  const header = change.data && JSON.stringify(change.data.table.columns.map(({ name }) => name));
  const after = {
    ...before,
    ...(isNew('source') && BLANK),
    ...((isNew('source') || isNew('reading')) && {
      data: undefined,
      saved: undefined,
      fits: new Map(),
      fault: undefined,
    }),
    ...(header && header !== before.header && { header, columns: {} }),
    ...change,
  };
  const { data, settings, columns } = after;
  if (data === before.data && settings === before.settings && columns === before.columns) return after;
  const plan = data && planOf(data.table, settings, columns);
  if (data === before.data && plan?.key === before.plan?.key && plan?.fault === before.plan?.fault) return after;
  return { ...after, plan, run: change.run, fault: data ? undefined : after.fault };
}

const followers: (() => void)[] = [];

export function update(change: Partial<State> | ((state: State) => Partial<State>)): void {
  state = changed(state, typeof change === 'function' ? change(state) : change);
  for (const follower of followers) follower();
}

/** Runs `effect` now, and again when any of the selected values changes. That aborts the signal of its last run. */
export function follow(
  select: (state: State) => readonly unknown[],
  effect: (state: State, signal: AbortSignal) => unknown,
): void {
  let [seen, last]: [(readonly unknown[])?, AbortController?] = [];
  function follower(): void {
    const values = select(state);
    if (seen?.every((value, at) => value === values[at])) return;
    last?.abort();
    [seen, last] = [values, new AbortController()];
    effect(state, last.signal);
  }
  followers.push(follower);
  follower();
}

/** Applies what some work comes to, unless the state that it was started from has gone. */
export async function settle(signal: AbortSignal, work: Promise<Partial<State>>): Promise<void> {
  const change = await work.catch((error: Error) => ({ fault: error.message, run: undefined }));
  if (!signal.aborted) update(change);
}
