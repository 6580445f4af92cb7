import { join } from 'node:path';
import { freePort } from '@handfast/local-servers';
import type { AgentCard } from 'a2a-sdk-v03';
import { vi } from 'vitest';
import { startProgram } from '../tests/support/programs.ts';
import type { Framework } from './frameworks.ts';

const AGENTS = join(import.meta.dirname, 'agents');

export type Agent = Awaited<ReturnType<typeof startAgent>>;

/** Runs a framework's agent on loopback. It gets none of our environment, so no key or proxy. */
export async function startAgent({ file, upstream, endpoint, env }: Framework) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const [program, ...args] = file.endsWith('.py')
    ? ['python', file]
    : ['node', '--import', './offline.mjs', file];
  const running = startProgram(join(AGENTS, '.conda/bin', program), args, {
    cwd: AGENTS,
    env: { PORT: `${port}`, ...env },
  });

  async function readCard() {
    const response = await fetch(origin + (upstream || '/.well-known/agent-card.json'));
    return (await response.json()) as AgentCard;
  }
  const card = await vi.waitFor(readCard, { timeout: 90_000, interval: 200 }).catch(async () => {
    await running.stop();
    throw new Error(`${file} serves no card.\n${running.log}`);
  });

  return {
    running,
    card: endpoint ? { ...card, url: origin + endpoint } : card,
    options: [
      '--upstream',
      origin + upstream,
      ...(endpoint ? ['--endpoint', origin + endpoint] : []),
    ],
  };
}
