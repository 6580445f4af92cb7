import { readFile, writeFile } from 'node:fs/promises';
import { expect } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import type { Gateway } from '../support/gateway.ts';
import { send, stateOf } from '../support/rpc.ts';

/** The runbook's scenes for the gateway's own keys. `stage` is not ready until a test runs. */
export function leakedKeyScenes(stage: () => { gateway: Gateway; upstream: string }) {
  let shared: Promise<Pairing> | undefined;

  /** The section's one block must leave none of the keys that `keysOf` gives, and calls working. */
  const replacing =
    (keysOf: (gateway: Gateway, agent: string) => Promise<string[]>, shown: RegExp) => async () => {
      const { gateway, upstream } = stage();
      const pairing = await (shared ??= gateway.pair(upstream));
      const leaked = await keysOf(gateway, pairing.callee);
      const variables = {
        AGENT: pairing.callee,
        CHECKPOINT: `${gateway.data}/kept.checkpoint`,
        EXPORT: `${gateway.data}/after.jsonl`,
      };
      await writeFile(variables.CHECKPOINT, (await gateway.api('/v1/audit/sealing')).checkpoint);

      async function check(printed: string) {
        expect(printed).toMatch(shown);
        const fresh = await keysOf(gateway, pairing.callee);
        expect([leaked.length > 0, fresh.length]).toEqual([true, leaked.length]);
        expect(fresh.filter((key) => leaked.includes(key))).toEqual([]);
        // Only the loss of every key takes the bearers with it.
        if (keysOf === every) shared = gateway.connect(pairing.callee);
        expect(stateOf(await send(await shared!, 'hello'))).toBe('COMPLETED');
      }
      return { variables, checks: [check] };
    };

  const keysAt = async (url: string, kids = /./): Promise<string[]> => {
    const { keys }: any = await (await fetch(url)).json();
    return keys.flatMap(({ kid, x }) => (kids.test(kid) ? x : []));
  };
  const own = (kids: RegExp) => (gateway: Gateway) =>
    keysAt(`${gateway.publicUrl}/jwks.json`, kids);
  const agents = (gateway: Gateway, agent: string) =>
    keysAt(`${gateway.publicUrl}/id/${agent}/.well-known/jwks.json`);
  const master = async ({ data }: Gateway) => [
    JSON.parse(await readFile(`${data}/handfast.json`, 'utf8')).masterKey,
  ];
  const every = async (gateway: Gateway, agent: string) =>
    (await Promise.all([master, agents, own(/./)].map((keysOf) => keysOf(gateway, agent)))).flat();

  return {
    "A leaked agent's key": replacing(agents, /AgentKeyRotated/),
    "A leaked ledger's key": replacing(own(/^checkpoint/), /The ledger extends the checkpoint/),
    'A leaked statement or registry key': replacing(own(/^(statement|receipt)/), /statement-\d/),
    "A leaked witness's key": replacing(own(/^witness/), /\/witness\+/),
    'A leaked master key': replacing(master, /^Sealed \d+ secrets again/),
    'A stolen master key and database': replacing(
      every,
      /admin-token [^]*connection token.*\n {2}bearer conn/,
    ),
  };
}
