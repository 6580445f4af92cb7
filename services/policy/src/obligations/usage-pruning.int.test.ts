import { migrate, openDatabase } from '@handfast/event-log';
import { createDatabase } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { migrations } from '../migrations.ts';
import { meteredIn } from '../records/accounts.ts';
import { pruneUsage } from './usage-pruning.ts';

it("prunes a pair's, a caller's and observed calls' totals, as far as no window reaches", async () => {
  const url = await createDatabase();
  await migrate(url, 'policy', migrations);
  const db = openDatabase(url, 'policy');
  onTestFinished(() => db.destroy());
  const [caller, callee] = ['did:web:desk.agent', 'did:web:billing.agent'];
  const cap = { type: 'spend_cap_window', params: { max_usd: 5, window_seconds: 60 * 86_400 } };
  await sql`
    insert into connections (id, position, kind, status, holds, subject, audience, terms, scopes,
      terms_digest, sequence, acknowledged, created_at, expires_at, agreement)
    values ('conn_1', 1, 'hosted', 'revoked', '{}', ${callee}, ${caller},
      ${JSON.stringify({ obligations: [cap] })}, '[]', '', 0, 0, '', now(), 'team')`.execute(db);
  const agreed = meteredIn({ connectionId: 'conn_1', caller, callee, agreement: 'team' });
  const observed = meteredIn({ connectionId: 'observed_1', caller, callee });
  await sql`
    insert into usage select account, 'cents', now() - days * interval '1 day', 100 - days
    from unnest(${[agreed.own, agreed.caller, observed.own]}::text[]) as account,
      unnest(array[90, 70, 50, 40, 10]) as days`.execute(db);

  await pruneUsage(db);
  const { rows } = await sql<{ account: string; days: number[] }>`
    select account, array_agg(100 - total::int order by time) as days from usage group by 1`.execute(
    db,
  );
  expect(Object.fromEntries(rows.map(({ account, days }) => [account, days]))).toEqual({
    [agreed.own]: [70, 50, 40, 10],
    [agreed.caller]: [70, 50, 40, 10],
    [observed.own]: [40, 10],
  });
});
