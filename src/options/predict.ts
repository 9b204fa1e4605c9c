import { share, toggle, type ValuesOf } from './option.ts';

/** What to give beside the predictions. */
export const predictOptions = {
  interval: {
    ...share('add T_low and T_high for each target T, to hold this share of new rows, such as 0.95'),
    expected: 'a share between 0 and 1, such as 0.95',
  },
  probabilities: toggle('add p_CLASS for each class'),
  flagRange: toggle(
    'add out_of_range: 1 where a number is outside its trained range, a category is unseen, or the row lies in a hole or an empty corner, far from all training rows; else 0',
  ),
};
export type PredictOptions = ValuesOf<typeof predictOptions>;
