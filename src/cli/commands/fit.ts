import type { Command } from 'commander';
import { columnOptions } from '../../options/columns.ts';
import { largeOptions } from '../../options/large.ts';
import { flagOf } from '../../options/option.ts';
import { paperOptions } from '../../options/papers.ts';
import { readOptions } from '../../options/read.ts';
import { fitFileOptions, runOptions } from '../../options/run.ts';
import { searchOptions } from '../../options/search.ts';
import { addFlags } from '../flags.ts';
import type { FitFlags } from '../run-fit.ts';

const GROUPS = {
  'Columns:': columnOptions,
  'Model and goal:': {
    ...searchOptions,
    relative: { ...searchOptions.relative, off: "measure plain errors, where --from's model measured shares" },
  },
  'Run:': { ...fitFileOptions, ...runOptions },
  'Reading:': readOptions,
  'Images and mini-batches:': largeOptions,
  "The papers' methods:": paperOptions,
};
/** What the short help shows. */
const COMMON =
  'target ignore group time split hidden goal relative tolerance effort seed out report json resume maxTime helpAll'
    .split(' ')
    .map(flagOf);

const EXAMPLES = `
Examples:
  tightfit fit data.csv                    fit the last column
  tightfit fit data.csv --tolerance 0.01   the smallest network within 0.01`;

export function fitCommand(program: Command): void {
  const command = program
    .command('fit')
    .description('train a model on a table, and save it')
    .argument('<data>', 'a table, - for standard input, or a folder of IDX images')
    .addHelpText('after', EXAMPLES)
    .action(async (path: string, flags: FitFlags) => (await import('../run-fit.ts')).runFit(path, flags));
  for (const [heading, options] of Object.entries(GROUPS)) addFlags(command, options, heading);
  command
    .optionsGroup('Help:')
    .option('--help-all', 'show every option')
    .helpOption('-h, --help', 'show the common options');
  let showAll = false;
  command.on('option:help-all', () => {
    showAll = true;
    command.help();
  });
  // Hidden only now, the rarer options are still suggested for a mistyped flag.
  command.on('beforeHelp', () => {
    for (const option of command.options) option.hideHelp(!showAll && !COMMON.includes(option.long ?? ''));
  });
}
