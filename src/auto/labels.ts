/** A few yes/no targets: each is a classification of its own, whose chosen model is made to give its probability. */

import { indices, sum } from '../core/arrays.ts';
import { softmax } from '../data/decode.ts';
import type { Examples } from '../data/encode.ts';
import { hasLabels, type NumberTarget } from '../data/encoding.ts';
import { addScaled, scaled } from '../linalg/vector.ts';
import { type Member, placeLayers } from '../network/network.ts';
import type { HeldOut } from '../training/trainer.ts';
import { account } from './account.ts';
import { compare } from './comparison.ts';
import type { Outcome } from './outcome.ts';
import { policy } from './policy.ts';
import type { Study } from './study.ts';

/** More labels, or one network for all, are fitted together by least squares. */
export const isLabelByLabel = ({ encoding, data, hidden }: Study): boolean =>
  hasLabels(encoding) && data.outputs <= policy.targets.mostLabelsApart && hidden === undefined;

/** The two logits of the last layer become one sigmoid unit. */
function givingProbability({ network, weights, mix, plain }: Member): Member {
  const { offset, fanIn } = placeLayers(network)[network.layers.length - 1];
  const [no, yes] = [0, 1].map((unit) =>
    weights.subarray(offset + unit * (fanIn + 1), offset + (unit + 1) * (fanIn + 1)),
  );
  const own = weights.slice(0, offset + fanIn + 1);
  own.set(scaled(addScaled(yes, -1, no), mix?.[0][0] ?? 1), offset);
  const layers = network.layers.with(-1, { kind: 'dense', units: 1, activation: 'sigmoid' });
  return { network: { ...network, layers }, weights: own, ...(plain && { plain }) };
}

/** The probabilities of the rows that every label held out. */
function together(
  each: readonly (HeldOut | undefined)[],
  labels: readonly number[],
  width: number,
): HeldOut | undefined {
  const byRow = each.map((own) => {
    const shares = softmax(own?.outputs ?? new Float64Array(), 2);
    return new Map(Array.from(own?.rows ?? [], (row, at) => [row, shares[2 * at + 1]]));
  });
  const rows = Int32Array.from(byRow[0].keys()).filter((row) => byRow.every((own) => own.has(row)));
  const outputs = new Float64Array(rows.length * width).map(
    (_, at) => byRow[labels.indexOf(at % width)]?.get(rows[Math.floor(at / width)]) ?? 0,
  );
  return rows.length > 0 ? { rows, outputs } : undefined;
}

export async function labelByLabel(whole: Study, examples: Examples): Promise<Outcome> {
  const { encoding, data, goal } = whole;
  const targets: readonly NumberTarget[] = encoding.output.task === 'regress' ? encoding.output.targets : [];
  const labels = Array.from(indices(targets.length)).filter((j) => targets[j].scale > 0);
  const each: Outcome[] = [];
  for (const j of labels) {
    const [{ name, classes = [] }, values] = [targets[j], examples.targets[j]];
    const study = whole.with({
      encoding: { ...encoding, output: { task: 'classify', name, classes: [...classes], gain: 1 } },
      data: {
        ...data,
        outputs: 2,
        y: new Float64Array(2 * data.rows).map((_, at) => Number(values[at >> 1] === at % 2)),
      },
      // A blend is one of logits, which no mean of probabilities can give.
      goal: { ...goal, blends: false },
      work: whole.work / labels.length ** policy.budget.targetsPower,
    });
    each.push(await account(study, [await compare(study)], { ...examples, targets: [values] }));
  }
  const count = sum(each.map(({ members }) => members.length));
  const members = each.flatMap(({ members: own }, at) =>
    own.map((member) => ({
      ...givingProbability(member),
      mix: targets.map((_, j) => [j === labels[at] ? count / own.length : 0]),
    })),
  );
  const [heldOut, known, latest, linear] = (['heldOut', 'known', 'latest', 'linear'] as const).map((name) =>
    together(
      each.map((own) => own[name]),
      labels,
      targets.length,
    ),
  );
  const unscaled = targets.map((target) => (target.scale > 0 ? { ...target, centre: 0, scale: 1 } : target));
  return {
    ...each[each.length - 1],
    encoding: { ...encoding, output: { task: 'regress', targets: unscaled } },
    members,
    heldOut,
    known,
    latest,
    linear,
    notes: [...new Set(each.flatMap(({ notes }) => notes))].filter((note) => !note.startsWith('Chosen')),
  };
}
