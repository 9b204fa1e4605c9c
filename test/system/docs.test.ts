// Runs the examples of the docs, in order, in one folder for each page. A fence marked `no-run` is left out.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, workspace } from '../support/cli.ts';

const PAGES = [
  'README.md',
  'docs/api.md',
  'docs/exports.md',
  'docs/firmware.md',
  'docs/surrogates.md',
  'docs/from-fitnet.md',
  'docs/from-scikit-learn.md',
];

/** The command that runs each language, ending in the name of the file that it reads. */
const commands = {
  sh: ['bash', '-e', '-o', 'pipefail', 'doc_example.sh'],
  js: [process.execPath, 'doc_example.mjs'],
  python: ['python3', 'doc_example.py'],
  matlab: ['octave-cli', '--norc', '--no-history', '--quiet', 'doc_example.m'],
};

/** The built package stands in for an installed one, and no example reaches a registry. */
const programs = {
  tightfit: `exec "${process.execPath}" "${CLI}" "$@"`,
  npx: '[ "$1" = tightfit ] && exec "$@"; echo "Mark this example no-run." >&2; exit 1',
  npm: 'echo "Mark this example no-run." >&2; exit 1',
};

const examplesOf = (page) =>
  Array.from(page.matchAll(/^( *)```(.*)\n([\s\S]*?)^\1```$/gm), ([, margin, info, code]) => ({
    words: info.trim().split(/\s+/),
    code: code.replaceAll(new RegExp(`^${margin}`, 'gm'), ''),
  })).filter(({ words }) => Object.hasOwn(commands, words[0]) && !words.includes('no-run'));

/** Gives the number of examples, or throws at the first that fails. */
function runExamples(page) {
  const { folder, path, write } = workspace();
  for (const name of ['bin', 'node_modules']) mkdirSync(path(name));
  symlinkSync(resolve('.'), path('node_modules/tightfit'));
  cpSync('examples', path('examples'), { recursive: true, filter: (source) => basename(source) !== 'output' });
  for (const [name, script] of Object.entries(programs))
    writeFileSync(path(`bin/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const env = { ...process.env, PATH: path('bin') + delimiter + process.env.PATH };
  const examples = examplesOf(page);
  for (const { words, code } of examples) {
    const [program, ...args] = commands[words[0]];
    write(args.at(-1), code);
    const { status, error, stderr } = spawnSync(program, args, {
      cwd: folder,
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    expect(status, `${code}\n${error ?? stderr}`).toBe(0);
  }
  return examples.length;
}

test.each(PAGES)('the examples of %s run', (page) => {
  expect(runExamples(readFileSync(page, 'utf8')), 'examples on the page').toBeGreaterThan(0);
});

test('an example that fails part of the way fails its page, unless it is marked', () => {
  const page = (info) => `\`\`\`${info}\nnpx tightfit fit absent.csv | cat\ntrue\n\`\`\`\n`;
  expect(() => runExamples(page('sh'))).toThrow('absent.csv');
  expect(runExamples(page('sh no-run'))).toBe(0);
});
