/** Runs the examples of a page of the docs, in order and in one folder. A fence marked `no-run` is left out. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

/** The command that runs each language, ending in the name of the file that it reads. */
const commands = {
  sh: ['bash', '-e', '-o', 'pipefail', 'doc_example.sh'],
  js: [process.execPath, 'doc_example.mjs'],
  python: ['python3', 'doc_example.py'],
  matlab: ['octave-cli', '--norc', '--no-history', '--quiet', 'doc_example.m'],
};

/** The built package stands in for an installed one, and no example reaches a registry. */
const programs = {
  tightfit: `exec "${process.execPath}" "${resolve('dist/cli.js')}" "$@"`,
  npx: '[ "$1" = tightfit ] && exec "$@"; echo "Mark this example no-run." >&2; exit 1',
  npm: 'echo "Mark this example no-run." >&2; exit 1',
};

const FENCE = /^```(.*)\n([\s\S]*?)^```$/gm;
/** Marks a fence that holds what the example before it printed. */
export const OUTPUT = 'text output';

function install(folder) {
  for (const name of ['bin', 'node_modules']) mkdirSync(join(folder, name));
  symlinkSync(resolve('.'), join(folder, 'node_modules/tightfit'));
  for (const [name, script] of Object.entries(programs))
    writeFileSync(join(folder, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

/** Gives standard output and standard error together, as a terminal shows them. */
function run(command, code, folder) {
  writeFileSync(join(folder, command.at(-1)), code);
  const { status, error, stdout } = spawnSync('sh', ['-c', 'exec "$@" 2>&1', 'sh', ...command], {
    cwd: folder,
    env: { ...process.env, PATH: join(folder, 'bin') + delimiter + process.env.PATH },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`This example ended with status ${status}:\n${code}\n${error ?? stdout}`);
  return stdout;
}

/** Gives what each example printed, and the page with its output fences rewritten. Throws at the first that fails. */
export function runExamples(page, folder) {
  install(folder);
  const printed = [];
  const rewritten = page.replace(FENCE, (fence, info, code) => {
    const [language, ...marks] = info.split(' ');
    if (Object.hasOwn(commands, language) && !marks.includes('no-run'))
      printed.push(run(commands[language], code, folder));
    if (info !== OUTPUT) return fence;
    if (!printed.at(-1)) throw new Error(`The example before this output printed nothing:\n${code}`);
    return `\`\`\`${OUTPUT}\n${printed.at(-1).trimEnd()}\n\`\`\``;
  });
  return { printed, rewritten };
}
