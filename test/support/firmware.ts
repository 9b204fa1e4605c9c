// Runs compiled C: on this machine under the undefined-behaviour sanitiser, and on emulated Cortex-M chips.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const STRICT = '-std=c99 -pedantic -Wall -Wextra -Werror -Wconversion -Wdouble-promotion -Wshadow';
const SANITISED = '-O1 -fsanitize=undefined,address,float-cast-overflow -fno-sanitize-recover=all';

function inFolder(content, use) {
  const folder = mkdtempSync(join(tmpdir(), 'tightfit-'));
  try {
    writeFileSync(join(folder, 'model.c'), content);
    return use((name) => join(folder, name));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const typeOf = (content) => /int model_predict\(const (\w+)/.exec(content)[1];
const linesOf = (rows) => rows.map((row) => `${row.join()}\n`).join('');

/** For each row, in the code's own units: the status and then the outputs. It links no maths library. */
export function runOnHost(content, rows) {
  const type = typeOf(content);
  const main = `#include <stdio.h>
#include "model.c"
int main(void) {
  ${content.includes('_self_test') ? 'if (model_self_test() != 0) return 1;' : ''}
  for (;;) {
    ${type} in[MODEL_INPUTS], out[MODEL_OUTPUTS];
    double value;
    for (int i = 0; i < MODEL_INPUTS; i++) {
      if (scanf("%lf,", &value) != 1) return 0;
      in[i] = (${type})value;
    }
    printf("%d", model_predict(in, out));
    for (int j = 0; j < MODEL_OUTPUTS; j++) printf(" %.17g", (double)out[j]);
    puts("");
  }
}
`;
  return inFolder(content, (path) => {
    writeFileSync(path('main.c'), main);
    execFileSync('gcc', [...`${STRICT} ${SANITISED}`.split(' '), path('main.c'), '-o', path('main')]);
    const options = { input: linesOf(rows), maxBuffer: 2 ** 30, env: { ASAN_OPTIONS: 'detect_leaks=0' } };
    const lines = String(execFileSync(path('main'), options))
      .trim()
      .split('\n');
    return lines.map((line) => line.split(' ').map(Number));
  });
}

/** The outputs in raw units, for rows in raw units. Integer code gets each input's nearest integer. */
export function predictOnHost({ content, compiled }, model, rows) {
  const { output } = model.data.encoding;
  const scale = ({ name }) => compiled.scales?.[name] ?? 1;
  return runOnHost(content, inCodeUnits({ compiled }, model, rows)).map(([, ...values]) =>
    values.map((value, j) => value / scale(output.targets[j])),
  );
}

export const inCodeUnits = ({ compiled: { scales } }, model, rows) =>
  rows.map((row) =>
    model.data.encoding.inputs.map(({ name, categories }) =>
      categories ? categories.indexOf(row[name]) : scales ? Math.round(row[name] * scales[name]) : row[name],
    ),
  );

/** `m0` and `m4f`, each with its bytes of flash and its mean instructions a call. */
export function cortexCost(content, rows) {
  const kind = typeOf(content) === 'float' ? 'float' : 'int32';
  return inFolder(content, (path) => {
    const command = ['bench/peers/cortex_cost.py', path('model.c'), 'model_predict', kind];
    return JSON.parse(String(execFileSync('/usr/bin/python3', command, { input: linesOf(rows) })));
  });
}

/** The rules of MISRA C that cppcheck finds broken, and that the file's header does not list. */
export function unlistedMisraRules(content) {
  const check = 'cppcheck --addon=misra --enable=warning,style --std=c99 --quiet --template={id}:{line} "$0" 2>&1';
  const found = inFolder(content, (at) => execFileSync('sh', ['-c', check, at('model.c')], { encoding: 'utf8' }));
  const rules = found.split('\n').flatMap((line) => /^misra-(?:c2012-)?(.*):/.exec(line)?.[1] ?? []);
  return [...new Set(rules)].filter((rule) => !content.includes(`//   Rule ${rule} (`));
}
