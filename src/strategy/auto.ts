/** The default method. docs/auto.md explains it, and what each part buys. */
import { indices } from '../core/arrays.ts';
import { InputError } from '../core/errors.ts';
import { counted } from '../core/words.ts';
import type { Dataset } from '../data/dataset.ts';
import { mergeRepeats } from '../data/distinct.ts';
import { encode } from '../data/encode.ts';
import type { Recipe } from '../options/fit.ts';
import type { HeldOut, Trainer } from '../training/trainer.ts';
import { BRIEF_WORK } from './budget.ts';
import { chooseAndFit } from './choose.ts';
import { linearFamily } from './committee/families.ts';
import { memberTask } from './committee/member.ts';
import { FEWEST_ROWS } from './folds.ts';
import { fitRobustly } from './goals/robust.ts';
import { fitWithin } from './goals/tolerance.ts';
import { largeAuto, wantsLarge } from './large/auto.ts';
import { steadyEncoding, withErrorUnit } from './scaling.ts';
import { startingShapes } from './single.ts';
import { type Fitted, Study } from './study.ts';

function checkGoal({ tolerance, goal }: Recipe, classifies: boolean, continues: boolean): void {
  if (tolerance === undefined) return;
  if (classifies) throw new InputError('--tolerance needs numeric targets, and this is a classification.');
  if (continues) throw new InputError('--tolerance chooses its own network, so it cannot go on --from a model.');
  if (goal === 'average') throw new InputError('--tolerance bounds the worst error. Leave out --goal average.');
}

function isConstant({ inputs, outputs, y }: Dataset): boolean {
  return inputs === 0 || y.every((value, at) => value === y[at % outputs]);
}

/** A linear fit's outputs for the same held-back rows, each from a fit that did not see it. */
async function linearBaseline(study: Study, { rows }: HeldOut): Promise<Float64Array | undefined> {
  const [problem, family] = [{ data: study.data, loss: study.loss }, linearFamily(study)];
  const outputs: number[] = [];
  for (const fold of study.folds) {
    if (outputs.length >= rows.length * study.data.outputs) break;
    const member = await memberTask.run({ problem, family, fold, seed: 0 }, study.context.monitor);
    if (!member?.heldOutputs) return undefined;
    for (const output of member.heldOutputs) outputs.push(output);
  }
  return Float64Array.from(outputs);
}

/** Gives each of the user's rows the outputs of the merged row that stands for it. */
function unmerged({ rows, outputs }: HeldOut, mergedRow: Int32Array): HeldOut {
  const width = outputs.length / rows.length;
  const places = new Map(Array.from(rows, (row, place) => [row, place]));
  const held = indices(mergedRow.length).filter((row) => places.has(mergedRow[row]));
  const at = (i: number) => (places.get(mergedRow[held[Math.floor(i / width)]]) as number) * width + (i % width);
  return { rows: held, outputs: Float64Array.from({ length: held.length * width }, (_, i) => outputs[at(i)]) };
}

export const auto: Trainer = async (prepared, recipe, context) => {
  if (wantsLarge(prepared, recipe)) return largeAuto(prepared, recipe, context);
  const { examples } = prepared;
  const { tolerance } = recipe;
  const robust = recipe.goal === 'robust';
  checkGoal(recipe, prepared.encoding.output.task === 'classify', context.start !== undefined);
  const encoding = context.start ? prepared.encoding : steadyEncoding(prepared.encoding, examples, robust);
  const merged = mergeRepeats(encode(encoding, examples, { relative: recipe.relative }));
  const { data, unit } = withErrorUnit(merged.data, encoding, tolerance !== undefined);
  const whole = new Study(data, encoding, recipe, context);
  context.pool.isBrief = whole.work < BRIEF_WORK;
  let study = whole;

  async function fitRows(rows: Dataset): Promise<Fitted> {
    if (rows !== data) study = new Study(rows, encoding, recipe, context);
    if (tolerance !== undefined && !isConstant(rows)) return fitWithin(study, tolerance / unit, unit);
    if (!isConstant(rows) || context.start) return chooseAndFit(study);
    const message = `the ${rows.inputs === 0 ? 'inputs' : 'targets'} never change, so the model is a constant.`;
    return { members: [study.constantModel()], stop: { code: 'converged', message }, notes: [] };
  }

  const screens = robust && !isConstant(data);
  const fitted: Fitted & { kept?: Int32Array } = await (screens
    ? fitRobustly(whole, startingShapes(whole), fitRows)
    : fitRows(data));
  const { heldOut, stop } = fitted;
  const linear = heldOut && (await linearBaseline(study, heldOut));
  const kept = fitted.kept && new Set(fitted.kept);
  const held = heldOut && unmerged(heldOut, merged.mergedRow);
  const account = held
    ? `The held-out error is that of ${counted(held.rows.length, 'row')} before training saw them; the model then learnt from them too.`
    : context.start
      ? 'There is no held-out error, since the earlier model may have seen these rows.'
      : `There is no held-out error: that takes ${FEWEST_ROWS} distinct rows. Check the model on new data.`;
  return {
    encoding,
    members: fitted.members.map(({ network, weights }) => ({ network, weights })),
    stop,
    notes: held || study.folds.length === 0 ? [...fitted.notes, account] : fitted.notes,
    trace: study.trace,
    heldOut: held,
    shareAdded: held && study.folds[0].held.length / study.data.rows,
    linearOutputs: heldOut && linear && unmerged({ ...heldOut, outputs: linear }, merged.mergedRow).outputs,
    discounted: kept && indices(examples.rows).filter((row) => !kept.has(merged.mergedRow[row])),
  };
};
