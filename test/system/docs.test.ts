import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { guideTables } from '../../scripts/guide-tables.ts';
import { workspace } from '../support/cli.ts';
import { runExamples } from '../support/examples.ts';

const read = (path) => readFileSync(path, 'utf8');
const pagesIn = (folder) => readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? [`${folder}/${name}`] : []));

const GUIDES = pagesIn('docs/guides');
const WITH_EXAMPLES = [
  'README.md',
  ...GUIDES,
  'docs/api.md',
  'docs/exports.md',
  'docs/firmware.md',
  'docs/surrogates.md',
  'docs/from-fitnet.md',
  'docs/from-scikit-learn.md',
];

const run = (page) => runExamples(page, workspace().folder);

test.each(WITH_EXAMPLES)('the examples of %s run', (page) => {
  expect(run(read(page)).printed.length, 'examples on the page').toBeGreaterThan(0);
});

test('an example that fails part of the way fails its page, unless it is marked', () => {
  const page = (info) => `\`\`\`${info}\nnpx tightfit fit absent.csv | cat\ntrue\n\`\`\`\n`;
  expect(() => run(page('sh'))).toThrow(/status 2[\s\S]*absent\.csv/);
  expect(run(page('sh no-run')).printed).toEqual([]);
});

test('an output fence gets what the example before it printed on either stream, and other text stays', () => {
  const page = (output, code = "echo '$& one'; echo two >&2") =>
    `\`\`\`sh\n${code}\n\`\`\`\nProse.\n\`\`\`text output\n${output}\n\`\`\`\n\`\`\`text\nKept.\n\`\`\`\n`;
  expect(run(page('stale')).rewritten).toBe(page('$& one\ntwo'));
  expect(() => run(page('stale', 'true'))).toThrow('printed nothing');
});

test("the guides' tables are those that their script makes", () => {
  for (const [name, text] of Object.entries(guideTables())) expect(read(`docs/guides/data/${name}`), name).toBe(text);
});

const proseOf = (page) => read(page).replace(/^```[\s\S]*?^```$/gm, '');
/** As GitHub makes them. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test('every link leads to a file and a heading that exist', () => {
  const links = ['README.md', 'CHANGELOG.md', ...pagesIn('docs'), ...GUIDES].flatMap((page) =>
    Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g), ([, path, anchor]) => ({
      page,
      file: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(
    links.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))),
  ).toEqual([]);
});
