/** Values that a solver sets between blocks of rows, as in `Step Information: Vg=2` or `# T = 300`. Each is an input. */
import type { Column } from '../../data/table.ts';

const PAIR = /([\p{L}_][\p{L}\d_.]*) *= *([-+]?(?:\d+\.?\d*|\.\d+))(?:e([-+]?\d+))?(meg|[fpnuµμmkgt])?(?=[\s,;)]|$)/giu;
/** SPICE's suffixes, in which case does not count. */
const POWERS: Record<string, number> = { f: -15, p: -12, n: -9, u: -6, µ: -6, μ: -6, m: -3, k: 3, meg: 6, g: 9, t: 12 };

export class Steps {
  /** For each name, the values that it took, and the row from which each holds. */
  private readonly changes = new Map<string, { row: number; value: number }[]>();
  /** Those of a line that calls itself a step. They are inputs even in a file of one step. */
  private readonly declared = new Set<string>();

  /** Takes a line that was skipped before the row of data `row`. */
  note(line: string, row: number): void {
    if (!line.includes('=')) return;
    const isStep = /^step\b/i.test(line);
    for (const [, name, digits, exponent = 0, suffix = ''] of line.slice(0, 1000).matchAll(PAIR)) {
      // Elsewhere, the m of L=2m is a unit.
      const value = Number(`${digits}e${Number(exponent) + ((isStep && POWERS[suffix.toLowerCase()]) || 0)}`);
      if (row === 0) this.changes.set(name, []);
      this.changes.get(name)?.push({ row, value });
      if (isStep) this.declared.add(name);
    }
  }

  /** A column for each value that was set before the first row, and changed before the last. */
  columns(rows: number, taken: readonly string[]): Column[] {
    return [...this.changes].flatMap(([name, changes]) => {
      const varies = changes.some(({ row, value }) => row < rows && value !== changes[0].value);
      if (taken.includes(name) || !(varies || this.declared.has(name))) return [];
      const values = new Float64Array(rows);
      for (const [at, { row, value }] of changes.entries()) values.fill(value, row, changes[at + 1]?.row);
      return { kind: 'number', name, values };
    });
  }
}
