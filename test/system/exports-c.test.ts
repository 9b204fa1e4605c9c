// What firmware asks of the C export, beyond the right numbers.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { exportModel } from '../../src/api/export.ts';
import { workspace } from '../support/cli.ts';
import { blendModel, kernelModel, smallImageModel, tableModel, tables } from '../support/export-models.ts';
import { unlistedMisraRules } from '../support/firmware.ts';
import { C_FLAGS, run, runners } from '../support/run-export.ts';

const shell = (space, script) => run(space, 'sh', ['-c', script]);

test.each(['double', 'float'])('the status tells range, category and fault apart in %s', async (precision) => {
  const { NaN: gap, POSITIVE_INFINITY: infinity } = Number;
  const cases = [
    [[0, 0, 1, 7], 0],
    [[100, 2, 1000, 7], 0],
    [[gap, 1, 30, 7], 0],
    [[100.01, 1, 30, 7], 1],
    [[50, 1, -5, 7], 1],
    [[50, 3, 30, 7], 1],
    [[50, 0.5, 30, 7], 1],
    [[50, 1, gap, 7], 2],
    [[50, 1, infinity, 7], 2],
    [[50, gap, 1e6, 7], 2],
  ];
  const model = blendModel();
  const [exported, rows] = [await exportModel(model, { to: 'c', name: 'fit', precision }), cases.map(([row]) => row)];
  const { statuses, values } = runners.c(exported, rows, { precision, encoding: model.data.encoding });
  expect(statuses).toEqual(cases.map(([, status]) => status));
  expect(values.map(Number.isFinite)).toEqual(statuses.flatMap((status) => [status < 2, status < 2]));
});

test('the .c file compiles alone with only the maths library, and two models link into one program', async () => {
  const [first, second] = await Promise.all(
    ['first', 'second'].map((name) => exportModel(blendModel(), { to: 'c', name, test: true, derivatives: true })),
  );
  const space = workspace({ 'first.c': first.content, 'second.c': second.content });
  const needed = shell(space, `gcc ${C_FLAGS} -fno-stack-protector -r first.c second.c -o both.o && nm -uj both.o`);
  expect(
    needed.split('\n').filter((name) => !/^(exp|log|sqrt|tanh|floor|fmax|fmin|mem(set|cpy)|)$/.test(name)),
  ).toEqual([]);
});

test('C++ can include the header twice, and link to the C', async () => {
  const { content, declarations } = await exportModel(blendModel(), { to: 'c', name: 'fit' });
  const main = `#include "fit.h"
#include "fit.h"
static_assert(FIT_IN_2_MAX == 1000 && FIT_OUT_1_MIN == -20, "ranges");
int main() {
  double in[FIT_INPUTS] = {FIT_IN_0_MIN, 1, FIT_IN_2_MAX, 7}, out[FIT_OUTPUTS];
  return fit_predict(in, out) != FIT_OK || fit_input_names[1][0] != 'm';
}`;
  const space = workspace({ 'fit.c': content, 'fit.h': declarations, 'main.cpp': main });
  shell(space, 'gcc -c fit.c && g++ -Wall -Wextra -Werror main.cpp fit.o -o main && ./main');
});

test('the self-test passes a build that rounds otherwise, and fails a wrong weight or -ffast-math', async () => {
  const model = kernelModel({ inputs: 5, targets: 3, cancelling: 1e8 });
  const { content } = await exportModel(model, { to: 'c', test: true });
  const main = 'int main(void) { return model_self_test() != 0; }\n';
  const passes = (code, flags) => {
    const space = workspace({ 'fit.c': code + main });
    shell(space, `gcc ${flags} fit.c -lm -o fit`);
    return spawnSync(space.path('fit')).status === 0;
  };
  expect(passes(content, '-O3 -march=native -ffp-contract=fast')).toBe(true);
  expect(passes(content, '-O2 -ffast-math')).toBe(false);
  expect(passes(content.replace('model_biases2[2] = {0.1,', 'model_biases2[2] = {0.1001,'), '-O2')).toBe(false);
});

test('cppcheck finds no breach of MISRA C that the header does not list', async () => {
  const exports = await Promise.all([
    exportModel(blendModel('matern'), { to: 'c', test: true, derivatives: true }),
    exportModel(kernelModel({ inputs: 5, units: 4, targets: 13, cancelling: 1e8 }), {
      to: 'c',
      precision: 'float',
      derivatives: true,
    }),
    exportModel(tableModel(7), { to: 'c', precision: 'float', test: true, derivatives: true }),
    exportModel(tables['every awkward name'], { to: 'c' }),
    exportModel(tables['no features'], { to: 'c', derivatives: true }),
    exportModel(smallImageModel(), { to: 'c', derivatives: true }),
  ]);
  for (const { content } of exports) expect(unlistedMisraRules(content)).toEqual([]);
  const early = exports[4].content.replace('return status;', 'if (in[0] > 0.0) { return 1; }\nreturn status;');
  expect(unlistedMisraRules(early)).toContain('15.5');
});
