/** A measured number, short enough to read in a sentence. */
export function figure(value: number, digits = 3): string {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

/** "1 row", "2,000 rows". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // Intl would add 20 ms to every start.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

/** Users' text inside a message: quoted, with control characters made visible. */
export const quoted = (text: string): string => JSON.stringify(text);

/** The first few of a list of users' names. */
export function listed(names: readonly string[], most = 12): string {
  const shown = names.slice(0, most).map(quoted).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

export const percent = (share: number): string => `${figure(100 * share)}%`;

/** Only a plain letter is raised, since λ and Λ are different symbols. */
export const capitalised = (text: string): string => text.replace(/^[a-z]/, (first) => first.toUpperCase());

const MOST_KINDS = 5;

export function describeNetworks(networks: readonly string[]): string {
  if (networks.length === 1) return networks[0];
  const kinds = [...new Set(networks)].map((kind) => {
    const { length } = networks.filter((own) => own === kind);
    return length > 1 ? `${length} × ${kind}` : kind;
  });
  const more = kinds.splice(MOST_KINDS).length;
  const last = more > 0 ? counted(more, 'more kind') : kinds.pop();
  return `a blend of ${kinds.length > 0 ? `${kinds.join(', ')} and ` : ''}${last}`;
}
