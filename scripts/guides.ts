// Runs the docs' examples, and rewrites the output and the pictures that the pages show. `npm run guides` does every
// page, and `npm run guides -- sensor` those whose path has that word.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { OUTPUT, runExamples } from '../test/support/examples.ts';
import { launchBrowser } from '../test/support/pages.ts';
import { guideTables } from './guide-tables.ts';

/** For each guide, a file that its commands write and, if that is a report, the headings of the sections to show. */
const PICTURES: Record<string, { file: string; sections?: string[]; width?: number }> = {
  'docs/guides/sensor.md': { file: 'sensor.html', sections: ['Errors'] },
  'docs/guides/lookup-table.md': { file: 'engine.html', sections: ['The fit', 'The tolerance'] },
  'docs/guides/surrogate.md': { file: 'runs.html', sections: ['What each input does'], width: 1000 },
  'docs/guides/classify.md': { file: 'moulding.html', sections: ['Errors'] },
  'docs/guides/papers.md': { file: 'plots/one-notch-fits.svg' },
};

/** Runs in the report. */
function keepSections(headings: string[]): void {
  for (const part of [...document.body.children])
    if (!headings.includes(part.querySelector('h2')?.textContent ?? '')) part.remove();
  document.body.style.padding = '0 1rem';
  document.querySelector('h2')?.setAttribute('style', 'margin-top: 0; border: 0');
}

async function photograph(guide: string, folder: string): Promise<void> {
  const { file, sections, width = 860 } = PICTURES[guide];
  const tab = await browser.newPage();
  await tab.setViewport({ width, height: 800 });
  await tab.goto(pathToFileURL(join(folder, file)).href);
  if (sections) await tab.evaluate(keepSections, sections);
  const subject = await tab.locator(sections ? 'body' : 'svg').waitHandle();
  await subject.screenshot({ path: guide.replace(/([^/]+)\.md$/, 'pictures/$1.png') });
}

for (const [name, text] of Object.entries(guideTables())) writeFileSync(`docs/guides/data/${name}`, text);

const browser = await launchBrowser('chromium');
try {
  for (const name of readdirSync('docs', { recursive: true, encoding: 'utf8' })) {
    const page = `docs/${name}`;
    if (!page.endsWith('.md') || !page.includes(process.argv[2] ?? '')) continue;
    const text = readFileSync(page, 'utf8');
    if (!text.includes(`\`\`\`${OUTPUT}`)) continue;
    const folder = mkdtempSync(join(tmpdir(), 'tightfit-'));
    writeFileSync(page, runExamples(text, folder).rewritten);
    if (page in PICTURES) await photograph(page, folder);
    rmSync(folder, { recursive: true });
    console.log(page);
  }
} finally {
  await browser.close();
}
