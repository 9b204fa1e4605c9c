import type { Command } from 'commander';
import { readOptions } from '../../options/read.ts';
import { addFlags } from '../flags.ts';
import type { EvaluateFlags } from '../run-evaluate.ts';

export function evaluateCommand(program: Command): void {
  const command = program
    .command('evaluate')
    .description('measure errors on labelled data')
    .argument('<model>', 'a model file')
    .argument('<data>', 'a table, - for standard input, or a folder of IDX images, whose t10k files are scored')
    .option('--json', 'print the errors as JSON')
    .action(async (model: string, data: string, flags: EvaluateFlags) =>
      (await import('../run-evaluate.ts')).runEvaluate(model, data, flags),
    );
  addFlags(command, readOptions, 'Reading:');
}
