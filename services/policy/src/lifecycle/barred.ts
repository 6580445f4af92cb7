import { checkAdmission } from '@handfast/arpa';
import type { Connection } from '@handfast/contracts';
import type { Party } from '@handfast/decision';
import { isAmong } from '@handfast/service';
import { type Kysely, sql } from 'kysely';
import type { ConnectionTables } from '../connections/tables.ts';
import { partyOf } from '../standings/party-sql.ts';

/** A connection stays active while the registry stops one of its agents. This asks as the gate does. */
export async function withBarredAgents(
  db: Kysely<ConnectionTables>,
  connections: Connection[],
): Promise<Connection[]> {
  const active = connections.filter(({ status }) => status === 'active');
  if (active.length === 0) return connections;
  const dids = active.flatMap(({ audience, subject }) => [audience, subject]);
  const { rows } = await sql<{ party: Party }>`
    select ${partyOf('caller')} as party from registrations as caller
    where ${isAmong('did', dids)}`.execute(db);
  const parties = new Map(rows.map(({ party }) => [party.did, party]));
  const now = new Date().toISOString();
  return connections.map((connection) => {
    const [caller, callee] = [parties.get(connection.audience), parties.get(connection.subject)];
    const refusal = connection.status === 'active' && callee && checkAdmission(caller, callee, now);
    if (!refusal) return connection;
    const { did, status } = caller?.agentId === refusal.agentId ? caller : callee;
    return { ...connection, barredAgent: { did, status } };
  });
}
