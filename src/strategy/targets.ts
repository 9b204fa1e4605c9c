/** A few targets are fitted apart. With one target, a second-order step costs far less. */
import { indices } from '../core/arrays.ts';
import { withTarget } from '../data/dataset.ts';
import type { Study } from './study.ts';

/** Many targets are likely to have much in common, and apart they would make a large model. */
const MOST_PARTS = 8;

/** A study for each target, or the whole study alone where its targets should stay together. */
export function targetParts(study: Study): Study[] {
  const { data, classifies, folds } = study;
  const count = data.outputs;
  if (classifies || count === 1 || count > MOST_PARTS || folds.length === 0) return [study];
  const work = study.work / count ** 0.6;
  return Array.from(indices(count), (j) =>
    study.part(withTarget(data, j), { work, ahead: ((count - 1 - j) * work) / 2 }),
  );
}
