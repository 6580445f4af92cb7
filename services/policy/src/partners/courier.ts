import type { Notice, PairingMessage } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { type Delivery, SignNotice } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { LOGGER, type Logger, Outbox } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { type Connection, supersededBy } from '../connections/connection.ts';
import { Connections, PARTNER } from '../connections/connections.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { hasPartnerHost } from '../connections/view.ts';
import { PartyFinder } from './party-finder.ts';

const OWED = sql`
  select id, partner, sequence from connections
  where kind = 'remote' and sequence > acknowledged and expires_at > now() and partner like 'did:web:%'`;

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
export class Courier {
  readonly wake: () => void;
  private readonly inFlight = new Map<string, Promise<void>>();

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly connections: Connections,
    private readonly parties: PartyFinder,
    private readonly db: Kysely<ConnectionTables>,
    private readonly bus: Bus,
    outbox: Outbox,
  ) {
    this.wake = outbox.open<{ connection_id: string; attempts: number }>({
      name: 'inform partners',
      table: 'notice_attempts',
      key: ['connection_id'],
      // A new change is due at once, and before any retry.
      gather: sql`
        insert into notice_attempts as tried (connection_id, sequence, attempts, due_at)
        select id, owed.sequence, 0, '-infinity'
        from (${OWED}) as owed left join notice_attempts as last on connection_id = id
        where last.sequence is distinct from owed.sequence order by id
        on conflict (connection_id) do update
        set sequence = excluded.sequence, attempts = 0, due_at = excluded.due_at
        where tried.sequence <> excluded.sequence`,
      ready: sql`
        select notice_attempts.*, partner as lane
        from notice_attempts join (${OWED}) as owed on id = connection_id`,
      limit: 32,
      perLane: 16,
      leaseMs: 5_000,
      retries: { firstMs: 1_000, longestMs: 300_000 },
      send: async ({ row }) => {
        const sending = this.join(row.connection_id);
        const { problem } = await deliveryOf(sending);
        if (problem === undefined) return 'done';
        await db
          .updateTable('notice_attempts')
          .set({ problem })
          .where('connection_id', '=', row.connection_id)
          .execute();
        await sending.catch((error: unknown) => {
          if (hasCode(error, 'unavailable')) throw error;
        });
        return { failure: problem };
      },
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

  /** One try. The partner is told whether accepting a renewal would cut off a bearer in use. */
  async invite(
    { terms, overlapSeconds }: Connection,
    invitation: string,
  ): Promise<NonNullable<Delivery>> {
    const old = terms.replaces === undefined ? null : await this.connections.get(terms.replaces);
    const spares = old && { sparesBearer: !!overlapSeconds || old.retired !== null };
    const message = { type: 'invitation', invitation, ...spares } as const;
    return deliveryOf(this.parties.hostOf(terms.audience).then((host) => host.post(message)));
  }

  /** One try at taking a withdrawn offer out of the partner's inbox, where it may never have been. */
  recall(offer: Connection): void {
    const { terms, partner, countersigner } = offer;
    if (countersigner !== null || partner !== terms.audience || !hasPartnerHost(offer)) return;
    const tell = async (): Promise<void> => {
      const { notice } = await this.bus.call(SignNotice, { notice: noticeOf(offer) });
      if (notice) await (await this.parties.hostOf(partner)).post({ type: 'notice', notice });
    };
    tell().catch((err: unknown) =>
      this.logger.debug({ connectionId: terms.connection_id, err }, 'An offer was not recalled.'),
    );
  }

  /** Tries at once, or joins the attempt that this replica is making. */
  deliver(connectionId: string): Promise<NonNullable<Delivery>> {
    return deliveryOf(this.join(connectionId));
  }

  private join(connectionId: string): Promise<void> {
    const sending =
      this.inFlight.get(connectionId) ??
      this.send(connectionId).finally(() => this.inFlight.delete(connectionId));
    this.inFlight.set(connectionId, sending);
    return sending;
  }

  /** The callee has the renewal in force. It would send no notice of an old one that has expired. */
  private async endReplaced({ terms: { connection_id: id, replaces } }: Connection): Promise<void> {
    if (replaces === undefined) return;
    const notice = { state: 'revoked', reason: supersededBy(id) } as const;
    await this.connections.change(PARTNER, { type: 'hear', connectionId: replaces, notice });
  }

  private async send(connectionId: string): Promise<void> {
    const connection = await this.connections.get(connectionId);
    const { partner, terms, status, sequence, acknowledged } = connection;
    if (!partner || acknowledged === sequence) return;
    const host = await this.parties.hostOf(partner);
    const tell = async (message: PairingMessage, through: number): Promise<void> => {
      await host.post(message);
      if (message.type === 'acceptance') await this.endReplaced(connection);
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
}
