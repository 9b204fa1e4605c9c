import { fstatSync, writeFileSync } from 'node:fs';

/** Makes output that is lost an error, whichever command printed it. `fail` reports it, and gives the exit status. */
export function guardStreams(fail: (error: Error) => number): void {
  const { stdout, stderr } = process;
  // Node's own stream for a file takes a short write for a whole one, which is how a disk first shows that it is full.
  if (fstatSync(stdout.fd).isFile())
    stdout._write = (chunk, _, done) => {
      try {
        writeFileSync(stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  // A reader that stops early, such as `head`, is no failure, and a signal's status says more than its closed terminal.
  stdout.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' || Number(process.exitCode) > 128 ? process.exitCode : fail(error)),
  );
  // Progress that can no longer be shown must not end the run before its model is saved.
  stderr.on('error', () => {});
}
