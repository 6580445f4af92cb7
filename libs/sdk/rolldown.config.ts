import { defineConfig } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { external } from '../../rolldown.config.ts';

/** The library's types. They take the type checker, so only a package for others is given them. */
export default defineConfig({
  input: { index: 'libs/sdk/src/index.ts' },
  platform: 'node',
  external,
  plugins: [dts({ tsconfig: 'libs/sdk/tsconfig.json', emitDtsOnly: true })],
  output: { dir: 'dist' },
});
