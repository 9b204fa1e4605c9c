import type { Formula } from '../../core/formula.ts';
import { expression, type Syntax } from '../expression.ts';
import { isPlace, isTable, type Place } from '../plan/step.ts';
import type { Tables } from '../plan/tables.ts';
import type { Variable } from '../rewrite.ts';
import { indent } from '../text.ts';
import type { Statement } from './program.ts';

export interface Dialect extends Omit<Syntax, 'variable'> {
  /** Reads one value of a vector or, if `shared`, of a table. */
  element(name: string, index: string, shared: boolean): string;
  /** Wraps a value that is read from the scalar or vector `from`. */
  read?(text: string, from: string): string;
  /** `to` is the name of the scalar or vector that `target` is in. */
  assign(target: string, value: string, to: string): string;
  loop(counter: string, from: string, to: string): string;
  readonly loopEnd: readonly string[];
  readonly comment: string;
  readonly indent: string;
}

/** `tables` collects those that the statements read. */
export function printLoops(body: readonly Statement[], dialect: Dialect, tables: Tables): string[] {
  const element = ({ array, start }: Place) =>
    dialect.element(isTable(array) ? tables.nameOf(array) : array.name, whole(start), isTable(array));
  const variable = (node: Variable) => (isPlace(node) ? element(node) : node.name);
  const read = (node: Variable) => dialect.read?.(variable(node), node.name) ?? variable(node);
  const whole = (node: Formula): string => expression(node, { ...dialect, variable, number: String });
  function print(statement: Statement): string[] {
    if (statement.kind === 'comment') return ['', `${dialect.comment} ${statement.text}`];
    if (statement.kind === 'set') {
      const { to, value } = statement;
      return [dialect.assign(variable(to), expression(value, { ...dialect, variable: read }), to.name)];
    }
    const { counter, from, to, body } = statement;
    return [
      dialect.loop(counter, whole(from), whole(to)),
      ...indent(body.flatMap(print), dialect.indent),
      ...dialect.loopEnd,
    ];
  }
  return body.flatMap(print);
}
