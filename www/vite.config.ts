import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses let the page work from any folder of any host.
  base: './',
  build: {
    outDir: '../build/www',
    emptyOutDir: true,
    target: 'es2022',
    // A worker started from a data: URL has no origin, and so no shared memory.
    assetsInlineLimit: 0,
  },
});
