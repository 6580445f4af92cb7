import type { Access } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';

export interface Candidate extends Access {
  /** The agent that is not hosted here. */
  partner: string | null;
  isUsable: boolean;
  /** Revoked or expired. */
  isOver: boolean;
}

const MAX_CANDIDATES = 100;

/** Finds accepted connections by their parties, for calls that come with no token. */
@Injectable()
export class PeerConnections {
  constructor(private readonly db: Kysely<Tables>) {}

  /** `peers` are callees or connection ids. The best to call on comes first. */
  async from(caller: string, peers: string[]): Promise<Candidate[]> {
    const { rows } = await sql<Candidate>`
      select id as "connectionId", audience as caller, subject as callee, partner,
        status = 'active' and expires_at > now() as "isUsable",
        status = 'revoked' or expires_at <= now() as "isOver"
      from connections
      where audience = ${caller} and token_digest is not null
        and (subject = any(${peers}) or id = any(${peers}))
      -- A partner that has not had our countersignature yet would refuse its token.
      order by "isUsable" desc, "isOver", (sequence > 0 and acknowledged = 0), position desc
      limit ${MAX_CANDIDATES}`.execute(this.db);
    return rows;
  }
}
