import { join } from 'node:path';
import { defineConfig } from 'rolldown';
import { external } from '../rolldown.config.ts';

export default defineConfig({
  cwd: import.meta.dirname,
  input: {
    main: 'src/main.ts',
    'chatty-agent': 'src/servers/chatty-agent.ts',
    neighbour: 'src/servers/neighbour.ts',
    'echo-agent': 'src/servers/echo-agent.ts',
    'sdk-server': 'src/servers/sdk-server.ts',
  },
  platform: 'node',
  external,
  output: { dir: join(import.meta.dirname, 'dist'), cleanDir: true },
});
