import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { data: text, peers: text, case: text, release: text, repeats: text, 'no-peers': flag, tuning: flag },
});

export const chosenSuites = positionals;
export const dataPath = (name: string) => resolve(values.data ?? process.env.TIGHTFIT_DATA ?? '../shared/data', name);
/** The conda environments of the Python peers. They are made on first use. */
export const peersFolder = resolve(values.peers ?? process.env.TIGHTFIT_PEERS ?? '.cache/peers');
/** A built checkout of an earlier release, to compare with. */
export const releaseFolder = values.release;
export const withPeers = !values['no-peers'];
/** Whether to take the generated problems that the policy was tuned on, and not those that figures are reported on. */
export const isTuning = values.tuning ?? false;
export const isChosen = (name: string) => new RegExp(values.case ?? '').test(name);
/** How many seeds or splits to run: `full`, unless --repeats asks for fewer. */
export const repeats = (full: number) => Math.min(full, Number(values.repeats ?? full));
