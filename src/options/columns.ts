import { choice, column, columns, type ValuesOf } from './option.ts';

/** Which columns play which part. */
export const columnOptions = {
  target: columns(
    'columns to predict, by name, pattern such as y*, position from 1 or range such as 5-9 (default: the last)',
  ),
  ignore: columns('columns to leave out'),
  categories: columns('columns that hold categories, even where they look like numbers'),
  weight: column('a column that says how many rows each row stands for'),
  group: column('hold out whole groups of this column, which is not used as an input'),
  time: column('hold out the latest rows by this column'),
  split: choice(
    "what is held out together; choose rows if the model will meet only settings like the table's (default: auto)",
    ['auto', 'rows'],
  ),
  task: choice('text targets classify and numeric ones regress, unless set', ['regress', 'classify']),
};
export type ColumnOptions = ValuesOf<typeof columnOptions>;
