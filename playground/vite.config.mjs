// With one script, nothing is fetched after the page has loaded.
const rolldownOptions = {
  output: { codeSplitting: false, format: 'iife' },
  transform: { define: { 'import.meta': '{}' } },
};

// Browsers run no module in a page that was opened as a file.
const plainScript = {
  name: 'plain-script',
  apply: 'build',
  transformIndexHtml: (page) => page.replace('type="module"', 'defer').replaceAll(' crossorigin', ''),
};

export default {
  // Relative paths let the build be hosted in any folder.
  base: './',
  plugins: [plainScript],
  build: { rolldownOptions, chunkSizeWarningLimit: 3000 },
  worker: { rolldownOptions },
};
