import type { Notice, PairingMessage } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { type Delivery, SignNotice } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Background } from '@handfast/service';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Connection } from '../connections/connection.ts';
import { Connections, PARTNER } from '../connections/connections.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { PartyFinder } from './party-finder.ts';

const MAX_IN_FLIGHT = 32;
const MAX_RETRY_SECONDS = 300;

function noticeOf({ terms, partner, status, holds, reason, sequence }: Connection): Notice {
  const { subject, audience } = terms;
  const [from, to] = partner === subject ? [audience, subject] : [subject, audience];
  const standing = holds.includes('owner') ? 'suspended' : 'active';
  return {
    format: 'handfast-notice-v1',
    connection_id: terms.connection_id,
    from,
    to,
    state: status === 'revoked' ? status : standing,
    ...(reason && { reason }),
    sequence,
  };
}

/** Turns a failure that a user can act on into the outcome of a delivery. */
export async function deliveryOf(sending: Promise<unknown>): Promise<NonNullable<Delivery>> {
  try {
    await sending;
    return { delivered: true };
  } catch (error) {
    if (!(error instanceof HandfastError)) throw error;
    return { delivered: false, problem: error.message };
  }
}

/**
 * Tells partners' gateways of our acceptances and changes, until each is acknowledged or its terms
 * expire. What is owed follows from the log, so a crash loses nothing.
 */
@Injectable()
export class Courier implements OnModuleInit {
  wake = (): void => {};
  private readonly inFlight = new Set<string>();

  constructor(
    private readonly connections: Connections,
    private readonly parties: PartyFinder,
    private readonly db: Kysely<ConnectionTables>,
    private readonly bus: Bus,
    private readonly background: Background,
  ) {}

  onModuleInit(): void {
    this.wake = this.background.repeat('inform partners', { everyMs: 1_000 }, async () => {
      // Not awaited, so that a partner that hangs delays no other. A failure is due again later.
      for (const id of await this.claim()) this.deliver(id).catch(() => {});
    });
  }

  async problemOf(connectionId: string): Promise<string | null> {
    const attempt = await this.db
      .selectFrom('notice_attempts')
      .select('problem')
      .where('connection_id', '=', connectionId)
      .executeTakeFirst();
    return attempt?.problem ?? null;
  }

  async deliver(connectionId: string): Promise<NonNullable<Delivery>> {
    this.inFlight.add(connectionId);
    const delivery = await deliveryOf(this.send(connectionId)).finally(() =>
      this.inFlight.delete(connectionId),
    );
    const attempts = delivery.delivered
      ? this.db.deleteFrom('notice_attempts').where('connection_id', '=', connectionId)
      : this.db
          .updateTable('notice_attempts')
          .set({ problem: delivery.problem })
          .where('connection_id', '=', connectionId);
    await attempts.execute();
    return delivery;
  }

  private async send(connectionId: string): Promise<void> {
    const connection = await this.connections.get(connectionId);
    const { partner, terms, status, sequence, acknowledged } = connection;
    if (!partner || acknowledged === sequence) return;
    const host = await this.parties.hostOf(partner);
    const tell = async (message: PairingMessage, through: number): Promise<void> => {
      await host.post(message);
      await this.connections.execute(null, {
        type: 'acknowledge',
        connectionId,
        sequence: through,
      });
    };

    if (partner === terms.subject && acknowledged === 0 && status !== 'revoked') {
      const acceptance = (await this.connections.bearerOf(connectionId)) ?? '';
      await tell({ type: 'acceptance', acceptance }, 1).catch(async (error: unknown) => {
        if (hasCode(error, 'connection_state'))
          await this.connections.change(PARTNER, {
            type: 'hear',
            connectionId,
            notice: { state: 'revoked' },
          });
        throw error;
      });
      if (sequence === 1) return;
    }
    const { notice } = await this.bus.call(SignNotice, { notice: noticeOf(connection) });
    if (notice) return tell({ type: 'notice', notice }, sequence);
    throw new HandfastError(
      'signature_required',
      'The owner holds both keys, so the gateway cannot sign a notice. The partner learns of a revocation when it next polls.',
    );
  }

  /** Takes the connections that are due, and sets when each is tried again. A new change is due at once. */
  private async claim(): Promise<string[]> {
    const { rows } = await sql<{ connection_id: string }>`
      insert into notice_attempts as tried (connection_id, sequence, attempts, due_at)
      select id, owed.sequence, 1, now() + interval '1 second'
      from connections as owed left join notice_attempts as last on last.connection_id = id
      where kind = 'remote' and owed.sequence > acknowledged and expires_at > now()
        and partner like 'did:web:%' and id <> all(${[...this.inFlight]}::text[])
        and (last.sequence is distinct from owed.sequence or last.due_at <= now())
      order by last.attempts nulls first, id limit ${Math.max(0, MAX_IN_FLIGHT - this.inFlight.size)}
      on conflict (connection_id) do update set
        sequence = excluded.sequence,
        attempts = case when tried.sequence = excluded.sequence then tried.attempts + 1 else 1 end,
        due_at = now() + interval '1 second' * case when tried.sequence = excluded.sequence
          then least(2 ^ least(tried.attempts, 16), ${MAX_RETRY_SECONDS}) else 1 end
      where tried.sequence <> excluded.sequence or tried.due_at <= now()
      returning connection_id`.execute(this.db);
    return rows.map((row) => row.connection_id);
  }
}
