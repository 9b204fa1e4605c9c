import type { Command } from 'commander';
import { type OptimizeOptions, optimizeOptions } from '../../options/surrogate.ts';
import { addFlags } from '../flags.ts';

const EXAMPLES = `
Examples:
  tightfit optimize beam.model.json --minimize mass --require 'stress<=250'
  tightfit optimize pump.model.json --match flow=12 --fix head=30`;

async function run(modelPath: string, { json, ...options }: OptimizeOptions & { json?: boolean }) {
  const [{ readModel }, { optimize }, { optimumLines }] = await Promise.all([
    import('../../node/model-file.ts'),
    import('../../api/optimize.ts'),
    import('../optimum.ts'),
  ]);
  const optimum = await optimize(await readModel(modelPath), options);
  console.log(json ? JSON.stringify(optimum) : optimumLines(optimum).join('\n'));
}

export function optimizeCommand(program: Command): void {
  const command = program
    .command('optimize')
    .description('find the inputs that minimise, maximise or match targets')
    .argument('<model>', 'a model file')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addFlags(command, optimizeOptions).option('--json', 'print the answer as JSON');
}
