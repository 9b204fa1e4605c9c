/** Folders of src, from the top. A folder imports only from its own row and from those below. */
const layers = [
  ['cli'],
  ['node', 'browser'],
  ['sweep'],
  ['api'],
  ['report', 'export'],
  ['analysis'],
  ['auto', 'papers'],
  ['pruning', 'uncertainty'],
  ['training', 'formats'],
  ['engine'],
  ['runtime'],
  ['model'],
  ['data'],
  ['options'],
  ['optimize'],
  ['network', 'criteria'],
  ['linalg'],
  ['wasm'],
  ['core'],
];
/** It imports nothing, and every folder may read it. */
const POLICY = '^src/auto/policy.ts';
const inside = (folders) => `^src/(${folders.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...layers
      .slice(1)
      .map((own, above) =>
        forbid(
          'imports-go-down',
          { path: inside(own) },
          { path: inside(layers.slice(0, above + 1).flat()), pathNot: POLICY },
        ),
      ),
    forbid('every-folder-has-a-layer', { path: '^src/', pathNot: inside(layers.flat()) }, {}),
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('node-only-at-the-top', { path: '^src/', pathNot: inside(['cli', 'node']) }, { dependencyTypes: ['core'] }),
    forbid('wasmati-in-one-folder', { path: '^src/', pathNot: inside(['wasm']) }, { path: 'wasmati' }),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
