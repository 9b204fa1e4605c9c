/** What follows from a recipe alike in a fit, a pruning and a report. */
import { goalOf } from '../auto/goals/goal.ts';
import type { Recipe } from '../options/fit.ts';

export const isAuto = ({ method = 'auto' }: Recipe): boolean => method === 'auto';

/** Whether rows with gross outliers among their inputs are left out. */
export const screensRows = (recipe: Recipe): boolean => isAuto(recipe) && goalOf(recipe).screens;
