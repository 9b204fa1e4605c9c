/** A diagnosis in sentences that need no knowledge of the papers. */
import { counted, figure } from '../../core/words.ts';
import type { Diagnosis } from './diagnose.ts';
import type { HiddenLayer } from './units.ts';

const SHOWN = 8;
const few = (items: readonly (string | number)[]) =>
  items.slice(0, SHOWN).join(', ') + (items.length > SHOWN ? ', …' : '');

function rankFinding({ condition, rank, residuals, weights, rowsUsed, isSampled }: Diagnosis): string {
  const measured = `The weights can move the predictions in ${isSampled ? 'at least ' : ''}${counted(rank, 'independent way')} (the rank of P), and the rows hold ${counted(residuals, 'target value')}.`;
  const meaning = {
    holds:
      'That is enough: if training has come to rest here, the fit is exact. It would fit noise too, so judge it on held-out rows.',
    fails:
      'That is too few, though there are enough weights, so training may rest here short of an exact fit. Look for repeated rows, or try another --seed.',
    'cannot-hold': `With ${counted(weights, 'weight')} it cannot reach that, which is usual. Nothing rules out a poor local minimum, so if the error is too high, try another --seed or more units.`,
    unknown: `Only ${counted(rowsUsed, 'row')} could be tested. For those it is enough, so the true rank may be higher.`,
  };
  return `${measured} ${meaning[condition]}`;
}

function hessianFinding({ hessian, weights }: Diagnosis): string[] {
  if (!hessian) return ["The network is too large for the Hessian's spectrum. Its rank is at most that of P."];
  const { rank, eigenvalues } = hessian;
  if (rank === 0) return ['The loss is flat in every direction, so training cannot move. Fit the model again.'];
  const ratio = eigenvalues[0] / eigenvalues[rank - 1];
  const span = `The Hessian has rank ${rank} of ${weights}, with eigenvalues from ${figure(eigenvalues[0])} down to ${figure(eigenvalues[rank - 1])}.`;
  const slack =
    rank < weights &&
    `The rows hardly determine ${counted(weights - rank, 'combination')} of weights, so tightfit prune may find a smaller network.`;
  const slow =
    ratio > 1e4 &&
    'Gradient descent crawls in so narrow a valley; Newton steps (--optimizer lm, or the default method) do not.';
  return [[span, slack, slow].filter(Boolean).join(' ')];
}

function unitFindings({ layer, units, idle, duplicates }: HiddenLayer): string[] {
  const place = `In hidden layer ${layer}, of ${counted(units, 'unit')},`;
  const pairs = duplicates.map(({ unit, of }) => `${unit} as ${of}`);
  return [
    ...(idle.length > 0
      ? [
          `${place} ${counted(idle.length, 'is idle', 'are idle')} (${few(idle)}). tightfit prune can remove such units.`,
        ]
      : []),
    ...(pairs.length > 0
      ? [
          `${place} ${counted(pairs.length, 'repeats', 'repeat')} another (${few(pairs)}). Prune them, or use a smaller --hidden.`,
        ]
      : []),
  ];
}

export function findingsOf(diagnosis: Diagnosis): string[] {
  const units = diagnosis.layers.flatMap(unitFindings);
  const allBusy =
    diagnosis.layers.length > 0 && units.length === 0 ? ['No hidden unit is idle or repeats another.'] : [];
  return [rankFinding(diagnosis), ...hessianFinding(diagnosis), ...units, ...allBusy];
}
