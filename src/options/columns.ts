import { choice, column, columns, type ValuesOf } from './option.ts';

/** Which columns play which part. */
export const columnOptions = {
  target: columns('columns to predict, by name or position from 1 (default: the last)'),
  ignore: columns('columns to leave out'),
  categories: columns('columns that hold categories, even where they look like numbers'),
  weight: column('a column that says how many rows each row stands for'),
  task: choice('text targets classify and numeric ones regress, unless set', ['regress', 'classify']),
};
export type ColumnOptions = ValuesOf<typeof columnOptions>;
