/** How much the first few folds can show. */

import { joined, largest } from '../core/arrays.ts';
import { subset } from '../data/dataset.ts';
import { meanRow } from '../data/distinct.ts';
import type { TestFold } from '../data/split/splitter.ts';
import { policy } from './policy.ts';
import type { StudyPlan } from './study.ts';

/** The held rows of the first few folds, one after the other. */
export interface Held {
  readonly rows: Int32Array;
  /** For each, its fold, and its position in `Splitter.factors`. */
  readonly folds: Int32Array;
  readonly factors: Int32Array;
}

export function heldIn(folds: readonly TestFold[]): Held {
  const each = (part: (fold: TestFold, at: number) => Int32Array) => Int32Array.from(joined(folds.map(part)));
  return {
    rows: each(({ held }) => held),
    folds: each(({ held }, at) => held.map(() => at)),
    factors: each(({ factors }) => factors),
  };
}

/** How many independent trials they make: pieces, where whole ones are held out, and few where a class is rare. */
export function piecesIn({ data, splitter, folds, encoding }: StudyPlan, depth: number): number {
  const held = heldIn(folds.slice(0, depth));
  const wholes = splitter.factors.length > 1 ? splitter.factors.slice(0, -1) : splitter.factors;
  const counts = wholes.map(
    ({ of }, factor) => new Set(held.rows.filter((_, at) => held.factors[at] === factor).map((row) => of[row])).size,
  );
  const commonest = encoding.output.task === 'classify' ? largest(meanRow(subset(data, held.rows).y, data.outputs)) : 0;
  return Math.min(...counts, policy.split.rowsPerPiece * (1 - commonest) * held.rows.length);
}

export interface Depths {
  /** For each number of folds, the single rows that they are worth. */
  readonly evidence: readonly number[];
  /** The folds that are worth trying if they are cheap, and those that the chosen must go through. */
  readonly wanted: number;
  readonly needed: number;
}

export function depthsOf(plan: StudyPlan): Depths {
  const { folds, splitter } = plan;
  const evidence = folds.map((_, at) =>
    Math.min(
      heldIn(folds.slice(0, at + 1)).rows.length,
      piecesIn(plan, at + 1) * (splitter.factors.length > 1 ? policy.split.rowsPerPiece : 1),
    ),
  );
  const reaching = (amount: number) =>
    Math.max(1, Math.min(folds.length, 1 + evidence.filter((own) => own < amount).length));
  return { evidence, wanted: reaching(policy.split.enoughRows), needed: reaching(policy.split.neededRows) };
}
