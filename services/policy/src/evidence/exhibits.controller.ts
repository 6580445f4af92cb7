import { signedTextOf } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { ReadExhibit, ReadInputs, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Standings } from '../standings/standings.ts';
import { Guardrails } from '../guardrails/guardrails.ts';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;

/** What an export holds beside the ledger's records. */
@Controller()
export class ExhibitsController {
  constructor(
    private readonly db: Kysely<unknown>,
    private readonly standings: Standings,
    private readonly guardrails: Guardrails,
  ) {}

  /** The content of other events holds secrets, so it is never given out. Nor is a remnant, with no salt. */
  @Handles(ReadInputs)
  async inputs({ positions }: RequestOf<typeof ReadInputs>): Promise<ReplyOf<typeof ReadInputs>> {
    const { rows } = await sql<{ salt: string; body: string | null }>`
      select salt, body from (
        select ordinal, salt, body, sum(octet_length(body)) over (
          order by ordinal rows between unbounded preceding and 1 preceding
        ) as bytes_before
        from unnest(${positions}::bigint[]) with ordinality as wanted (position, ordinal)
        left join lateral (
          select salt, body from contents join events using (position)
          where position = wanted.position and type = 'CallDecided' and salt <> '' offset 0
        ) as found on true
      ) as sized
      where coalesce(bytes_before, 0) < ${MAX_REPLY_BYTES} order by ordinal`.execute(this.db);
    return rows.map(({ salt, body }) => (body === null ? null : { salt, body }));
  }

  @Handles(ReadExhibit)
  async exhibit({ exhibit, digest }: RequestOf<typeof ReadExhibit>): Promise<{ text: string }> {
    if (exhibit === 'guardrail') return { text: await this.guardrails.sourceOf(digest) };
    return { text: signedTextOf((await this.standings.rulesOf(digest)).terms) };
  }
}
