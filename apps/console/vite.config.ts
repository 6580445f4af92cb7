import { readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { defineConfig, type Plugin } from 'vite';
import { inventory } from '../../scripts/inventory.ts';

/** Ingress sends the compressed copy to a browser that takes it. */
const gzipped: Plugin = {
  name: 'gzipped',
  writeBundle({ dir }, bundle) {
    for (const file of Object.keys(bundle).filter((name) => name.startsWith('assets/'))) {
      writeFileSync(`${dir}/${file}.gz`, gzipSync(readFileSync(`${dir}/${file}`)));
    }
  },
};

/** There is no HTML here: ingress writes each page from the manifest, with a nonce of its own. */
export default defineConfig({
  base: './',
  logLevel: 'warn',
  plugins: [inventory(), gzipped],
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    manifest: 'manifest.json',
    modulePreload: false,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1_000,
    rolldownOptions: {
      input: { console: 'src/console.tsx', pair: 'src/pair.tsx' },
      // The libraries say "use client", which matters only to a server that renders React.
      checks: { moduleLevelDirective: false },
      // Of the component library's thousand modules, only those in use are read.
      experimental: { lazyBarrel: true },
    },
  },
});
