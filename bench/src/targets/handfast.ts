import { randomBytes } from 'node:crypto';
import { type OutputOf, ROUTES } from '@handfast/admin-api';
import { freePort } from '@handfast/local-servers';
import type { Sandbox } from '../sandbox.ts';
import { inCheckout, type Target } from './target.ts';

const BIN = inCheckout('bin/handfast.js');
/** A decision and an outcome. */
const RECORDS_PER_CALL = 2;

/** `handfast up` with its default settings, set up through the CLI as a user would. */
export async function startHandfast(sandbox: Sandbox, agentUrl: string): Promise<Target> {
  const data = await sandbox.folder();
  const [port, adminPort] = [await freePort(), await freePort()];
  const adminUrl = `http://127.0.0.1:${adminPort}`;
  const token = randomBytes(32).toString('hex');
  await sandbox.serve({
    name: 'handfast up',
    command: [BIN, 'up', '--data', data, '--port', `${port}`, '--admin-port', `${adminPort}`],
    env: { HANDFAST_ADMIN_TOKEN: token },
    readyUrl: `${adminUrl}/readyz`,
  });

  const cli = async (...args: string[]): Promise<unknown> =>
    JSON.parse(await sandbox.run([BIN, ...args, '--json'], { HANDFAST_DATA: data }));
  const { baseUrl } = ROUTES.addAgent.output.parse(
    await cli('agent', 'add', 'echo', '--upstream', new URL(agentUrl).origin),
  );
  const { did } = ROUTES.addAgent.output.parse(await cli('agent', 'add', 'caller'));
  const { invitation } = ROUTES.proposeConnection.output.parse(
    await cli('pair', 'propose', '--agent', 'echo', '--peer', did),
  );
  const { connectionId, bearer } = ROUTES.acceptInvitation.output.parse(
    await cli('pair', 'accept', invitation, '--yes'),
  );

  // `audit list` answers once the ledger has caught up. The CLI would add its start-up to the round.
  async function newestSeq(): Promise<number> {
    const query = new URLSearchParams({ connection: connectionId, limit: '1' }).toString();
    const response = await fetch(`${adminUrl}${ROUTES.listRecords.path}?${query}`, {
      headers: { authorization: `Bearer ${token}` },
      signal: sandbox.signal,
    });
    if (!response.ok) throw new Error(`Listing audit records failed: ${await response.text()}`);
    const { items } = (await response.json()) as OutputOf<typeof ROUTES.listRecords>;
    return items[0]?.seq ?? 0;
  }

  let due = await newestSeq();
  return {
    name: 'handfast',
    url: `${baseUrl}a2a`,
    headers: { authorization: `Bearer ${bearer}` },
    async catchUp(calls) {
      due += calls * RECORDS_PER_CALL;
      const missing = due - (await newestSeq());
      if (missing > 0) throw new Error(`The ledger lacks ${missing} records of answered calls.`);
    },
  };
}
