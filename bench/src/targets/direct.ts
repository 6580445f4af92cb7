import type { Sandbox } from '../sandbox.ts';
import { startServer, type Target } from './target.ts';

export async function startAgent(sandbox: Sandbox): Promise<Target> {
  return { name: 'direct', url: await startServer(sandbox, 'echo-agent') };
}
