/** What the page calls each option of the library. */
import type { ExportLanguage } from 'tightfit';

export interface Field {
  readonly label: string;
  /** By value. The empty value leaves the option out. Without choices, the value is typed. */
  readonly choices?: Readonly<Record<string, string>>;
  readonly placeholder?: string;
  readonly isSwitch?: boolean;
}
export type Fields = Readonly<Record<string, Field>>;

const automatic = { '': 'Automatic' };
const ENCODINGS = 'windows-1252 windows-1250 windows-1251 macintosh utf-16le utf-16be shift_jis gbk big5 euc-kr';

export const READING = {
  encoding: {
    label: 'Text encoding',
    choices: { ...automatic, ...Object.fromEntries(ENCODINGS.split(' ').map((name) => [name, name])) },
  },
  sheet: { label: 'Sheet', choices: automatic },
  dates: { label: 'Dates', choices: { ...automatic, dmy: 'Day first', mdy: 'Month first' } },
  decimal: { label: 'Decimal mark', choices: { ...automatic, point: 'Point', comma: 'Comma' } },
  delimiter: {
    label: 'Separator',
    choices: { ...automatic, ',': 'Comma', ';': 'Semicolon', tab: 'Tab', space: 'Space', '|': 'Bar' },
  },
  grid: { label: 'Lookup table', choices: { ...automatic, true: 'Yes', false: 'No' } },
  header: { label: 'Header line', placeholder: 'automatic' },
  skip: { label: 'Lines to skip', placeholder: 'automatic' },
  withHidden: { label: 'Read hidden cells', isSwitch: true },
} satisfies Fields;

export const AIM = {
  goal: {
    label: 'Goal',
    choices: { '': 'Smallest average error', worst: 'Smallest worst error', robust: 'Discount outliers' },
  },
  tolerance: { label: 'Tolerance', placeholder: 'none' },
  relative: { label: 'Errors as a share of the target', isSwitch: true },
} satisfies Fields;

export const MORE = {
  task: { label: 'The target holds', choices: { ...automatic, regress: 'Numbers', classify: 'Classes' } },
  effort: { label: 'Effort', choices: { quick: 'Quick', '': 'Normal', thorough: 'Thorough' } },
  split: { label: 'Will be used', choices: { '': 'Between the rows', rows: "At the table's settings" } },
  transform: { label: 'Transforms', choices: { '': 'Learnt', none: 'None' } },
  hidden: { label: 'Hidden units', placeholder: 'automatic, or 9,3' },
  seed: { label: 'Seed', placeholder: '0' },
} satisfies Fields;

export const BOUNDS = {
  min: { label: 'Never predict below', placeholder: 'no bound' },
  max: { label: 'Never predict above', placeholder: 'no bound' },
} satisfies Fields;

export const TRENDS = { increasing: 'Raises the target', decreasing: 'Lowers the target' };

/** The parts that a column can be given, by the option that gives them. */
export const ROLES = {
  target: 'Predict',
  categories: 'Input of categories',
  group: 'Group to hold out',
  time: 'Time to hold out by',
  weight: 'Weight of the row',
  ignore: 'Leave out',
};
export type Role = keyof typeof ROLES;

export const EXPORT = {
  to: {
    label: 'Language',
    choices: {
      c: 'C',
      fortran: 'Fortran',
      js: 'JavaScript',
      python: 'Python',
      numpy: 'NumPy',
      matlab: 'MATLAB',
      onnx: 'ONNX',
      excel: 'Excel',
      formula: 'Formula',
    } satisfies Record<ExportLanguage, string>,
  },
  name: { label: 'Name' },
  precision: { label: 'Numbers', choices: { double: 'Double', float: 'Float', fixed: 'Integers' } },
  tolerance: { label: 'Tolerance', placeholder: 'from the fit' },
  scale: { label: 'Scales', placeholder: 'such as A=16' },
  derivatives: { label: 'Derivatives', isSwitch: true },
  test: { label: 'Self-test', isSwitch: true },
} satisfies Fields;

export const SEARCH = {
  extrapolate: { label: 'Search far from the rows too', isSwitch: true },
} satisfies Fields;

export const AIMS = {
  '': 'Any value',
  minimize: 'As low as possible',
  maximize: 'As high as possible',
  match: 'Equal to',
  '<=': 'At most',
  '>=': 'At least',
};
