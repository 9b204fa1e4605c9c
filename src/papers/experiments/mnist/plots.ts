import * as Plot from '@observablehq/plot';
import type { Entry } from './run.ts';

export function curvesPlot(title: string, entries: readonly Entry[]): Plot.PlotOptions {
  const points = entries.flatMap(({ label, runs }) => runs[0].trace.map(({ step, loss }) => ({ label, step, loss })));
  return {
    ariaLabel: `${title}: learning curves from the first start`,
    marginLeft: 60,
    x: { label: 'Epoch' },
    y: { type: 'log', label: 'Mean squared error of a row', grid: true },
    color: { legend: true, domain: entries.map(({ label }) => label) },
    marks: [Plot.line(points, { x: 'step', y: 'loss', stroke: 'label' })],
  };
}

/** Some columns of a table, all percentages, against another. */
export function percentPlot<Column extends string>(
  ariaLabel: string,
  rows: readonly Readonly<Record<Column, number>>[],
  across: Column,
  columns: readonly Column[],
): Plot.PlotOptions {
  const points = columns.flatMap((column) => rows.map((row) => ({ column, x: row[across], y: row[column] })));
  return {
    ariaLabel,
    x: { label: across },
    y: { label: '%', zero: true, grid: true },
    color: { legend: true, domain: columns },
    marks: [Plot.line(points, { x: 'x', y: 'y', z: 'column', stroke: 'column', marker: true })],
  };
}
