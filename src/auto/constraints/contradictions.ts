/** The rows that contradict what the user said of the targets, as sentences. */

import { columnOf, indices, largest, quantile, smallest } from '../../core/arrays.ts';
import { counted, figure, listed, quoted } from '../../core/words.ts';
import { distinctRows } from '../../data/distinct.ts';
import { targetNames } from '../../data/encoding.ts';
import type { Prepared } from '../../data/prepare.ts';
import { predictColumns } from '../../engine/predict/columns.ts';
import type { Recipe } from '../../options/fit.ts';
import type { Trained } from '../../training/trainer.ts';
import { policy } from '../policy.ts';

const MOST_NAMED = 5;
const MOST_COMPARISONS = 2e7;

const firstFew = (phrases: readonly string[], all: number) =>
  phrases.slice(0, MOST_NAMED).join('; ') + (all > MOST_NAMED ? '; …' : '.');

export function beyondBounds(
  { encoding, examples, placeOf }: Prepared,
  { min = -Infinity, max = Infinity }: Recipe,
): string[] {
  const names = targetNames(encoding);
  return [
    { flag: `--min ${min}`, isBeyond: (value: number) => value < min },
    { flag: `--max ${max}`, isBeyond: (value: number) => value > max },
  ].flatMap(({ flag, isBeyond }) => {
    const targetOf = (row: number) => examples.targets.findIndex((values) => isBeyond(values[row]));
    const rows = indices(examples.rows).filter((row) => targetOf(row) >= 0);
    const phrases = Array.from(
      rows.subarray(0, MOST_NAMED),
      (row) => `${placeOf(row)}, where ${quoted(names[targetOf(row)])} is ${examples.targets[targetOf(row)][row]}`,
    );
    return rows.length > 0
      ? `${flag} is contradicted by ${counted(rows.length, 'row')}: ${firstFew(phrases, rows.length)}`
      : [];
  });
}

function flagsOf({ encoding }: Prepared): string {
  const named = (trend: number) =>
    encoding.inputs.filter((input) => input.kind === 'number' && input.trend === trend).map(({ name }) => name);
  return Object.entries({ '--increasing': named(1), '--decreasing': named(-1) })
    .flatMap(([flag, names]) => (names.length > 0 ? `${flag} ${listed(names, 4)}` : []))
    .join(' with ');
}

/** Pairs of rows that differ only in ways that should raise a target, which falls all the same. Each row's worst. */
function fallingPairs({ encoding, examples }: Prepared) {
  const { inputs, targets, rows } = examples;
  const trends = encoding.inputs.map((input) => (input.kind === 'number' && input.trend) || 0);
  const rising = inputs.flatMap((values, at) =>
    trends[at] ? [Float64Array.from(values, (value) => trends[at] * value)] : [],
  );
  const others = inputs.filter((_, at) => !trends[at]);
  const groups = others.length > 0 ? distinctRows(others, rows).of : new Int32Array(rows);
  const order = indices(rows).sort(
    (a, b) => groups[a] - groups[b] || (rising.map((own) => own[a] - own[b]).find(Boolean) ?? 0),
  );
  const scales = targets.map((values) => largest(values) - smallest(values));
  const reach = Math.ceil(MOST_COMPARISONS / rows / (rising.length + targets.length));
  return Array.from(order).flatMap((to, place) => {
    let worst: { from: number; to: number; target: number; size: number } | undefined;
    for (let at = place - 1; at >= Math.max(0, place - reach) && groups[order[at]] === groups[to]; at--) {
      const from = order[at];
      if (!rising.every((own) => own[from] <= own[to]) || rising.every((own) => own[from] === own[to])) continue;
      for (let target = 0; target < targets.length; target++) {
        const size = (targets[target][from] - targets[target][to]) / scales[target];
        if (size > (worst?.size ?? 0)) worst = { from, to, target, size };
      }
    }
    return worst ?? [];
  });
}

/** Rows that the model fitted far better before it was made monotone, the worst first. */
function pulling({ examples }: Prepared, { encoding, members, unconstrained }: Trained): number[] {
  if (!unconstrained || encoding.output.task === 'classify') return [];
  const { targets } = encoding.output;
  const [before, after] = [unconstrained, members].map((own) =>
    predictColumns({ encoding, members: own })(examples.inputs, examples.rows).map((value, at) =>
      Math.abs(value - examples.targets[at % targets.length][Math.floor(at / targets.length)]),
    ),
  );
  const limits = targets.map(
    ({ min, max }, j) =>
      policy.monotone.contradiction *
      Math.max(
        (max - min) / policy.monotone.rangeParts,
        quantile(columnOf(before, targets.length, j), policy.monotone.errorQuantile),
      ),
  );
  const excess = Array.from(indices(examples.rows), (row) =>
    Math.max(
      ...limits.map((limit, j) => (after[row * limits.length + j] - before[row * limits.length + j]) / limit || 0),
    ),
  );
  return Array.from(excess.keys())
    .filter((row) => excess[row] > 1)
    .sort((a, b) => excess[b] - excess[a]);
}

export function againstTrends(prepared: Prepared, trained: Trained): string[] {
  const [{ encoding, examples, placeOf }, flags] = [prepared, flagsOf(prepared)];
  const pairs = fallingPairs(prepared).sort((a, b) => b.size - a.size);
  if (pairs.length > 0) {
    const phrases = pairs.slice(0, MOST_NAMED).map(({ from, to, target }) => {
      const [name, values] = [quoted(targetNames(encoding)[target]), examples.targets[target]];
      return `${name} falls by ${figure(values[from] - values[to])} from ${placeOf(from)} to ${placeOf(to)}`;
    });
    return [
      `${flags} is contradicted by ${counted(pairs.length, 'pair')} of rows, the worst first: ${firstFew(phrases, pairs.length)}`,
    ];
  }
  const rows = pulling(prepared, trained);
  if (rows.length === 0) return [];
  return [
    `${flags} keeps the model far from ${counted(rows.length, 'row')}, which may contradict it: ${firstFew(rows.slice(0, MOST_NAMED).map(placeOf), rows.length)}`,
  ];
}
