// Bundles the package into dist/. With --types, also writes its type declarations.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

/** Small packages that every run loads. Unbundled, they would double the start-up time. */
const BUNDLED = ['commander', 'papaparse', 'pure-rand', 'valibot', 'wasmati', 'cli-progress'];
const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const external = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !BUNDLED.includes(name));
const common = { bundle: true, metafile: true, logLevel: 'warning' };
const modules = { ...common, external, chunkNames: 'chunks/[name]-[hash]', splitting: true, format: 'esm' };
const forBrowsers = { platform: 'browser', target: 'es2023' };

const sources = readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'));
const digest = createHash('sha256').update(JSON.stringify(dependencies));
for (const name of sources.sort()) digest.update(readFileSync(`src/${name}`));
const SOURCE_DIGEST = JSON.stringify(digest.digest('hex').slice(0, 16));

rmSync('dist', { recursive: true, force: true });
const forNode = { platform: 'node', target: 'node20.19', define: { SOURCE_DIGEST } };
// One file each, since a hundred chunks took longer to load than a small fit takes. As CommonJS, it still loads the
// packages that are not bundled only when a command needs them.
const cli = await build({
  ...common,
  ...forNode,
  external,
  entryPoints: { cli: 'src/cli/main.ts', worker: 'src/node/worker.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  define: { SOURCE_DIGEST, 'import.meta.url': 'moduleUrl' },
  banner: { js: `'use strict'; const moduleUrl = require('node:url').pathToFileURL(__filename).href;` },
});
// Importing CommonJS would scan all of it for exports.
const starter = (name) =>
  `import { createRequire } from 'node:module';\ncreateRequire(import.meta.url)('./${name}.cjs');\n`;
writeFileSync('dist/cli.js', `#!/usr/bin/env node\n${starter('cli')}`);
writeFileSync('dist/worker.js', starter('worker'));
chmodSync('dist/cli.js', 0o755);

// The library's workers are carried as strings, so they have all that they need inside them.
const asString = { ...common, minify: true, write: false };
const nodeWorker = await build({ ...asString, ...forNode, entryPoints: ['src/node/library/worker.ts'] });
const embedWorker = {
  name: 'embed-worker',
  setup: ({ onLoad }) =>
    onLoad({ filter: /worker-source\.ts$/ }, () => ({ contents: nodeWorker.outputFiles[0].text, loader: 'text' })),
};
const library = await build({
  ...modules,
  ...forNode,
  entryPoints: { main: 'src/node/main.ts', node: 'src/node/index.ts', methods: 'src/api/methods.ts' },
  outdir: 'dist',
  plugins: [embedWorker],
  // Its usual entry asks for the optional canvas package, about which webpack warns.
  alias: { linkedom: 'linkedom/worker' },
});

const worker = await build({ ...asString, ...forBrowsers, entryPoints: ['src/browser/worker.ts'] });
const browser = await build({
  ...modules,
  ...forBrowsers,
  entryPoints: { main: 'src/browser/main.ts', methods: 'src/api/methods.ts' },
  outdir: 'dist/browser',
  define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
});

const inputs = [cli, library, worker, browser].flatMap(({ metafile }) => Object.keys(metafile.inputs));
const folders = new Set(inputs.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]));
const notices = [...folders].filter(Boolean).map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  return `${name}\n\n${licence ? readFileSync(`${folder}/${licence}`, 'utf8') : license}`;
});
writeFileSync('dist/THIRD-PARTY-LICENCES.txt', notices.join('\n\n----\n\n'));

if (process.argv.includes('--types'))
  execSync(
    'npx tsc --noEmit false --emitDeclarationOnly --incremental false --tsBuildInfoFile null --outDir dist/types',
    {
      stdio: 'inherit',
    },
  );
