import type { Terms } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { ADMIN_ACTOR, type ConnectionChange, GetRoles, type Role } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Act, Connection } from './connection.ts';
import { Connections, type Step } from './connections.ts';
import type { ConnectionTables } from './tables.ts';

const outranksOwners = (roles: Role[]): boolean =>
  roles.includes('admin') || roles.includes('responder');

/** Keeps owners from undoing an admin's or a responder's suspension, by resuming it or by going round it. */
@Injectable()
export class AdminHolds {
  constructor(
    private readonly connections: Connections,
    private readonly db: Kysely<ConnectionTables>,
    private readonly bus: Bus,
  ) {}

  /** Whether an admin suspended it, and no admin has resumed or revoked it since. */
  async isHeld({ suspension, revocation }: Connection): Promise<boolean> {
    if (!suspension?.actor) return false;
    // Its actor is whoever made the connection, if that was during the freeze.
    if (suspension.frozen) return revocation === undefined;
    // No role is found if the session ended as it suspended, and that must not favour an owner.
    const roles = await this.rolesOf(suspension.actor, suspension.time);
    if (roles.length > 0 && !outranksOwners(roles)) return false;
    return !(await this.isByAdmin(revocation));
  }

  async stepOf(type: ConnectionChange, connectionId: string, actor: string): Promise<Step> {
    if (type === 'revoke') return { type, connectionId };
    if (type === 'prune') return { type: 'lapse', connectionId, reason: 'pruned' };
    const [connection, roles] = await Promise.all([
      this.connections.get(connectionId),
      this.rolesOf(actor, undefined),
    ]);
    const isAdmin = roles.includes('admin');
    if (type === 'suspend')
      return {
        type,
        connectionId,
        overrules: outranksOwners(roles) && !(await this.isHeld(connection)),
      };
    const lifts = isAdmin || (await this.isHeld(connection)) ? undefined : connection.suspension;
    return { type, connectionId, isAdmin, lifts };
  }

  /** Throws if these terms would let the two agents do again what an admin has stopped. */
  async assertMayConnect(terms: Terms, actor: string): Promise<void> {
    if (actor === ADMIN_ACTOR) return;
    for (const id of await this.stoppedBetween(terms)) {
      const stopped = await this.connections.get(id);
      if (!(await this.isHeld(stopped)) || (await this.isApartFrom(stopped, terms))) continue;
      if (await this.isAdmin(actor)) return;
      const message = `An admin or a responder suspended ${id}, so only an admin can connect these two agents again.`;
      throw new HandfastError('not_permitted', message);
    }
  }

  /** Whether anyone but an owner has suspended or revoked it. */
  async isStoppedByAdmin({ suspension, revocation }: Connection): Promise<boolean> {
    for (const act of [suspension, revocation]) {
      if (!act?.actor) continue;
      const roles = await this.rolesOf(act.actor, act.time);
      if (!roles.includes('owner') || outranksOwners(roles)) return true;
    }
    return false;
  }

  /** An owner may lift only what an owner stopped. */
  async assertMayReinstate(stopped: Connection, actor: string): Promise<void> {
    if ((await this.isAdmin(actor)) || !(await this.isStoppedByAdmin(stopped))) return;
    const message = `An admin or a responder stopped ${stopped.terms.connection_id}, and only an admin can reinstate it.`;
    throw new HandfastError('not_permitted', message);
  }

  /** Renewing one that works gains nothing, and an admin may have offered these terms since. */
  private async isApartFrom({ suspension }: Connection, terms: Terms): Promise<boolean> {
    const { connection_id: id, replaces } = terms;
    const renewed = replaces === undefined ? null : await this.connections.find(replaces);
    if (renewed?.status === 'active' && Date.parse(renewed.terms.expires) > Date.now()) return true;
    const { proposal } = (await this.connections.find(id)) ?? {};
    return (
      !!proposal && !!suspension && proposal.time > suspension.time && this.isByAdmin(proposal)
    );
  }

  /** Those suspended here, and those revoked since the two were last connected. */
  private async stoppedBetween({ subject, audience }: Terms): Promise<string[]> {
    const { rows } = await sql<{ id: string }>`
      with theirs as (
        select id, holds, created_at, revoked_at from connections
        where audience = ${audience} and subject = ${subject} and countersigner is not null
      )
      select id from theirs
      where 'owner' = any(holds)
        or revoked_at::timestamptz >= (select max(created_at::timestamptz) from theirs)`.execute(
      this.db,
    );
    return rows.map(({ id }) => id);
  }

  private async isByAdmin(act: Act | undefined): Promise<boolean> {
    return !!act?.actor && this.isAdmin(act.actor, act.time);
  }

  private async isAdmin(actor: string, at?: string): Promise<boolean> {
    return (await this.rolesOf(actor, at)).includes('admin');
  }

  private async rolesOf(actor: string, at: string | undefined): Promise<Role[]> {
    return actor === ADMIN_ACTOR ? ['admin'] : (await this.bus.call(GetRoles, { actor, at })).roles;
  }
}
