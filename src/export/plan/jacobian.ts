/** The steps that give the outputs and their derivatives. Each feature's slope in turn is carried forward through the plan. */
import { differential } from '../../core/derivative.ts';
import { add, div, equal, type Formula, isConstant, mul } from '../../core/formula.ts';
import { listed, type Operations } from '../operations.ts';
import { factorOf, type KernelStep } from './kernel.ts';
import { endsOf, faultSteps, formulaSteps, networkSteps, type PlanOptions, valueSteps } from './plan.ts';
import {
  all,
  comment,
  isPlace,
  isTable,
  JACOBIAN,
  one,
  type Place,
  place,
  positionAt,
  repeat,
  type Step,
  setAll,
  type Vector,
} from './step.ts';

const slopesOf = ({ name, size }: Vector): Vector => ({ name: `d_${name}`, size });
const slopeAt = ({ array, start, along }: Place): Place => place(slopesOf(array as Vector), start, along);
const slopeOf = (value: Formula): Formula =>
  differential(value, (leaf) => (isPlace(leaf) && !isTable(leaf.array) ? slopeAt(leaf) : 0));

const addTo = (to: Place, count: number, value: Formula): Step => ({
  kind: 'set',
  to: to.array as Vector,
  parts: [{ count, to, value: add(to, value) }],
});

/** A kernel layer reads the features, of which only one moves, so only one factor of each unit does. */
function kernelSlopes(step: KernelStep, moving: readonly number[], turn: Formula): Step {
  const { stage, label, to } = step;
  if (stage.inputs.length === 0) return setAll(slopesOf(to), 0);
  // For a feature that the layer does not read, any factor will do: that one's feature is still.
  const factors = moving.map((feature) =>
    Math.max(
      stage.inputs.findIndex(({ at }) => at === feature),
      0,
    ),
  );
  const factor = factorOf(step, positionAt(factors, `factors${label}`, turn));
  // Where the factor has fallen to zero, so has the unit.
  return setAll(slopesOf(to), mul(all(to), div(slopeOf(factor), add(factor, equal(factor, 0)))));
}

function slopeSteps(step: Step): Step[] {
  if (step.kind === 'comment' || step.kind === 'repeat') return [];
  const to = slopesOf(step.to);
  if (step.kind === 'set') {
    const parts = step.parts.map(({ count, to, value }) => ({ count, to: slopeAt(to), value: slopeOf(value) }));
    return [{ kind: 'set', to, parts }];
  }
  if (step.kind === 'sums') {
    const units = step.sums.units.map((unit) => ({ ...unit, bias: 0 }));
    return [{ ...step, sums: { ...step.sums, units }, from: slopesOf(step.from), to }];
  }
  // The largest score only keeps a softmax from overflowing, and cancels out of it.
  return [step.op === 'maxOver' ? setAll(to, 0) : { ...step, value: slopeOf(step.value), to }];
}

/** The Jacobian runs output by output. A category's derivative is 0. */
export function jacobianPlanOf(operations: Operations, options: PlanOptions = {}): Step[] {
  const [{ inputs, features }, { input, x, output }] = [operations, endsOf(operations)];
  const sloping = features.formulas.flatMap((value, feature) => {
    let column = 0;
    const slope = differential(value, ({ name }) => {
      column = Number(name);
      return 1;
    });
    return isConstant(slope, 0) ? [] : [{ feature, column, slope }];
  });
  const [moving, columns] = [sloping.map(({ feature }) => feature), sloping.map(({ column }) => column)];
  const [slopes, jacobian] = [
    { name: 'slopes', size: sloping.length },
    { name: JACOBIAN, size: output.size * inputs },
  ];
  const network = networkSteps(operations, options, true);
  const eachFeature = repeat('j', sloping.length, (turn) => [
    setAll(slopesOf(x), 0),
    addTo(one(slopesOf(x), positionAt(moving, 'moving', turn)), 1, one(slopes, turn)),
    ...network.flatMap((step) => (step.kind === 'kernel' ? kernelSlopes(step, moving, turn) : slopeSteps(step))),
    addTo(place(jacobian, positionAt(columns, 'columns', turn), inputs), output.size, all(slopesOf(output))),
  ]);
  return [
    ...valueSteps(operations, options, network),
    comment('The derivatives with respect to each input in turn'),
    ...formulaSteps(listed(sloping.map(({ slope }) => slope)), input, slopes, options),
    setAll(jacobian, 0),
    ...eachFeature,
    ...faultSteps(operations, options, [output, jacobian]),
  ];
}
