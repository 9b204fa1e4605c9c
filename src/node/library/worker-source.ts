/** The build puts worker.ts here, bundled into one string. Where the source runs as it is, the CLI's worker stands in. */
export default `import(${JSON.stringify(new URL('../../../dist/worker.js', import.meta.url))})`;
