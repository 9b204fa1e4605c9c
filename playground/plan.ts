/** What the form asks for, as options of `fit`. Columns that it leaves automatic get the part that the CLI gives them. */
import type { FitOptions, Table } from 'tightfit';
import { withTrends } from '../src/auto/constraints/constraints.ts';
import { folded } from '../src/data/names.ts';
import { type Prepared, prepare } from '../src/data/prepare.ts';
import { fitOptions } from '../src/options/fit.ts';
import { checkOptions } from '../src/options/option.ts';
import { optionsFrom, type Values } from './fields.ts';
import type { Role } from './labels.ts';

/** For each option that names columns, their positions from 0. */
export type Columns = Readonly<Record<string, readonly number[]>>;

export const OF_ONE_COLUMN: readonly string[] = ['group', 'time', 'weight'] satisfies Role[];

export interface Plan {
  readonly options: FitOptions;
  /** The same for the same options. */
  readonly key: string;
  readonly prepared?: Prepared;
  /** Why a fit would be refused. */
  readonly fault?: string;
}

function columnOptions({ columns: all }: Table, columns: Columns) {
  const isUnique = (at: number) => all.filter(({ name }) => folded(name) === folded(all[at].name)).length === 1;
  const references = (positions: readonly number[]) =>
    positions.toSorted((a, b) => a - b).map((at) => (isUnique(at) ? all[at].name : at + 1));
  const given = Object.entries(columns).filter(([, positions]) => positions.length > 0);
  return Object.fromEntries(
    given.map(([option, positions]) => [
      option,
      OF_ONE_COLUMN.includes(option) ? references(positions)[0] : references(positions),
    ]),
  );
}

let last: { readonly table: Table; readonly key: string; readonly prepared: Prepared } | undefined;

/** A large table takes a while to prepare, so typing a tolerance must not do it again. */
function preparedFor(table: Table, options: FitOptions): Prepared {
  const { goal, tolerance, effort, hidden, seed, min, max, increasing, decreasing, ...forColumns } = options;
  const key = JSON.stringify(forColumns);
  if (last?.table !== table || last.key !== key) last = { table, key, prepared: prepare(table, forColumns) };
  return last.prepared;
}

export function planOf(table: Table, settings: Values, columns: Columns): Plan {
  const options = { ...optionsFrom<FitOptions>(fitOptions, settings), ...columnOptions(table, columns) };
  const key = JSON.stringify(options, Object.keys(options).sort());
  try {
    return { options, key, prepared: withTrends(preparedFor(table, checkOptions(fitOptions, options)), options) };
  } catch (error) {
    return { options, key, fault: (error as Error).message };
  }
}
