// Fits temperature to the voltage of a type K thermocouple and compiles it to integer C, through the CLI.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { typeKTable } from './type-k.mjs';

const [table, model, code] = ['csv', 'model.json', 'c'].map((ending) => `examples/output/type-k.${ending}`);

function tightfit(...args) {
  console.log(`\n$ tightfit ${args.join(' ')}`);
  execFileSync(process.execPath, ['dist/cli.js', ...args], { stdio: 'inherit' });
}

mkdirSync('examples/output', { recursive: true });
writeFileSync(table, typeKTable());
tightfit('fit', table, '--tolerance', '0.05', '--out', model);
tightfit('evaluate', model, table);
tightfit('export', model, '--to', 'c', '--precision', 'fixed', '--name', 'type_k', '--out', code);
