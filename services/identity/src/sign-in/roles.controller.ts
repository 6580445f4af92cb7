import { Handles } from '@handfast/bus';
import { GetRoles, type ReplyOf, type RequestOf, type Role } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';

/** A record names only its actor. The log says what that actor was at the time. */
@Controller()
export class RolesController {
  constructor(private readonly db: Kysely<Tables>) {}

  @Handles(GetRoles)
  async roles({ actor, at }: RequestOf<typeof GetRoles>): Promise<ReplyOf<typeof GetRoles>> {
    const time = sql`coalesce(${at ?? null}::timestamptz, now())`;
    const { rows } = await sql<{ role: Role }>`
      select data ->> 'role' as role from events
      where stream = ${`api-key:${actor}`} and type = 'ApiKeyCreated'
      union
      select json_array_elements_text(data -> 'roles') from events as start
      where stream like 'session:%' and type = 'SessionStarted' and actor = ${actor}
        and time <= ${time} and (data ->> 'expiresAt')::timestamptz > ${time}
        and not exists (
          select from events where stream = start.stream and type = 'SessionEnded' and time < ${time}
        )`.execute(this.db);
    return { roles: rows.map(({ role }) => role) };
  }
}
