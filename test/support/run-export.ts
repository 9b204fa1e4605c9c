// Runs an export for real. Each runner gives the outputs, row by row, and the names that the export carries.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BinaryReader } from '@bufbuild/protobuf/wire';
import * as ort from 'onnxruntime-web';
import { expect } from 'vitest';
import { workspace } from './cli.ts';

ort.env.wasm.numThreads = 1;

function run({ folder }, program, args) {
  const { error, status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
  expect(error).toBeUndefined();
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

const asText = (rows) => `${rows.map((row) => row.join(' ')).join('\n')}\n`;
const fromHex = (hex) => Buffer.from(hex, 'hex').toString();
/** Reads three lines of names in hex, with `;` after each list of categories, and then the numbers. */
function readPrinted(text) {
  const [inputs, outputs, categories, ...values] = text.trimEnd().split('\n');
  const names = (line) => line.split(' ').filter(Boolean).map(fromHex);
  return {
    names: {
      inputs: names(inputs),
      outputs: names(outputs),
      categories: categories.split(';').slice(0, -1).map(names),
    },
    values: values.map(Number),
  };
}

function c({ content }, rows, { precision: real = 'double', encoding }) {
  const categories = encoding.inputs.map(({ categories }, i) => (categories ? `SHOW(fit_categories_${i}); ` : ''));
  const main = `#include <stdio.h>
#include "fit.c"
#define SHOW(list) for (unsigned n = 0; n < sizeof list / sizeof *list; n++) show(list[n])
static void show(const char *text) { while (*text) printf("%02x", (unsigned char)*text++); printf(" "); }
int main(void) {
  FILE *rows = fopen("rows.txt", "r");
  ${real} in[FIT_INPUTS], out[FIT_OUTPUTS];
  SHOW(fit_input_names); puts(""); SHOW(fit_output_names); puts("");
  ${categories.map((shown) => `${shown}printf(";");`).join('\n')}
  puts("");
  for (int row = 0; row < ${rows.length}; row++) {
    for (int i = 0; i < FIT_INPUTS; i++) { double cell; if (fscanf(rows, "%lf", &cell) != 1) return 1; in[i] = (${real})cell; }
    fit_predict(in, out);
    for (int j = 0; j < FIT_OUTPUTS; j++) printf("%.17g\\n", (double)out[j]);
  }
  return 0;
}
`;
  const space = workspace({ 'fit.c': content, 'main.c': main, 'rows.txt': asText(rows) });
  const flags = '-std=c99 -pedantic -O2 -Wall -Wextra -Werror -Wconversion -Wdouble-promotion -Wshadow';
  run(space, 'gcc', [...flags.split(' '), 'main.c', '-lm', '-o', 'main']);
  return readPrinted(run(space, space.path('main'), []));
}

function js({ content }, rows) {
  const main = `import { predict, inputNames as inputs, outputNames as outputs, categories } from './fit.mjs';
const rows = [${rows.map((row) => `[${row}]`)}];
console.log(JSON.stringify({ names: { inputs, outputs, categories }, values: rows.map((row) => predict(row)).flat() }));`;
  return JSON.parse(run(workspace({ 'fit.mjs': content, 'main.mjs': main }), process.execPath, ['main.mjs']));
}

function python({ content }, rows) {
  const main = `import json, fit
values = [value for line in open("rows.txt") for value in fit.predict([float(cell) for cell in line.split()])]
print(json.dumps({"names": {"inputs": fit.INPUT_NAMES, "outputs": fit.OUTPUT_NAMES, "categories": fit.CATEGORIES}, "values": values}))`;
  const space = workspace({ 'fit.py': content, 'main.py': main, 'rows.txt': asText(rows) });
  return JSON.parse(run(space, 'python3', ['-W', 'error', 'main.py']));
}

function matlab({ content }, rows) {
  // `nargin` parses the file, and the warning is for syntax that Octave has and MATLAB lacks.
  const main = `rows = load('rows.txt');
warning('error', 'Octave:language-extension');
nargin('fit');
warning('off', 'Octave:language-extension');
[outputs, names] = fit(rows);
assert(fit(rows(2, :)'), outputs(2, :), -1e-9);
show = @(list) cellfun(@(name) fprintf('%s ', sprintf('%02x', uint8(name))), list);
show(names.inputs); fprintf('\\n'); show(names.outputs); fprintf('\\n');
for i = 1:numel(names.categories), show(names.categories{i}); fprintf(';'); end
fprintf('\\n'); fprintf('%.17g\\n', outputs');`;
  const space = workspace({ 'fit.m': content, 'main.m': main, 'rows.txt': asText(rows) });
  return readPrinted(run(space, 'octave-cli', ['--norc', '--no-history', '--quiet', 'main.m']));
}

async function onnx({ content }, rows, { precision }) {
  const session = await ort.InferenceSession.create(content);
  const [type, cells] = precision === 'float' ? ['float32', Float32Array] : ['float64', Float64Array];
  const { output } = await session.run({
    input: new ort.Tensor(type, cells.from(rows.flat()), [rows.length, rows[0].length]),
  });
  await session.release();
  const fields = (bytes) => {
    const [reader, found] = [new BinaryReader(bytes), []];
    while (reader.pos < reader.len) {
      const [number, wire] = reader.tag();
      found.push({ number, value: wire === 2 ? reader.bytes() : reader.skip(wire) });
    }
    return found;
  };
  const METADATA = 14;
  const entries = fields(content)
    .filter(({ number }) => number === METADATA)
    .map(({ value }) => fields(value).map((field) => Buffer.from(field.value).toString()));
  return {
    names: Object.fromEntries(entries.map(([key, value]) => [key, JSON.parse(value)])),
    values: [...output.data],
  };
}

/** ONNX Runtime's native build, which optimises graphs in other ways than the web's. `.ci/run` installs it. */
export function nativeOnnx({ content }, rows, { precision }) {
  const main = `import json, numpy, onnxruntime
session = onnxruntime.InferenceSession("fit.onnx", providers=["CPUExecutionProvider"])
rows = numpy.loadtxt("rows.txt", ndmin=2, dtype="${precision === 'float' ? 'float32' : 'float64'}")
names = {key: json.loads(value) for key, value in session.get_modelmeta().custom_metadata_map.items()}
print(json.dumps({"names": names, "values": session.run(None, {"input": rows})[0].ravel().tolist()}))`;
  const python = process.env.ONNXRUNTIME_PYTHON ?? join(tmpdir(), 'tightfit-onnxruntime/bin/python');
  const space = workspace({ 'fit.onnx': content, 'main.py': main, 'rows.txt': asText(rows) });
  return JSON.parse(run(space, python, ['main.py']));
}

/** Reads the equations as a person would, by way of JavaScript. A formula lists no names but those that it uses. */
function formula({ content }, rows, { encoding }) {
  const STRING = /"(?:\\.|[^"\\])*"/g;
  const outputs = [];
  const code = content
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => {
      const [, result, value] = /^(?:P\()?("(?:\\.|[^"\\])*")\)? = (.*)$/.exec(line) ?? [];
      if (result) return outputs.push(JSON.parse(result)) && `results.push(${value});`;
      return `const ${line.replace(/^(\w+)\(z\) = /, '$1 = (z) => ').replace(STRING, 'column($&)')};`;
    });
  const known = `const { abs, sqrt, exp, log, tanh, max, min } = Math, results = [];
    const present = (a) => !Number.isNaN(a), ifmissing = (a, b) => (present(a) ? a : b);`;
  const evaluate = new Function('column', `${known}\n${code.join('\n')}\nreturn results;`);
  const position = (name) => encoding.inputs.findIndex((input) => input.name === name);
  const column = (row) => (name) => row[position(name)] ?? expect.unreachable(`no column ${name}`);
  return { names: { outputs }, values: rows.flatMap((row) => evaluate(column(row))) };
}

export const runners = { c, js, python, matlab, onnx, formula };
