import type { Sobol, SobolIndex } from '../analysis/sobol.ts';
import { InputError } from '../core/errors.ts';
import type { Encoding } from '../data/encoding.ts';
import { rawInputs } from '../data/match.ts';
import { type Rows, tableOfRows } from '../data/rows.ts';
import type { Provenance } from '../model/model.ts';
import { describeNetwork, liveWeights } from '../network/network.ts';
import { checkOptions } from '../options/option.ts';
import { type InspectOptions, inspectOptions } from '../options/surrogate.ts';
import { type Evaluation, evaluationOf } from './evaluation.ts';
import type { Examination } from './examine.ts';
import { checkModel, type Model } from './model.ts';

export type { InspectOptions, Sobol, SobolIndex };

/** What a model is and, given rows, how it behaves on them. It is plain data, as `--json` prints it. */
export interface Inspection extends Partial<Examination>, Pick<Provenance, 'options' | 'kernels' | 'rows' | 'stop'> {
  readonly networks: readonly string[];
  /** Non-zero weights and biases, over all networks. */
  readonly weights: number;
  readonly inputs: Encoding['inputs'];
  readonly output: Encoding['output'];
  readonly training: Evaluation;
  readonly heldOut?: Evaluation;
  readonly sobol?: Sobol;
}

export async function inspect(model: Model, rows?: Rows, options: InspectOptions = {}): Promise<Inspection> {
  checkModel(model, 'inspect');
  const { sobol, ...space } = checkOptions(inspectOptions, options);
  if (!sobol && Object.keys(space).length > 0) throw new InputError('--fix and --range apply only with --sobol.');
  const table = rows && tableOfRows(rows).table;
  const { encoding, members, provenance } = model.data;
  const { trainingErrors, heldOutErrors, ...origin } = provenance;
  return {
    networks: members.map(({ network }) => describeNetwork(network)),
    weights: liveWeights(members),
    ...encoding,
    ...origin,
    training: evaluationOf(encoding, trainingErrors),
    heldOut: heldOutErrors && evaluationOf(encoding, heldOutErrors),
    ...(table && (await (await import('./examine.ts')).examine(model.data, table))),
    ...(sobol && {
      sobol: (await import('../analysis/sobol.ts')).sobolIndices(
        model.data,
        space,
        table && rawInputs(table, encoding),
      ),
    }),
  };
}
