/** A constant, a plane, and the classical response surfaces above it. */

import { indices } from '../../core/arrays.ts';
import { someRows, subset } from '../../data/dataset.ts';
import { distinctRows } from '../../data/distinct.ts';
import { pointsOf } from '../../data/spans.ts';
import type { Fold } from '../../data/split/splitter.ts';
import { outputsOf } from '../../engine/predict/predictor.ts';
import { denseNetwork } from '../../network/network.ts';
import { searchStepWork } from '../budget.ts';
import { policy } from '../policy.ts';
import type { Study } from '../study.ts';
import { type Candidate, candidateOf } from './candidate.ts';
import { adamRecipe } from './ensembles.ts';
import { constantMember } from './job.ts';

const NAMES = ['a linear fit', 'a quadratic', 'a cubic', 'a quartic'];

export function constantCandidate(study: Study): Candidate {
  const memberOn = (fold?: Fold) => constantMember(study.training(fold), study.loss === 'cross-entropy');
  return {
    name: 'a constant',
    wave: 0,
    work: 0,
    isSmooth: true,
    async trial(fold) {
      const member = memberOn(fold);
      return { member, work: 0, outputs: outputsOf(member, subset(study.data, fold.held)) };
    },
    refit: async () => [memberOn()],
  };
}

export function linearCandidate(study: Study): Candidate {
  const network = study.network([]);
  const work = policy.polynomial.steps * searchStepWork(network, study.data);
  const recipe =
    work < study.work / policy.allocator.cheap
      ? ({ solver: 'newton', network, work } as const)
      : adamRecipe(study, [network], { share: policy.polynomial.epochs });
  return candidateOf(study, { name: NAMES[0], wave: 0, isSmooth: true }, recipe);
}

/** A column with n values shows only its first n - 1 powers, and a category none but its first. */
function termsByDegree({ data, spans }: Study, most: number): number[][][] {
  const sample = someRows(data, policy.sample.quadratic);
  const spanOf = spans.flatMap(({ count }, at) => new Array<number>(count).fill(at));
  const powers = pointsOf(sample, spans).map((values, at) =>
    spans[at].count > 1 ? 1 : distinctRows([values], sample.rows).count - 1,
  );
  const degrees = [Array.from(indices(data.inputs), (feature) => [feature])];
  while (
    degrees.length < NAMES.length &&
    data.inputs * degrees[degrees.length - 1].length < most * (degrees.length + 1)
  ) {
    const next = degrees[degrees.length - 1].flatMap((term) =>
      degrees[0].slice(term[term.length - 1]).map(([feature]) => [...term, feature]),
    );
    degrees.push(
      next.filter(
        (term) =>
          term.filter((own) => spanOf[own] === spanOf[term[term.length - 1]]).length <=
          powers[spanOf[term[term.length - 1]]],
      ),
    );
  }
  return degrees;
}

export function polynomialCandidates(study: Study): Candidate[] {
  const { data, folds } = study;
  const most = Math.min(study.training(folds[0]).rows, policy.polynomial.mostTerms);
  const degrees = termsByDegree(study, most);
  return degrees.flatMap((own, below) => {
    const terms = degrees.slice(0, below + 1).flat();
    const work = policy.polynomial.steps * searchStepWork(denseNetwork([terms.length, data.outputs]), data);
    if (below === 0 || own.length === 0 || terms.length >= most || work > study.work / policy.polynomial.parts)
      return [];
    const network = { ...study.network([]), basis: { kind: 'polynomial', terms } } as const;
    return candidateOf(study, { name: NAMES[below], wave: 0, isSmooth: true }, { solver: 'newton', network, work });
  });
}
