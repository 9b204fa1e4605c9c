// Runs an export for real. Each runner gives the outputs, row by row, and the names that the export carries.
import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BinaryReader } from '@bufbuild/protobuf/wire';
import * as ort from 'onnxruntime-web';
import { expect } from 'vitest';
import { workspace } from './cli.ts';

ort.env.wasm.numThreads = 1;

export function run({ folder }, program, args) {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  expect(error).toBeUndefined();
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

const asText = (rows) => `${rows.map((row) => row.join(' ')).join('\n')}\n`;
const fromHex = (hex) => Buffer.from(hex, 'hex').toString();
const numberOf = (text) => Number(text.replace(/^\s*-?nan/i, 'NaN'));
/** Reads three lines of names in hex, with `;` after each list of categories, and then lines of a list's name and a number. */
function readPrinted(text) {
  const [inputs, outputs, categories, ...lines] = text.trimEnd().split('\n');
  const names = (line) => line.split(' ').filter(Boolean).map(fromHex);
  const lists = { values: [], slopes: [], statuses: [] };
  for (const [list, value] of lines.map((line) => line.trim().split(/\s+/))) lists[list].push(numberOf(value));
  return {
    names: {
      inputs: names(inputs),
      outputs: names(outputs),
      categories: categories.split(';').slice(0, -1).map(names),
    },
    ...lists,
  };
}
/** JSON has no NaN. */
const readJson = (text) =>
  JSON.parse(text.replace(/(?<=[[ ])NaN(?=[,\]])/g, 'null'), (_, value) => value ?? Number.NaN);

export const C_FLAGS = '-std=c99 -pedantic -O2 -Wall -Wextra -Werror -Wconversion -Wdouble-promotion -Wshadow';

function c({ content, declarations }, rows, { precision: real = 'double', encoding, derivatives, test }) {
  const categories = encoding.inputs.map(({ categories }, i) => (categories ? `SHOW(fit_categories_${i}); ` : ''));
  const slopes = `${real} again[FIT_OUTPUTS], slopes[FIT_OUTPUTS * FIT_INPUTS];
    if (fit_jacobian(in, again, slopes) != status || memcmp(out, again, sizeof out)) return 3;
    for (int j = 0; j < FIT_OUTPUTS * FIT_INPUTS; j++) printf("slopes %.17g\\n", (double)slopes[j]);`;
  const main = `#include <stdio.h>
#include <string.h>
#include "fit.h"
#define SHOW(list) for (unsigned n = 0; n < sizeof list / sizeof *list; n++) show(list[n])
static void show(const char *text) { while (*text) printf("%02x", (unsigned char)*text++); printf(" "); }
int main(void) {
  FILE *rows = fopen("rows.txt", "r");
  ${real} in[FIT_INPUTS], out[FIT_OUTPUTS];
  ${test ? 'if (fit_self_test() != 0) return 2;' : ''}
  SHOW(fit_input_names); puts(""); SHOW(fit_output_names); puts("");
  ${categories.map((shown) => `${shown}printf(";");`).join('\n')}
  puts("");
  for (int row = 0; row < ${rows.length}; row++) {
    for (int i = 0; i < FIT_INPUTS; i++) { double cell; if (fscanf(rows, "%lf", &cell) != 1) return 1; in[i] = (${real})cell; }
    int status = fit_predict(in, out);
    printf("statuses %d\\n", status);
    for (int j = 0; j < FIT_OUTPUTS; j++) printf("values %.17g\\n", (double)out[j]);
    ${derivatives ? slopes : ''}
  }
  return 0;
}
`;
  const space = workspace({ 'fit.c': content, 'fit.h': declarations, 'main.c': main, 'rows.txt': asText(rows) });
  run(space, 'gcc', [...C_FLAGS.split(' '), 'main.c', 'fit.c', '-lm', '-o', 'main']);
  return readPrinted(run(space, space.path('main'), []));
}

function fortran({ content }, rows, { encoding, derivatives }) {
  const categories = encoding.inputs.map(({ categories }, i) =>
    categories ? `do i = 0, ${categories.length - 1}; call show(fit_category(${i + 1}, i)); end do\n` : '',
  );
  const slopes = `call fit_jacobian(x, y, slopes)
    print '(a, es26.17e3)', (('slopes', slopes(j, i), i = 1, fit_inputs), j = 1, fit_outputs)`;
  const main = `program main
  use fit
  implicit none
  double precision :: x(fit_inputs), y(fit_outputs)${derivatives ? ', slopes(fit_outputs, fit_inputs)' : ''}
  integer :: row, i, j
  do i = 1, fit_inputs; call show(fit_input_name(i)); end do; print '()'
  do i = 1, fit_outputs; call show(fit_output_name(i)); end do; print '()'
  ${categories.map((shown) => `${shown}write (*, '(a)', advance='no') ';'`).join('\n')}
  print '()'
  open (10, file='rows.txt')
  do row = 1, ${rows.length}
    read (10, *) x
    call fit_predict(x, y)
    print '(a, es26.17e3)', ('values', y(j), j = 1, fit_outputs)
    ${derivatives ? slopes : ''}
  end do
contains
  subroutine show(text)
    character(*), intent(in) :: text
    integer :: at
    write (*, '(*(z2.2))', advance='no') (ichar(text(at:at)), at = 1, len(text))
    write (*, '(a)', advance='no') ' '
  end subroutine
end program
`;
  const space = workspace({ 'fit.f90': content, 'main.f90': main, 'rows.txt': asText(rows) });
  const flags = '-std=f2008 -pedantic -Wall -Wextra -Werror -fcheck=bounds';
  run(space, 'gfortran', [...flags.split(' '), 'fit.f90', 'main.f90', '-o', 'main']);
  return readPrinted(run(space, space.path('main'), []));
}

function js({ content }, rows) {
  const main = `import * as fit from './fit.mjs';
const { predict, jacobian = () => [], inputNames: inputs, outputNames: outputs, categories } = fit;
const rows = [${rows.map((row) => `[${row}]`)}];
const [values, slopes] = [predict, jacobian].map((own) => rows.map((row) => own(row)).flat(2));
console.log(JSON.stringify({ names: { inputs, outputs, categories }, values, slopes }));`;
  return readJson(run(workspace({ 'fit.mjs': content, 'main.mjs': main }), process.execPath, ['main.mjs']));
}

/** Debian's own Python, for which `.ci/run` installs NumPy. */
export const NUMPY_PYTHON = process.env.NUMPY_PYTHON ?? '/usr/bin/python3';

/** `compute` sets the flat lists `values` and `slopes` from the list `rows`. */
function pythonRunner(program, compute) {
  return ({ content }, rows, { derivatives }) => {
    const main = `import json, fit
rows = [[float(cell) for cell in line.split()] for line in open("rows.txt")]
derivatives = ${derivatives ? 'True' : 'False'}
${compute}
names = {"inputs": fit.INPUT_NAMES, "outputs": fit.OUTPUT_NAMES, "categories": fit.CATEGORIES}
print(json.dumps({"names": names, "values": values, "slopes": slopes}))`;
    const space = workspace({ 'fit.py': content, 'main.py': main, 'rows.txt': asText(rows) });
    return readJson(run(space, program, ['-W', 'error::RuntimeWarning', '-W', 'error::DeprecationWarning', 'main.py']));
  };
}
const python = pythonRunner(
  'python3',
  `values = [value for row in rows for value in fit.predict(row)]
slopes = [slope for row in rows if derivatives for line in fit.jacobian(row) for slope in line]`,
);
const numpy = pythonRunner(
  NUMPY_PYTHON,
  `shape = (len(rows), len(fit.OUTPUT_NAMES), len(fit.INPUT_NAMES))
assert fit.predict(rows).shape == shape[:2] and (not derivatives or fit.jacobian(rows[:1]).shape[1:] == shape[1:])
values = fit.predict(rows).ravel().tolist()
slopes = fit.jacobian(rows).ravel().tolist() if derivatives else []`,
);

function matlab({ content }, rows, { derivatives }) {
  // `nargin` parses the file, and the warning is for syntax that Octave has and MATLAB lacks.
  const main = `rows = load('rows.txt');
warning('error', 'Octave:language-extension');
nargin('fit');
warning('off', 'Octave:language-extension');
[outputs, names${derivatives ? ', slopes' : ''}] = fit(rows);
assert(fit(rows(end, :)'), outputs(end, :), -1e-9);
show = @(list) cellfun(@(name) fprintf('%s ', sprintf('%02x', uint8(name))), list);
show(names.inputs); fprintf('\\n'); show(names.outputs); fprintf('\\n');
for i = 1:numel(names.categories), show(names.categories{i}); fprintf(';'); end
fprintf('\\n'); fprintf('values %.17g\\n', outputs');
${derivatives ? "fprintf('slopes %.17g\\n', permute(slopes, [2 1 3]));" : ''}`;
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
  return readJson(run(space, python, ['main.py']));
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

export const runners = { c, fortran, js, python, numpy, matlab, onnx, formula };
