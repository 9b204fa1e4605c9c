import type { FitOptions } from 'tightfit';

/** The most that a name in exported code may have. */
const LONGEST = 40;

const digestOf = (text: string) =>
  [...text].reduce((hash, letter) => (Math.imul(hash, 31) + (letter.codePointAt(0) ?? 0)) >>> 0, 7);

/** A name for files and for code. Where letters or length must go, a digest of the parts keeps it apart from others. */
export function identifierOf(parts: readonly string[]): string {
  const whole = parts.join('_');
  const plain = whole
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[\W_]+/g, '_')
    .replace(/^(?![A-Za-z])_?/, 'model_')
    .replace(/_$/, '');
  if (plain.length <= LONGEST && /^[ -~]*$/.test(whole)) return plain;
  return `${plain.slice(0, LONGEST - 5).replace(/_$/, '')}_${digestOf(whole).toString(36).padStart(4, '0').slice(-4)}`;
}

export const stemOf = (fileName: string): string => fileName.replace(/(\.[A-Za-z]\w*)+$/, '');

/** The table, the targets and every other option that was given. */
export function nameOf(
  table: readonly string[],
  targets: readonly string[],
  { target, ...options }: FitOptions,
): string {
  const given = Object.entries(options).map(([name, value]) =>
    value === true ? name : name === 'goal' ? `${value}` : `${name}_${value}`,
  );
  return identifierOf([...table, ...targets, ...given]);
}
