/** C99 with no heap and no state. */
import { type Frame, framed } from '../c/frame.ts';
import { selfTest } from '../c/self-test.ts';
import { statusFunction, withStatus } from '../c/status.ts';
import { constantArray, forLoop, INDENT, numberOf, syntaxOf, wholeType } from '../c/syntax.ts';
import { namesOf, rangesOf } from '../columns.ts';
import type { Job, Written } from '../language.ts';
import { type Dialect, printLoops } from '../loops/print.ts';
import { programOf } from '../loops/program.ts';
import { type Routine, routinesOf } from '../plan/routines.ts';
import { INPUT, isResult, OUTPUT } from '../plan/step.ts';
import { Tables } from '../plan/tables.ts';

const arrayName = (name: string) => (name === INPUT ? 'in' : name === OUTPUT ? 'out' : name);

function dialectOf({ name, precision, arithmetic }: Job): Dialect {
  const converts = precision !== arithmetic;
  return {
    ...syntaxOf(arithmetic),
    element: (own, index, shared) => `${shared ? `${name}_${own}` : arrayName(own)}[${index}]`,
    // The caller's arrays may be float where the arithmetic is double.
    read: (text, from) => (converts && (from === INPUT || isResult(from)) ? `(double)${text}` : text),
    assign: (target, value, to) => `${target} = ${converts && isResult(to) ? `(float)(${value})` : value};`,
    loop: forLoop,
    loopEnd: ['}'],
    comment: '//',
    indent: INDENT,
  };
}

export function write(job: Job): Written {
  const { encoding, operations, name, precision, arithmetic, header, test, cases } = job;
  const frame: Frame = { name, type: precision, header, names: namesOf(encoding), ranges: rangesOf(encoding) };
  const tables = new Tables();
  function statements({ steps, results }: Routine): string[] {
    const { body, buffers, scalars, unread } = programOf(steps);
    const locals = [...Array.from(buffers, ([own, length]) => `${own}[${length}]`), ...scalars];
    return withStatus(
      frame,
      results.map((own) => ({ ...own, name: arrayName(own.name) })),
      [
        ...locals.map((own) => `${arithmetic} ${own};`),
        ...unread.map((own) => `(void)${own};`),
        ...printLoops(body, dialectOf(job), tables),
      ],
    );
  }
  const functions = Object.fromEntries(routinesOf(job, { checked: true }).map((own) => [own.name, statements(own)]));
  if (test) functions.self_test = selfTest(frame, cases(), operations.required[0]);
  const constants = tables.all.flatMap(({ name: own, values, whole }) => {
    const items = Array.from(values, whole ? String : numberOf(arithmetic));
    return constantArray(whole ? wholeType(values) : arithmetic, `${name}_${own}`, items);
  });
  return framed(frame, { definitions: [...constants, '', ...statusFunction(frame, operations.required)], functions });
}
