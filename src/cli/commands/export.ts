import { join, parse } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import type { ExportOptions } from '../../export/export.ts';
import { exportOptions, NAME } from '../../export/options.ts';
import { addFlags } from '../flags.ts';

interface Flags extends ExportOptions {
  readonly out?: string;
  readonly json?: boolean;
}

const MATLAB_NAME = /^[A-Za-z]\w{0,62}$/;

/** MATLAB calls a function by its file's name. */
function nameFromFile({ to, out = '' }: Flags): string | undefined {
  const { dir, name, ext } = parse(out);
  if (to !== 'matlab') return undefined;
  if (ext === '.m' && !MATLAB_NAME.test(name)) {
    const callable = name.replace(/\W/g, '_').replace(/^(?![A-Za-z])/, 'model_');
    throw new InputError(
      `MATLAB could not call ${out}: a function's file is named with a letter and then up to 62 letters, digits or underscores. Use --out ${join(dir, callable.slice(0, 63))}.m.`,
    );
  }
  return NAME.test(name) ? name : undefined;
}

async function run(path: string, flags: Flags): Promise<void> {
  const [{ exportModel }, { readModel }, { saveExport }, { describeSaved }] = await Promise.all([
    import('../../api/export.ts'),
    import('../../node/model-file.ts'),
    import('../../node/export-file.ts'),
    import('../../node/output.ts'),
  ]);
  const { out, json, ...options } = flags;
  if (json && out === undefined) throw new InputError('With --json, name a file for the export with --out.');
  const exported = await exportModel(await readModel(path), { name: nameFromFile(flags), ...options });
  const { content, notes, floatError, compiled } = exported;
  if (out === undefined && typeof content !== 'string' && process.stdout.isTTY)
    throw new InputError(`This export is not text. Name a file for it, such as --out ${exported.fileName}.`);
  for (const note of notes) console.error(note);
  if (out === undefined) return void process.stdout.write(content);
  const saved = await saveExport(exported, out, path);
  if (json) console.log(JSON.stringify({ files: saved, floatError, compiled }));
  else console.error(`Saved ${saved.map(describeSaved).join(' and ')}`);
}

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('write a model as code that needs no tightfit')
    .argument('<model>', 'a model file');
  addFlags(command, exportOptions)
    .option('--out <file>', 'where it goes (default: standard output)')
    .option('--json', 'with --out, print the file names, the added error and the cost as JSON')
    .action(run);
}
