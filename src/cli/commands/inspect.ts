import type { Command } from 'commander';
import { checkLayoutOptions, type ReadOptions, readOptions, splitReadOptions } from '../../options/read.ts';
import { type InspectOptions, inspectOptions } from '../../options/surrogate.ts';
import { addFlags } from '../flags.ts';

async function run(
  modelPath: string,
  dataPath: string | undefined,
  flags: ReadOptions & InspectOptions & { json?: boolean },
) {
  const [{ readModel, readTable }, { inspect }, { inspectionLines }] = await Promise.all([
    import('../../node/index.ts'),
    import('../../api/inspect.ts'),
    import('../inspection.ts'),
  ]);
  const [reading, { json, ...options }] = splitReadOptions(flags);
  if (dataPath === undefined) checkLayoutOptions(reading, 'No table was given');
  const model = await readModel(modelPath);
  const inspection = await inspect(
    model,
    dataPath === undefined ? undefined : await readTable(dataPath, reading),
    options,
  );
  console.log(json ? JSON.stringify(inspection) : inspectionLines(inspection).join('\n'));
}

export function inspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('describe a model; with data, rank its inputs and diagnose its networks')
    .argument('<model>', 'a model file')
    .argument('[data]', 'a table, or - for standard input')
    .option('--json', 'print everything as JSON')
    .action(run);
  addFlags(command, inspectOptions);
  addFlags(command, readOptions, 'Reading:');
}
