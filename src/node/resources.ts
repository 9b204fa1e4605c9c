/** What Linux allows this process. Other systems have none of these files, and no such limits are assumed. */
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { posix } from 'node:path';

/** A thread's heap, code and working memories reserve up to about this many addresses. */
const ADDRESSES_PER_THREAD = 2e9;

function systemFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The limit of `ulimit -v`, in bytes. */
export const addressLimit = (read = systemFile): number =>
  Number(/^Max address space +(\d+)/m.exec(read('/proc/self/limits'))?.[1] ?? Infinity);

const withParents = (folder: string): string[] =>
  folder === '/' ? [folder] : [folder, ...withParents(posix.dirname(folder))];

/** How many cores' worth of time the process's control groups allow, in version 2 or 1. Node 20 does not look. */
function cpuQuota(read: typeof systemFile): number {
  const groups = read('/proc/self/cgroup').matchAll(/^\d+:(|(?:\w+,)*cpu(?:,\w+)*):(\/.*)$/gm);
  const quotas = [...groups].flatMap(([, controllers, group]) =>
    withParents(group).map((folder) => {
      const file = (name: string) => read(posix.join('/sys/fs/cgroup', controllers && 'cpu', folder, name));
      const [time, period] = controllers
        ? [file('cpu.cfs_quota_us'), file('cpu.cfs_period_us')]
        : file('cpu.max').split(' ');
      return Number(time) / Number(period);
    }),
  );
  return Math.min(...quotas.filter((quota) => quota > 0));
}

/** The default number of threads. */
export function usableCores(read = systemFile, cores = availableParallelism()): number {
  const affordable = Math.floor(addressLimit(read) / ADDRESSES_PER_THREAD);
  return Math.max(1, Math.min(cores, Math.ceil(cpuQuota(read)), affordable));
}
