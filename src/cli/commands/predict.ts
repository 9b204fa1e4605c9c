import type { Command } from 'commander';
import { predictOptions } from '../../options/predict.ts';
import { readOptions } from '../../options/read.ts';
import { addFlags } from '../flags.ts';
import type { PredictFlags } from '../run-predict.ts';

export function predictCommand(program: Command): void {
  const command = program
    .command('predict')
    .description('print predictions as CSV')
    .argument('<model>', 'a model file')
    .argument('<data>', 'a table, - for standard input, or a file of IDX images')
    .action(async (model: string, data: string, flags: PredictFlags) =>
      (await import('../run-predict.ts')).runPredict(model, data, flags),
    );
  addFlags(command, predictOptions).option('--json', 'print the predictions and notes as one JSON object');
  addFlags(command, readOptions, 'Reading:');
}
