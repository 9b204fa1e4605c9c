import manifest from '../../package.json' with { type: 'json' };

/** Set by the build, and absent where the source runs as it is. */
declare const SOURCE_DIGEST: string | undefined;

/** Names this code. Saved work is reused only by the code that did it, and checkouts share a version number. */
export const BUILD = `${manifest.version}+${typeof SOURCE_DIGEST === 'string' ? SOURCE_DIGEST : 'source'}`;
