import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vite';

/** Writes the service worker, with the list of files that it keeps for use offline. */
function offline(): Plugin {
  return {
    name: 'offline',
    enforce: 'post',
    generateBundle(_, bundle) {
      // Each asset's name holds a hash of its content, so the names tell builds apart.
      const files = ['./', ...Object.keys(bundle).filter((name) => name.startsWith('assets/'))];
      const version = createHash('sha256').update(files.join()).digest('hex').slice(0, 12);
      const code = readFileSync(new URL('./offline.js', import.meta.url), 'utf8');
      const source = `const BUILD = ${JSON.stringify({ version, files })};\n${code}`;
      this.emitFile({ type: 'asset', fileName: 'offline.js', source });
    },
  };
}

export default defineConfig({
  // Relative addresses let the page work from any folder of any host.
  base: './',
  plugins: [offline()],
  // The package finds its files by `import.meta.url`.
  worker: { format: 'es' },
  build: {
    outDir: '../build/www',
    emptyOutDir: true,
    target: 'es2022',
    // A worker started from a data: URL has no origin, and so no shared memory.
    assetsInlineLimit: 0,
  },
});
