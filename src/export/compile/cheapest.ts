/** The cheapest form that does a task. */

import { largest, smallest } from '../../core/arrays.ts';
import { numberOf } from '../c/syntax.ts';
import { constantForm, rounderOf } from './arithmetic.ts';
import { check, type Passed, searchWorst } from './check.ts';
import { priceOf, type Task } from './form.ts';
import { directionOf, piecesFor } from './pieces.ts';
import { scatterOf } from './sampling.ts';
import { planTable, tableForm } from './table.ts';

const LARGEST_TABLE = { entries: 2 ** 18, inputs: 6 };
const SMALL_TABLE = 2500;
/** A table that fails is planned again for an error this many times smaller. */
const SAFETY_FACTORS = [1, 1.2, 1.6, 2.5, 5];

function constantFor(task: Task, verify: typeof check): Passed | undefined {
  const { low, high } = task.wanted(scatterOf(task, 1000, 0));
  const [least, most] = [largest(low), smallest(high)];
  const form = constantForm(
    task.type,
    task.inputs.length,
    rounderOf(task.type)((least + most) / 2),
    numberOf(task.type),
  );
  const result = least <= most && verify(task, form);
  return result && !result.failures ? { form, result } : undefined;
}

function tableFor(task: Task, price: number, verify: typeof check): Passed | undefined {
  const most = Math.min(price, LARGEST_TABLE.entries);
  for (const safetyFactor of task.inputs.length <= LARGEST_TABLE.inputs ? SAFETY_FACTORS : []) {
    const plan = planTable(task, safetyFactor, most);
    const form = plan.entries <= most && priceOf(plan) < price && tableForm(task, plan);
    if (!form) break;
    const result = verify(task, form);
    if (!result.failures) return { form, result };
  }
  return undefined;
}

function curveFor(task: Task): Passed | undefined {
  const pieces = piecesFor(task, check);
  return tableFor({ ...task, directions: [directionOf(task)] }, priceOf(pieces?.form), check) ?? pieces;
}

async function cheapest(task: Task, verify: typeof check): Promise<Passed | undefined> {
  const constant = constantFor(task, verify);
  if (constant || task.inputs.length === 0) return constant;

  // Interpolation keeps a trend, and a network would not.
  if (task.directions.some(Boolean)) return tableFor(task, Infinity, verify);
  // A small table is soon found, and its price cuts the search for a network short.
  const table = tableFor(task, SMALL_TABLE, verify);
  const network = await (await import('./network.ts')).networkFor(task, priceOf(table?.form), verify);
  if (priceOf(network?.form) < Math.min(SMALL_TABLE, priceOf(table?.form))) return network;
  return table ?? tableFor(task, priceOf(network?.form), verify) ?? network;
}

/** Nothing if no form passes. */
export async function formFor(task: Task): Promise<Passed | undefined> {
  if (task.inputs.length === 1) return constantFor(task, check) ?? curveFor(task);
  const found = await cheapest(task, searchWorst);
  if (!found) return undefined;
  // A trial of every input takes long, so the candidates meet it only if the winner has failed it.
  const result = check(task, found.form);
  return result.failures ? cheapest(task, check) : { ...found, result };
}
