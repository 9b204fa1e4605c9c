/** The cheapest form that does a task. */

import { largest, smallest } from '../../core/arrays.ts';
import { numberOf } from '../c/syntax.ts';
import { constantForm, rounderOf } from './arithmetic.ts';
import { check, type Passed, searchWorst } from './check.ts';
import { type Candidate, type Corridor, priceOf, priceOfCheapest, type Task } from './form.ts';
import { directionOf, piecesFor } from './pieces.ts';
import { scatterOf } from './sampling.ts';
import { planTable, tableForm } from './table.ts';

const LARGEST_TABLE = { entries: 2 ** 18, inputs: 6 };
const SMALL_TABLE = 2500;
/** A search for a network can stall by chance, so one that finds nothing is repeated. */
const SEARCHES = 3;
/** A table that fails is planned again for an error this many times smaller. */
const SAFETY_FACTORS = [1, 1.2, 1.6, 2.5, 5];

function constantsFor(task: Task): Candidate[] {
  const { low, high } = task.wanted(scatterOf(task, 1000, 0));
  const [least, most] = [largest(low), smallest(high)];
  const value = rounderOf(task.type)((least + most) / 2);
  return least <= most ? [{ form: constantForm(task.type, task.inputs.length, value, numberOf(task.type)) }] : [];
}

/** The smallest table below `price` in which a search finds no fault, if there is one. */
function tablesFor(task: Task, price: number, safetyFactors = SAFETY_FACTORS): Candidate[] {
  if (task.inputs.length > LARGEST_TABLE.inputs || safetyFactors.length === 0) return [];
  const most = Math.min(price, LARGEST_TABLE.entries);
  const plan = planTable(task, safetyFactors[0], most);
  const form = plan.entries <= most && priceOf(plan) < price && tableForm(task, plan);
  if (!form) return [];
  const mended = () => tablesFor(task, price, safetyFactors.slice(1));
  return searchWorst(task, form).failures ? mended() : [{ form, mended }];
}

/**
 * A trial of every input takes long, so only the cheapest candidate meets it. One that fails is mended and takes its
 * place among the rest again. `cheaper` may add candidates that beat the best price so far.
 */
export async function cheapestPassing(
  task: Task,
  candidates: readonly Candidate[],
  cheaper = (_price: number): Candidate[] => [],
): Promise<Passed | undefined> {
  const [open, kept]: [Candidate[], Corridor[]] = [[...candidates], []];
  for (;;) {
    open.push(...cheaper(priceOfCheapest(open)));
    const best = open.sort((a, b) => priceOf(a.form) - priceOf(b.form)).shift();
    if (!best) return undefined;
    const result = check(task, best.form, kept);
    if (!result.failures) return { form: best.form, result };
    open.push(...((await best.mended?.(result.failures)) ?? []));
  }
}

async function curveFor(task: Task): Promise<Passed | undefined> {
  const pieces = piecesFor(task, (own, form) => check(own, form));
  const tables = tablesFor({ ...task, directions: [directionOf(task)] }, priceOf(pieces?.form));
  return (await cheapestPassing(task, tables)) ?? pieces;
}

async function mapFor(task: Task, seed = 0): Promise<Passed | undefined> {
  // Interpolation keeps a trend, and a network would not.
  if (task.directions.some(Boolean)) return cheapestPassing(task, tablesFor(task, Infinity));
  // A small table is soon found, and its price cuts the search for a network short.
  const tables = tablesFor(task, SMALL_TABLE);
  const networks = await (await import('./network.ts')).networksFor(task, priceOfCheapest(tables), seed);
  let triedUpTo = SMALL_TABLE;
  const passed = await cheapestPassing(task, [...tables, ...networks], (price) => {
    if (price <= triedUpTo) return [];
    triedUpTo = price;
    return tablesFor(task, price);
  });
  return passed ?? (seed + 1 < SEARCHES ? mapFor(task, seed + 1) : undefined);
}

/** Nothing if no form passes. */
export async function formFor(task: Task): Promise<Passed | undefined> {
  const constant = await cheapestPassing(task, constantsFor(task));
  if (constant || task.inputs.length === 0) return constant;
  return task.inputs.length === 1 ? curveFor(task) : mapFor(task);
}
