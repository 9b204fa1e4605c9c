import type { Command } from 'commander';
import { pruneOptions } from '../../options/prune.ts';
import { readOptions } from '../../options/read.ts';
import { addFlags } from '../flags.ts';
import type { PruneFlags } from '../run-prune.ts';

export function pruneCommand(program: Command): void {
  const command = program
    .command('prune')
    .description('remove the weights that a model does not need')
    .argument('<model>', 'a model file')
    .argument('<data>', 'the rows to retrain on: a table, - for standard input, or a folder of IDX images')
    .option('--out <file>', 'where the smaller model goes (default: MODEL.pruned.json in this folder)')
    .option('--json', 'print the summary as JSON')
    .action(async (model: string, data: string, flags: PruneFlags) =>
      (await import('../run-prune.ts')).runPrune(model, data, flags),
    );
  addFlags(command, pruneOptions, 'Pruning (gradual, unless --critical or --keep is given):');
  addFlags(command, readOptions, 'Reading:');
}
