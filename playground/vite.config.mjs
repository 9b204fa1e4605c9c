// With one script, nothing is fetched after the page has loaded.
const rolldownOptions = { output: { codeSplitting: false } };

export default {
  // Relative paths let the build be hosted in any folder.
  base: './',
  build: { rolldownOptions, chunkSizeWarningLimit: 3000 },
  worker: { rolldownOptions },
};
