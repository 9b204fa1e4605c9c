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
const node = await build({
  ...modules,
  entryPoints: {
    cli: 'src/cli/main.ts',
    main: 'src/node/main.ts',
    node: 'src/node/index.ts',
    methods: 'src/api/methods.ts',
    worker: 'src/node/worker.ts',
  },
  outdir: 'dist',
  platform: 'node',
  target: 'node20.19',
  define: { SOURCE_DIGEST },
  // The bundled CommonJS packages need these.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url), __filename = import.meta.filename;",
  },
});
chmodSync('dist/cli.js', 0o755);

// The browser's worker is carried as a string, so it has all that it needs inside it.
const worker = await build({
  ...common,
  ...forBrowsers,
  entryPoints: ['src/browser/worker.ts'],
  minify: true,
  write: false,
});
const browser = await build({
  ...modules,
  ...forBrowsers,
  entryPoints: { main: 'src/browser/main.ts', methods: 'src/api/methods.ts' },
  outdir: 'dist/browser',
  define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
});

const inputs = [node, worker, browser].flatMap(({ metafile }) => Object.keys(metafile.inputs));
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
