// npm run bench -- [SUITE…] [--data DIR] [--peers DIR] [--case TEXT] [--repeats N] [--tuning]
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { tuneRuntime } from '../src/cli/runtime.ts';
import { chosenSuites } from './support/settings.ts';

tuneRuntime();
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
const all = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace('.ts', ''));
for (const name of chosenSuites.length > 0 ? chosenSuites : all) {
  if (!all.includes(name)) throw new Error(`No suite ${name}. There are: ${all.join(', ')}`);
  console.log(`\n## ${name}\n`);
  await (await import(`./suites/${name}.ts`)).default();
}
