import type { Sums } from '../operations.ts';
import type { Table } from './step.ts';

/** Names the tables that some code reads. Those with the same values are stored once. */
export class Tables {
  readonly #byValues = new Map<string, Table>();
  readonly #names = new Map<Table, string>();
  readonly #counts = new Map<string, number>();

  get all(): Table[] {
    return [...this.#byValues.values()];
  }

  nameOf(table: Table): string {
    const name = this.#names.get(table) ?? this.#add(table);
    this.#names.set(table, name);
    return name;
  }

  #add(table: Table): string {
    const key = `${Boolean(table.whole)} ${Array.from(table.values).join()}`;
    const known = this.#byValues.get(key);
    if (known) return known.name;
    const count = (this.#counts.get(table.name) ?? 0) + 1;
    this.#counts.set(table.name, count);
    const name = count > 1 ? `${table.name}_v${count}` : table.name;
    this.#byValues.set(key, { ...table, name });
    return name;
  }
}

/** The weights run unit by unit. */
export function sumsTables({ corners, window, units }: Sums, label: string) {
  return {
    weights: { name: `weights${label}`, values: units.flatMap(({ weights }) => Array.from(weights)) },
    biases: { name: `biases${label}`, values: units.map(({ bias }) => bias) },
    corners: { name: `corners${label}`, values: corners, whole: true },
    window: { name: `window${label}`, values: window, whole: true },
  } satisfies Record<string, Table>;
}

/** Whether each unit reads all `size` values, in order, and only once. */
export const readsAll = ({ corners, window }: Sums, size: number): boolean =>
  corners.length === 1 && window.length === size && window.every((position, i) => position === i);
