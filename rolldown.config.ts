import { isAbsolute } from 'node:path';
import { defineConfig } from 'rolldown';
import { contractUses } from './scripts/contract-uses.ts';

/** Workspaces and the compiler's helpers are inlined. Other packages are our dependencies. */
export const external = (id: string): boolean =>
  !/^(\.|@handfast\/|@oxc-project\/runtime)/.test(id) && !isAbsolute(id);

export default defineConfig({
  input: {
    cli: 'libs/cli/src/main.ts',
    'host-thread': 'libs/cli/src/run/host-thread.ts',
    index: 'libs/sdk/src/index.ts',
  },
  platform: 'node',
  tsconfig: 'tsconfig.json',
  external,
  transform: { define: { CONTRACT_USES: JSON.stringify(contractUses(import.meta.dirname)) } },
  // So that a command loads only the libraries that it uses.
  treeshake: { moduleSideEffects: (id) => id === 'reflect-metadata' },
  output: { dir: 'dist', chunkFileNames: 'chunks/[name].js', keepNames: true },
});
