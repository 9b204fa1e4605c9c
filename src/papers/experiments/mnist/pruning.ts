/** Gui's tables 7.1 and 7.2, and figures 7.1 to 7.4. */
import { indices } from '../../../core/arrays.ts';
import { counted } from '../../../core/words.ts';
import type { Bench, Reproduction, ResultTable } from '../experiment.ts';
import { describeDigits, readDigits, setUp, VALIDATED } from './digits.ts';
import { LENET_PASSES } from './lenet5.ts';
import { MLP_PASSES } from './mlp.ts';
import { percentPlot } from './plots.ts';
import { prunedRows } from './pruned.ts';
import { describeBudget, pairwise, runOn, startsOf } from './run.ts';

/** At 0 the network is only retrained, so that what retraining gains is not put down to pruning. */
const CRITICALS = { printed: Array.from(indices(16), (i) => i / 5), short: [0, 0.2, 1, 2] };

const NETWORKS = [
  { name: 'mlp', hidden: 300, method: 'gdc', passes: MLP_PASSES, paper: '2.61 to 2.49%, less 40 to 50%' },
  {
    name: 'lenet5',
    net: 'lenet5-classic',
    method: 'egdc',
    passes: LENET_PASSES,
    paper: '0.90 to 0.84%, less 50 to 60%',
  },
] as const;

export default async function pruning(bench: Bench): Promise<Reproduction> {
  const [digits, starts] = [await readDigits(bench), startsOf(bench, 1)];
  const tables: ResultTable[] = [];
  const plots: Record<string, Reproduction['plots'][string]> = {};
  for (const { name, paper, passes, ...settings } of NETWORKS) {
    const setup = await setUp(bench, digits, { ...pairwise(bench, passes), ...VALIDATED, ...settings });
    for (const start of indices(starts)) {
      const run = await runOn(bench, setup, { seed: bench.seed + start });
      // As in the thesis's figures, only the first start is pruned at each critical value.
      const rows = await prunedRows(bench, setup, run, start > 0 ? [] : CRITICALS[bench.full ? 'printed' : 'short']);
      tables.push({ title: `${name}, start ${start + 1}. The thesis: ${paper}`, rows });
      if (start > 0) continue;
      const byCritical = rows.flatMap(({ zc, ...row }) => (zc === null ? [] : [{ ...row, zc }]));
      plots[`${name}-errors`] = percentPlot(`${name}: errors by zc`, byCritical, 'zc', ['training %', 'test %']);
      plots[`${name}-pruned`] = percentPlot(`${name}: weights pruned by zc`, byCritical, 'zc', ['pruned %']);
    }
  }
  return {
    setting: `${describeDigits(digits)}, with a sixth to validate, ${counted(starts, 'start')}. ${describeBudget(bench)}`,
    tables,
    plots,
  };
}
