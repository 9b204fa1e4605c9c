import { InputError } from '../core/errors.ts';
import { listed } from '../core/words.ts';
import { targetNames } from '../data/encoding.ts';
import { targetColumns } from '../data/match.ts';
import { chooseTargets } from '../data/roles.ts';
import type { Table } from '../data/table.ts';
import { denseLayers, describeNetwork, type Network } from '../network/network.ts';
import type { Recipe } from '../options/fit.ts';
import { checkModel, type Model } from './model.ts';

function agrees(network: Network, { hidden, activation, net }: Recipe): boolean {
  if (net !== undefined && denseLayers(network)) return false;
  const layers = (denseLayers(network) ?? []).slice(0, -1).map(({ layer }) => layer);
  return (
    (hidden === undefined || String(hidden) === String(layers.map(({ units }) => units))) &&
    (activation === undefined || layers.every((layer) => layer.activation === activation))
  );
}

/** A fit that goes on from a model keeps its targets and networks, so options may repeat those but not change them. */
export function checkStart(from: Model, table: Table, recipe: Recipe): void {
  checkModel(from, 'Option from');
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
  const { task } = encoding.output;
  if (
    asked.length !== saved.length ||
    asked.some((column) => !saved.includes(column)) ||
    (recipe.task ?? task) !== task
  )
    throw new InputError(
      `--from keeps the saved task, to ${task} ${listed(targetNames(encoding))}. Leave out --target and --task, or --from.`,
    );
}
