/** The link to a Redis server, as the coordinator and the workers share it. */
import type { Redis, RedisOptions } from 'ioredis';
import manifest from '../../../package.json' with { type: 'json' };
import { InputError } from '../../core/errors.ts';

/** Another version would fit other models, so it has another queue. */
export const QUEUE = `tightfit-${manifest.version}`;
/** How long the server keeps tables and results that no coordinator has asked for. */
export const KEEP_SECONDS = 7 * 24 * 3600;
const DEFAULT_PORT = 6379;
const CONNECT_MS = 4000;
const RECONNECT_MS = 500;

export const tableKey = (hash: string): string => `tightfit:table:${hash}`;

export interface Server {
  readonly bullmq: typeof import('bullmq');
  readonly connection: Redis;
  /** The host and port, which are safe to print. */
  readonly name: string;
  /** An error's message without the password. The error itself may hold it, and must never be printed. */
  explain(error: unknown): string;
}

async function loadPackages() {
  try {
    return await Promise.all([import('bullmq'), import('ioredis')]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError('--queue needs two more packages. Install them beside tightfit: npm install bullmq ioredis');
  }
}

/** ioredis gets these parts and never the text, which it would read by other rules and quote in its errors. */
export function parseAddress(address: string) {
  try {
    const { protocol, host, hostname, port, pathname, search, hash, username, password } = new URL(address);
    const options = {
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || DEFAULT_PORT),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username),
      password: decodeURIComponent(password),
      tls: protocol === 'rediss:' ? {} : undefined,
    } satisfies RedisOptions;
    // An unescaped / ? or # in a password would make a host of the text before it.
    if (/^rediss?:$/.test(protocol) && host && /^(\/\d*)?$/.test(pathname + search + hash))
      return { name: host, options, secrets: [password, options.password].filter(Boolean) };
  } catch {
    // The error would quote the address.
  }
  throw new InputError(
    '--queue must be redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS. Percent-encode any punctuation in the password.',
  );
}

/** Fails within seconds if the server cannot be reached. Once reached, a server that is lost is waited for. */
export async function connect(address: string, onNote: (note: string) => void): Promise<Server> {
  const { name, options, secrets } = parseAddress(address);
  const explain = (error: unknown) => {
    const { message, code } = error as NodeJS.ErrnoException;
    return secrets.reduce((text, secret) => text.replaceAll(secret, '***'), message || String(code)).replace(/\.$/, '');
  };
  const [bullmq, { Redis }] = await loadPackages();
  const connection = new Redis({
    ...options,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    disconnectTimeout: 100,
  });
  try {
    await new Promise((resolve, reject) => {
      connection.once('ready', resolve).on('error', reject);
      setTimeout(reject, CONNECT_MS, new Error(`no answer in ${CONNECT_MS / 1000} s`)).unref();
    });
  } catch (error) {
    connection.disconnect();
    throw new InputError(
      `Cannot reach Redis at ${name}: ${explain(error)}. Check that it runs, and the --queue address.`,
    );
  }
  let lost = false;
  connection.on('reconnecting', () => {
    if (!lost) onNote(`Lost Redis at ${name}. Waiting for it to come back.`);
    lost = true;
  });
  connection.on('ready', () => {
    if (lost) onNote(`Redis at ${name} is back.`);
    lost = false;
  });
  return { bullmq, connection, name, explain };
}
