/** The default method: split, propose, judge, refit, account. docs/auto.md explains it. */

import { InputError } from '../core/errors.ts';
import { listed, quoted } from '../core/words.ts';
import { distinctRows, firstsOf } from '../data/distinct.ts';
import { type Encoding, type NumberTarget, targetNames } from '../data/encoding.ts';
import type { Prepared } from '../data/prepare.ts';
import type { Recipe } from '../options/fit.ts';
import { obstacleTo } from '../training/start.ts';
import type { Trainer } from '../training/trainer.ts';
import { workFor } from './budget.ts';
import { continued, withoutTransforms } from './continued.ts';
import { goalOf } from './goals/goal.ts';
import { largeAuto, wantsLarge } from './large/auto.ts';
import { renumbered } from './outcome.ts';
import { policy } from './policy.ts';
import { Run } from './run.ts';
import { mergedExamples, rescaled, sizeOfSample } from './sample.ts';
import { logarithmOf } from './transforms.ts';
import { fitSample } from './usual.ts';

/** With the logarithms that --log asks for. */
function withLogarithms({ encoding, examples, positionsOf, placeOf }: Prepared, { log }: Recipe): Encoding {
  const asked = new Set(positionsOf('--log', log));
  function logged<Column extends Encoding['inputs'][number] | NumberTarget>(column: Column, at: number): Column {
    if (!asked.delete(at)) return column;
    if (!('min' in column)) throw new InputError(`--log names ${quoted(column.name)}, which holds categories.`);
    if (column.min > 0 || column.max < 0) return { ...column, transform: logarithmOf(column) };
    const values = [...examples.inputs, ...examples.targets][at];
    const row = values.findIndex((value) => value <= 0);
    throw new InputError(
      `--log names ${quoted(column.name)}, which is ${values[row]} at ${placeOf(row)}. Only a column of one sign has a logarithm.`,
    );
  }
  const { inputs, output } = encoding;
  const targets =
    output.task === 'regress' ? output.targets.map((target, j) => logged(target, inputs.length + j)) : undefined;
  const numbers = inputs.map(logged);
  if (asked.size > 0) throw new InputError(`--log names ${listed(targetNames(encoding))}, which holds classes.`);
  return { inputs: numbers, output: targets ? { task: 'regress', targets } : output };
}

function checkGoal({ tolerance, goal }: Recipe, classifies: boolean, continues: boolean): void {
  if (tolerance === undefined) return;
  if (classifies) throw new InputError('--tolerance needs numeric targets, and this is a classification.');
  if (continues) throw new InputError('--tolerance chooses its own network, so it cannot go on --from a model.');
  if (goal === 'average') throw new InputError('--tolerance bounds the worst error. Leave out --goal average.');
}

export const auto: Trainer = async (prepared, recipe, context) => {
  const { start } = context;
  const logged = withLogarithms(prepared, recipe);
  if (wantsLarge(prepared, recipe))
    return largeAuto(
      recipe.log === undefined ? prepared : { ...prepared, encoding: rescaled(logged, prepared.examples) },
      recipe,
      context,
    );
  checkGoal(recipe, logged.output.task === 'classify', start !== undefined);
  const [run, goal, splitter] = [new Run(recipe, context), goalOf(recipe), prepared.splitter()];
  const repeats = distinctRows([...prepared.examples.inputs, ...prepared.examples.targets], prepared.examples.rows);
  const examples = mergedExamples(prepared.examples, repeats);
  const obstacle = start && obstacleTo(start, prepared);
  const continues = start && !obstacle;
  const encoding = continues ? prepared.encoding : rescaled(start ? withoutTransforms(logged) : logged, examples);
  const sample = {
    encoding,
    examples,
    splitter: repeats.count < splitter.rows ? splitter.take(firstsOf(repeats)) : splitter,
  };
  run.planned = run.effort * workFor(sizeOfSample(sample));
  // Less work than this is done before a second thread would be of use.
  context.pool.isBrief = run.planned < policy.budget.brief;
  if (!context.pool.isBrief) context.pool.warmUp();

  const fitted = await goal.fit(run, sample, (own) =>
    continues ? continued(run, goal, own, start) : fitSample(run, goal, own),
  );
  const anew = obstacle ? [`The earlier model ${obstacle}, so this table was fitted anew, with the same columns.`] : [];
  const outcome = { ...fitted, notes: [...anew, ...fitted.notes] };
  const sources = Array.from({ length: outcome.heldOut || outcome.discounted ? repeats.count : 0 }, (): number[] => []);
  if (repeats.count === splitter.rows) return { ...outcome, trace: run.trace };
  for (const [row, part] of repeats.of.entries()) sources[part]?.push(row);
  return { ...renumbered(outcome, (row) => sources[row]), trace: run.trace };
};
