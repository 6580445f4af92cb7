import { defineConfig } from 'vite';
import { licences } from '../../scripts/licences.ts';

/** There is no HTML here: ingress writes each page from the manifest, with a nonce of its own. */
export default defineConfig({
  base: './',
  logLevel: 'warn',
  plugins: [licences()],
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    manifest: 'manifest.json',
    modulePreload: false,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1_000,
    rolldownOptions: { input: { console: 'src/console.tsx', pair: 'src/pair.tsx' } },
  },
});
