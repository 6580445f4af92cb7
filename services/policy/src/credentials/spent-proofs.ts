import { batched } from '@handfast/batch';
import type { ProofFacts } from '@handfast/decision';
import { sha256 } from '@handfast/evidence';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { ProofBy } from './credential-kind.ts';

interface Use {
  digest: string;
  request: string;
  seconds: number;
}

/** A proof is in date for a window on either side of its time. The third allows for our own clocks. */
const WINDOWS_KEPT = 3;

/** The signatures that are good once, and have been used. */
@Injectable()
export class SpentProofs {
  /** Gives the request that used each proof first. One request may be checked more than once. */
  private readonly firstUse = batched(async (uses: Use[]) => {
    const { rows } = await sql<Pick<Use, 'digest' | 'request'>>`
      insert into spent_proofs
      select distinct on (digest) digest, request, now() + make_interval(secs => seconds)
      from json_to_recordset(${JSON.stringify(uses)}) as (digest text, request uuid, seconds int)
      order by digest
      on conflict (digest) do update set request = spent_proofs.request
      returning digest, request`.execute(this.db);
    const first = new Map(rows.map(({ digest, request }) => [digest, request]));
    return uses.map(({ digest }) => first.get(digest));
  });

  constructor(
    private readonly db: Kysely<Tables>,
    background: Background,
  ) {
    background.repeat('forget proofs', { everyMs: 30_000 }, async () => {
      await sql`delete from spent_proofs where expires_at < now()`.execute(db);
    });
  }

  async spend(
    { method, key, nonce, request }: ProofBy<'dpop' | 'envelope'>,
    windowMs: number,
  ): Promise<ProofFacts> {
    const digest = sha256(`${method} ${key} ${nonce}`);
    const first = await this.firstUse({
      digest,
      request,
      seconds: (WINDOWS_KEPT * windowMs) / 1000,
    });
    return { method, key, check: first === request ? 'valid' : 'replayed' };
  }
}
