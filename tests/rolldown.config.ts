import { join } from 'node:path';
import { defineConfig } from 'rolldown';
import { external } from '../rolldown.config.ts';

export default defineConfig({
  cwd: import.meta.dirname,
  input: {
    chaos: 'chaos/main.ts',
    fixture: 'stored-data/generate.ts',
    'release-gate': 'release-gate/main.ts',
    surface: 'surface/record.ts',
  },
  platform: 'node',
  external,
  output: { dir: join(import.meta.dirname, 'dist'), cleanDir: true },
});
