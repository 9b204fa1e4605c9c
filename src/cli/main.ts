import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../core/errors.ts';
import { evaluateCommand } from './commands/evaluate.ts';
import { exportCommand } from './commands/export.ts';
import { fitCommand } from './commands/fit.ts';
import { inspectCommand } from './commands/inspect.ts';
import { optimizeCommand } from './commands/optimize.ts';
import { predictCommand } from './commands/predict.ts';
import { pruneCommand } from './commands/prune.ts';
import { reproduceCommand } from './commands/reproduce.ts';
import { suggestCommand } from './commands/suggest.ts';
import { sweepCommand } from './commands/sweep.ts';
import { workerCommand } from './commands/worker.ts';
import { needsRelaunch, relaunch } from './relaunch.ts';
import { guardStreams } from './streams.ts';

const commands = [
  fitCommand,
  predictCommand,
  evaluateCommand,
  inspectCommand,
  optimizeCommand,
  suggestCommand,
  pruneCommand,
  exportCommand,
  reproduceCommand,
  sweepCommand,
  workerCommand,
];

function exitStatusOf(error: unknown): number {
  // Commander has already said what was wrong.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (error instanceof InputError) {
    console.error(`tightfit: ${error.message}`);
    return 2;
  }
  console.error('tightfit: this is a fault in tightfit, not in your data.', error);
  return 1;
}

guardStreams((error) => exitStatusOf(new InputError(`Cannot write the output: ${error.message}.`)));

const program = new Command('tightfit').description(manifest.description).version(manifest.version).exitOverride();
program.hook('preAction', async () => (await import('./runtime.ts')).tuneRuntime());
for (const define of commands) define(program);
void (needsRelaunch() ? relaunch() : program.parseAsync()).catch((error) => {
  process.exitCode = exitStatusOf(error);
});
