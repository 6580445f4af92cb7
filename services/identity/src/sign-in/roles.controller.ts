import { Handles } from '@handfast/bus';
import {
  GetRoles,
  type IdentityEvent,
  type ReplyOf,
  type RequestOf,
  type Role,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller } from '@nestjs/common';

/** A record names only its actor. The log says what that actor was at the time. */
@Controller()
export class RolesController {
  constructor(private readonly log: EventLog<IdentityEvent>) {}

  @Handles(GetRoles)
  async roles({ actor, at }: RequestOf<typeof GetRoles>): Promise<ReplyOf<typeof GetRoles>> {
    const time = at === undefined ? undefined : Date.parse(at);
    const [key] = await this.log.read(`api-key:${actor}`);
    const sessions = new Map<string, Role[]>();
    for (const { type, data, stream, time: when } of await this.log.begunBy(actor, 'session:')) {
      // Without a time, all that the log holds has happened, whatever this machine's clock says.
      const sinceMs = (time ?? Infinity) - Date.parse(when);
      if (type === 'SessionEnded' && sinceMs > 0) sessions.delete(stream);
      if (
        type === 'SessionStarted' &&
        sinceMs >= 0 &&
        (time ?? Date.now()) < Date.parse(data.expiresAt)
      )
        sessions.set(stream, data.roles);
    }
    const ofKey = key?.type === 'ApiKeyCreated' ? [key.data.role] : [];
    return { roles: [...new Set(ofKey.concat(...sessions.values()))] };
  }
}
