import type { Command } from 'commander';
import { readOptions } from '../../options/read.ts';
import { suggestColumnOptions, suggestOptions } from '../../options/surrogate.ts';
import { addFlags } from '../flags.ts';
import type { SuggestFlags } from '../run-suggest.ts';

const EXAMPLES = `
Examples:
  tightfit suggest --range a=0:5,b=1:2 --count 20   a first design
  tightfit suggest runs.csv --count 4               four runs that improve the model
  tightfit suggest runs.csv --minimize cost         the run most likely to cost less`;

export function suggestCommand(program: Command): void {
  const command = program
    .command('suggest')
    .description('print the next runs to make, as CSV')
    .argument('[data]', 'a table of the runs so far, which may be a header alone, or - for standard input')
    .addHelpText('after', EXAMPLES)
    .action(async (path: string | undefined, flags: SuggestFlags) =>
      (await import('../run-suggest.ts')).runSuggest(path, flags),
    );
  addFlags(command, suggestOptions).option('--json', 'print the runs and notes as one JSON object');
  addFlags(command, suggestColumnOptions, 'Columns:');
  addFlags(command, readOptions, 'Reading:');
}
