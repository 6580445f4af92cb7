import { Handles } from '@handfast/bus';
import { type ListedPeer, ListPeers, type Page, type RequestOf } from '@handfast/contracts';
import { decodeCursor, pageFrom, summaryOfReach } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import { STAND_IN_PREFIX } from '../connections/peer-dids.ts';
import type { Tables } from '../migrations.ts';
import { PeerRecords } from './peer-records.ts';

@Controller()
export class ListPeersController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly records: PeerRecords,
  ) {}

  @Handles(ListPeers)
  async list({ agent, cursor, limit }: RequestOf<typeof ListPeers>): Promise<Page<ListedPeer>> {
    const latest = this.db
      .selectFrom('connections')
      .distinctOn('subject')
      .select(['id', 'subject', 'status', 'expires_at'])
      .where('audience', '=', agent)
      .where('subject', 'like', `${STAND_IN_PREFIX}%`)
      .where('subject', '>', decodeCursor(cursor, z.string()) ?? '')
      .orderBy('subject')
      .orderBy('position', 'desc');
    const rows = await this.db
      .selectFrom(latest.as('latest'))
      .selectAll()
      .where('status', '<>', 'revoked')
      .orderBy('subject')
      .limit(limit + 1)
      .execute();
    const page = pageFrom(
      rows,
      limit,
      ({ subject }) => subject,
      (row) => row,
    );
    const items = await Promise.all(
      page.items.map(
        async ({ id, subject: peer, status, expires_at: end }): Promise<ListedPeer[]> => {
          const record = await this.records.find({ agent, peer });
          if (!record) return [];
          const { url, endpoint, fixedEndpoint, credential } = record;
          return [
            {
              connectionId: id,
              status: end.getTime() <= Date.now() ? 'expired' : status,
              expires: end.toISOString(),
              peer,
              url,
              endpoint,
              reach: {
                ...summaryOfReach(record, fixedEndpoint),
                credentialHeader: credential?.header,
              },
            },
          ];
        },
      ),
    );
    return { ...page, items: items.flat() };
  }
}
