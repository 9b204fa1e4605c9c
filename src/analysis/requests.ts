/** Reads what the user asks for, such as A=1,B=0:5 and U<=3. */
import { InputError } from '../core/errors.ts';
import { listed, quoted } from '../core/words.ts';
import { finderOf } from '../data/names.ts';
import { readNumber } from '../data/numerals.ts';

type Texts = string | readonly string[];

/** Commas part the clauses, but one may also stand in a name or in the last value. */
function clausesOf(texts: Texts, sign: RegExp): string[] {
  return [texts].flat().flatMap((text) => {
    const clauses: string[] = [];
    let open: string[] = [];
    for (const piece of text.split(',')) {
      open.push(piece);
      if (!sign.test(piece)) continue;
      clauses.push(open.join(','));
      open = [];
    }
    return open.length > 0 ? [...clauses.slice(0, -1), [...clauses.slice(-1), ...open].join(',')] : clauses;
  });
}

/** Names with their values, which are still text if they came as text. */
export function assignmentsIn<Value>(
  flag: string,
  given: Texts | Readonly<Record<string, Value>> = [],
): [name: string, value: Value | string][] {
  if (typeof given !== 'string' && !Array.isArray(given)) return Object.entries(given);
  return clausesOf(given, /=/).map((clause) => {
    const [, name, value] = /^(.+)=(.+)$/s.exec(clause) ?? [];
    if (name === undefined) throw new InputError(`${flag} takes NAME=VALUE, not ${quoted(clause)}.`);
    return [name.trim(), value.trim()];
  });
}

export function numberIn(flag: string, name: string, value: string | number): number {
  const number = typeof value === 'number' ? value : readNumber(value.trim(), 'point');
  if (Number.isFinite(number)) return number;
  throw new InputError(`${flag} gives ${quoted(name)} the value ${quoted(String(value))}, which is not a number.`);
}

export interface Condition {
  readonly name: string;
  readonly relation: '<=' | '>=' | '=';
  readonly value: number;
}

export function conditionsIn(texts: Texts = []): Condition[] {
  return clausesOf(texts, /[<>≤≥]/).map((clause) => {
    const [, name, sign, value] = /^(.+)([<>≤≥])=?([^=]+)$/s.exec(clause) ?? [];
    if (name === undefined)
      throw new InputError(`--require takes conditions such as 'U<=3' or 'U>=1', not ${quoted(clause)}.`);
    const relation = '<≤'.includes(sign) ? '<=' : '>=';
    return { name: name.trim(), relation, value: numberIn('--require', name.trim(), value) };
  });
}

/** `kind` is what the names are, such as "input". */
export function positionOf(flag: string, name: string, names: readonly string[], kind: string): number {
  const found = finderOf(names)(name);
  if (found.length === 1) return found[0];
  throw new InputError(`${flag} names ${quoted(name)}, which is no ${kind}. There is a choice of ${listed(names)}.`);
}

export interface Aim {
  readonly flag: string;
  readonly name: string;
  /** 1 to minimise, and -1 to maximise. */
  readonly sign: number;
}

export function aimOf({ minimize, maximize }: { minimize?: string | number; maximize?: string | number }) {
  if (minimize !== undefined && maximize !== undefined)
    throw new InputError('Give --minimize or --maximize, not both.');
  const [flag, name, sign] = minimize === undefined ? ['--maximize', maximize, -1] : ['--minimize', minimize, 1];
  return name === undefined ? undefined : ({ flag, name: String(name), sign } satisfies Aim);
}
