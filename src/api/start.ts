import { InputError } from '../core/errors.ts';
import { listed } from '../core/words.ts';
import { targetNames, taskOf } from '../data/encoding.ts';
import { targetColumns } from '../data/match.ts';
import { hasColumn } from '../data/references.ts';
import { chooseTargets } from '../data/roles.ts';
import type { Table } from '../data/table.ts';
import { denseLayers, describeNetwork, type Network } from '../network/network.ts';
import { type Recipe, recipeOptions } from '../options/fit.ts';
import { largeOptions } from '../options/large.ts';
import { checkOptions, flagOf } from '../options/option.ts';
import { checkModel, type Model } from './model.ts';
import { isAuto } from './recipe.ts';

function agrees(network: Network, { hidden, activation, net }: Recipe): boolean {
  if (net !== undefined && denseLayers(network)) return false;
  const layers = (denseLayers(network) ?? []).slice(0, -1).map(({ layer }) => layer);
  return (
    (hidden === undefined || String(hidden) === String(layers.map(({ units }) => units))) &&
    (activation === undefined || layers.every((layer) => layer.activation === activation))
  );
}

/** A fit that goes on from a model keeps its targets and networks, so options may repeat those but not change them. */
function checkStart(from: Model, table: Table, recipe: Recipe): void {
  if (recipe.layers !== undefined || recipe.pca !== undefined)
    throw new InputError('--layers and --pca build a new network. Leave them out, or --from.');
  const { encoding, members } = from.data;
  const other = members.find(({ network }) => !agrees(network, recipe));
  if (other)
    throw new InputError(
      `--from keeps the saved network, ${describeNetwork(other.network)}, and its activation. Leave out --hidden, --net and --activation, or --from.`,
    );
  const saved = targetColumns(table, encoding);
  const asked = recipe.target === undefined ? saved : chooseTargets(table, recipe);
  const task = taskOf(encoding);
  if (
    asked.length !== saved.length ||
    asked.some((column) => !saved.includes(column)) ||
    (recipe.task ?? task) !== task
  )
    throw new InputError(
      `--from keeps the saved task, to ${task} ${listed(targetNames(encoding))}. Leave out --target and --task, or --from.`,
    );
}

/** The earlier fit's options that say which error counts. A tolerance bounds the worst one. */
function aimOf(from: Model): Recipe {
  const { goal, tolerance, loss, relative, weight, min, max } = from.data.provenance.options;
  const aim = { goal: goal ?? (tolerance === undefined ? undefined : 'worst'), loss, relative, weight, min, max };
  return checkOptions(recipeOptions, aim);
}

/** The recipe of a fit that goes on from a model, which measures error as that did unless it is told otherwise. */
export function continued(from: Model, table: Table, given: Recipe): { recipe: Recipe; notes: string[] } {
  checkStart(checkModel(from, 'Option from'), table, given);
  const inBatches = Object.keys(largeOptions).some((name) => (given[name as keyof Recipe] ?? 'cpu') !== 'cpu');
  const earlier = aimOf(from);
  const possible: Partial<Record<keyof Recipe, boolean>> = {
    goal: isAuto(given) && !inBatches,
    weight: hasColumn(table, earlier.weight),
  };
  const open = (Object.entries(earlier) as [keyof Recipe, unknown][]).filter(
    ([name, value]) => value !== false && value !== 'average' && given[name] === undefined,
  );
  const [kept, lost] = [true, false].map((keeps) => open.filter(([name]) => (possible[name] ?? true) === keeps));
  const flags = (options: typeof open) =>
    options.map(([name, value]) => (value === true ? flagOf(name) : `${flagOf(name)} ${value}`)).join(', ');
  return {
    recipe: checkOptions(recipeOptions, { ...given, ...Object.fromEntries(kept) }),
    notes: [
      ...(kept.length > 0 ? [`Kept from the earlier fit: ${flags(kept)}.`] : []),
      ...(lost.length > 0 ? [`Not kept from the earlier fit, since this one cannot use it: ${flags(lost)}.`] : []),
    ],
  };
}
