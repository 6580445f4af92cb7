import { isAbsolute } from 'node:path';
import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };
import { inventory } from './scripts/inventory.ts';
import { sharedShapes } from './scripts/shared-shapes.ts';

/** For the builds that inline only our workspaces and the compiler's helpers. */
export const external = (id: string): boolean =>
  !/^(\.|@handfast\/|@oxc-project\/runtime)/.test(id) && !isAbsolute(id);

/** What Nest and pg would load for features that we do not use. */
const UNUSED = [
  /^@nestjs\/(platform-express|websockets)/,
  /^@fastify\/(multipart|view)/,
  /^@grpc\//,
  /^(amqp|class-|ioredis|kafkajs|mqtt|pg-native)/,
];

/**
 * Libraries are inlined: loading their thousands of files would be half of a start, and npm can trip
 * over them when it installs from a git URL. Cedar stays apart, since it is loaded afresh.
 */
export default defineConfig({
  input: {
    cli: 'apps/cli/src/main.ts',
    'host-thread': 'apps/host/src/thread.ts',
    index: 'libs/sdk/src/index.ts',
  },
  platform: 'node',
  tsconfig: 'tsconfig.json',
  external: UNUSED,
  plugins: [
    sharedShapes(),
    inventory({ earlier: ['dist/console'], installed: Object.keys(manifest.dependencies) }),
  ],
  // So that a command loads only the libraries that it uses.
  treeshake: { moduleSideEffects: (id) => (id.includes('node_modules') ? undefined : false) },
  // Even the default pass for dead code would undo `sharedShapes`.
  output: { dir: 'dist', chunkFileNames: 'chunks/[name].js', keepNames: true, minify: false },
});
