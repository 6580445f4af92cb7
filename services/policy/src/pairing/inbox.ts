import { randomBytes } from 'node:crypto';
import { invitationOf, type Proposal, type Terms } from '@handfast/arp';
import type { InboxItem, ListInbox, Page, PolicyEvent, RequestOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog, lockInTurn, newId } from '@handfast/event-log';
import {
  Background,
  currentUrlOf,
  decodeCursor,
  isAmong,
  pageFrom,
  SETTINGS,
} from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { Kysely, type Selectable, sql } from 'kysely';
import { z } from 'zod';
import type { ConnectionTables } from '../connections/tables.ts';
import type { Settings } from '../settings.ts';

type Row = Selectable<ConnectionTables['pairing_inbox']>;
type Arrival = Pick<
  Row,
  'kind' | 'agent' | 'sender' | 'scopes' | 'note' | 'invitation' | 'connection_id' | 'replaces'
>;

/** A renewal of a connection that has ended can no longer be accepted. */
const IS_OPEN = sql<boolean>`pairing_inbox.status = 'waiting' and not exists (
  select from connections where connections.id = replaces and connections.status = 'revoked'
)`;

function itemOf({
  position: _,
  connection_id: __,
  replaces: ___,
  sender,
  received_at,
  expires_at,
  ...rest
}: Row): InboxItem {
  return {
    ...rest,
    from: sender,
    receivedAt: received_at.toISOString(),
    expiresAt: expires_at.toISOString(),
  };
}

/** The requests and invitations that wait for an owner. */
@Injectable()
export class Inbox implements OnModuleInit {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<ConnectionTables>,
    private readonly log: EventLog<PolicyEvent>,
    private readonly background: Background,
  ) {}

  onModuleInit(): void {
    this.background.repeat('sweep the pairing inbox', { everyMs: 60_000 }, async () => {
      await this.db.deleteFrom('pairing_inbox').where('expires_at', '<=', new Date()).execute();
    });
  }

  /** Each kind has its own room, so that unsigned requests cannot crowd out invitations. */
  async assertRoom({ agent, kind }: Pick<Row, 'agent' | 'kind'>, db = this.db): Promise<void> {
    const { waiting } = await db
      .selectFrom('pairing_inbox')
      .select((eb) => eb.fn.countAll<number>().as('waiting'))
      .where((eb) => eb.and({ agent, kind, status: 'waiting' }))
      .where('expires_at', '>', new Date())
      .executeTakeFirstOrThrow();
    const limit = this.settings.HANDFAST_PAIRING_INBOX_SIZE;
    if (waiting < limit) return;
    throw new HandfastError(
      'inbox_full',
      `This agent's owner takes no more than ${limit} waiting ${kind}s (HANDFAST_PAIRING_INBOX_SIZE). Try again later.`,
      { fields: { limit, setting: 'HANDFAST_PAIRING_INBOX_SIZE' } },
    );
  }

  /** Gives the item's id. Whoever knows a request's id can read its answer, so it is unguessable. */
  async add(arrival: Arrival, notAfter = Infinity): Promise<string> {
    const id = `${arrival.kind.slice(0, 3)}_${randomBytes(16).toString('hex')}`;
    const expiresAt = new Date(
      Math.min(Date.now() + this.settings.HANDFAST_PAIRING_INBOX_LIFETIME, notAfter),
    );
    await this.db.transaction().execute(async (tx) => {
      await lockInTurn(tx, sql`array[hashtext(${`inbox ${arrival.agent}`})]`);
      await this.assertRoom(arrival, tx);
      const added = await tx
        .insertInto('pairing_inbox')
        .values({ ...arrival, id, expires_at: expiresAt })
        .onConflict((conflict) => conflict.column('connection_id').doNothing())
        .returning(['agent', 'kind'])
        .execute();
      // The inbox's room bounds what strangers can add to the log.
      const events = added.map((data) => ({ type: 'PairingReceived', data }) as const);
      await this.log.append(`inbox:${newId()}`, 0, events, { tx });
    });
    this.log.announce();
    return id;
  }

  async addInvitation(proposal: Proposal): Promise<void> {
    await this.add(
      {
        kind: 'invitation',
        agent: proposal.audience,
        sender: proposal.subject,
        scopes: proposal.scope_selections.map(({ id }) => id),
        note: proposal.purpose,
        invitation: invitationOf(proposal, currentUrlOf(this.settings)),
        connection_id: proposal.connection_id,
        replaces: proposal.replaces ?? null,
      },
      Date.parse(proposal.expires_at),
    );
  }

  /** The invitations from its callee that would renew these terms, newest first. */
  renewalsOf({
    connection_id: replaces,
    audience: agent,
    subject: sender,
  }: Terms): Promise<{ connectionId: string; invitation: string | null }[]> {
    return this.db
      .selectFrom('pairing_inbox')
      .select(['connection_id as connectionId', 'invitation'])
      .where((eb) => eb.and({ agent, sender, replaces, status: 'waiting' }))
      .where('expires_at', '>', new Date())
      .orderBy('position', 'desc')
      .$narrowType<{ connectionId: string }>()
      .execute();
  }

  /** The invitation to this connection, if it waits here. */
  async findInvitation(
    which: Pick<Row, 'connection_id' | 'agent' | 'sender'>,
  ): Promise<string | undefined> {
    const row = await this.db
      .selectFrom('pairing_inbox')
      .select('invitation')
      .where((eb) => eb.and({ ...which, status: 'waiting' }))
      .executeTakeFirst();
    return row?.invitation ?? undefined;
  }

  async get(id: string): Promise<InboxItem> {
    const row = await this.db
      .selectFrom('pairing_inbox')
      .selectAll()
      .where('id', '=', id)
      .where('expires_at', '>', new Date())
      .executeTakeFirst();
    if (row) return itemOf(row);
    throw new HandfastError(
      'not_found',
      `There is no request or invitation ${id}. It may have expired.`,
    );
  }

  async list({
    agent,
    kind,
    cursor,
    limit,
    among,
  }: RequestOf<typeof ListInbox>): Promise<Page<InboxItem>> {
    const rows = await this.db
      .selectFrom('pairing_inbox')
      .selectAll()
      .where((eb) => eb.and({ agent, kind }))
      .where(IS_OPEN)
      .where('expires_at', '>', new Date())
      .where(isAmong('agent', among))
      .where('position', '<', decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER)
      .orderBy('position', 'desc')
      .limit(limit + 1)
      .execute();
    return pageFrom(rows, limit, (row) => row.position, itemOf);
  }

  async settle(
    which: { id: string } | { connection_id: string },
    outcome: { status: 'answered' | 'dismissed'; invitation?: string },
  ): Promise<void> {
    await this.db
      .updateTable('pairing_inbox')
      .set(outcome)
      .where((eb) => eb.and({ ...which, status: 'waiting' }))
      .execute();
  }
}
