import * as Plot from '@observablehq/plot';
import { type Group, typical } from './groups.ts';
import { mapPoints, problems } from './problems.ts';

/** In pixels, and on the wide side. */
const LETTER_WIDTH = 7;

/** The median start's fit for each group, beside the target: as curves, or as maps over two inputs. */
export function fitsPlot(groups: readonly Group[]): Plot.PlotOptions {
  const { target, classes, title } = problems[groups[0].problem];
  const points = mapPoints(groups[0].problem);
  const rowsOf = (label: string, values: ArrayLike<number>) =>
    points.map(([x, y], index) => ({ label, x, y, value: values[index], target: target(points[index]) }));
  const fits = groups.flatMap((group) => rowsOf(group.label, typical(group).map));
  const labels = groups.map(({ label }) => label);
  const ariaLabel = `${title}${groups.every(({ noisy }) => noisy) ? ', with noise' : ''}: the fit from the start with the median error`;
  if (points[0].length === 1) {
    const marks = [
      Plot.line(fits, { x: 'x', y: 'target', fy: 'label', stroke: () => 'Target', strokeWidth: 3 }),
      Plot.line(fits, { x: 'x', y: 'value', fy: 'label', stroke: () => 'Fit' }),
    ];
    return {
      ariaLabel,
      width: 800,
      height: 60 + 120 * groups.length,
      marginRight: 20 + LETTER_WIDTH * Math.max(...labels.map(({ length }) => length)),
      color: { legend: true, domain: ['Target', 'Fit'], range: ['#bbb', 'steelblue'] },
      fy: { domain: labels, label: null },
      y: { label: null },
      marks,
    };
  }
  const all = [...rowsOf('Target', points.map(target)), ...fits];
  return {
    ariaLabel,
    width: 60 + 220 * (groups.length + 1),
    height: 280,
    fx: { domain: ['Target', ...labels], label: null },
    color: classes
      ? { legend: true, type: 'categorical' }
      : { legend: true, label: 'Value', domain: [0, 1], clamp: true, scheme: 'blues' },
    marks: [
      Plot.dot(all, {
        x: 'x',
        y: 'y',
        fx: 'label',
        fill: classes ? ({ value }) => `Class ${value + 1}` : 'value',
        symbol: 'square',
        r: 3.2,
      }),
    ],
  };
}

/** The median start's learning curve for each group. */
export function curvesPlot(groups: readonly Group[]): Plot.PlotOptions {
  const points = groups.flatMap((group) =>
    typical(group).trace.map(({ step, loss }) => ({
      label: group.label,
      epoch: step + 1,
      loss: Math.max(loss, 1e-16),
    })),
  );
  return {
    ariaLabel: `${problems[groups[0].problem].title}: learning curves from the start with the median error`,
    marginLeft: 60,
    x: { type: 'log', label: 'Epoch' },
    y: { type: 'log', label: 'Mean loss, on scaled targets', tickFormat: '~e', grid: true },
    color: { legend: true, domain: groups.map(({ label }) => label) },
    marks: [Plot.line(points, { x: 'epoch', y: 'loss', stroke: 'label' })],
  };
}
