import { Bus, Handles } from '@handfast/bus';
import {
  type Connection as ConnectionView,
  GetAgentKeys,
  type ReplyOf,
  type RequestOf,
  RotateConnection,
  SetRenewal,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { awaitLapseOfAllows } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { type Connection, wrongState } from '../connections/connection.ts';
import { Connections } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { isPartnersGrant } from '../connections/signatories.ts';
import { hasPartnerHost, viewOf } from '../connections/view.ts';
import { Renewals } from './renewals.ts';

type Rotation = RequestOf<typeof RotateConnection>;

function assertRotatable(connection: Connection): void {
  const { connection_id: id, subject, expires } = connection.terms;
  if (connection.status === 'revoked' || connection.status === 'proposed')
    throw wrongState(connection);
  if (connection.kind === 'local')
    throw new HandfastError('connection_state', `The connection ${id} has no bearer of its own.`);
  if (Date.parse(expires) <= Date.now())
    throw new HandfastError('connection_state', `${id} has expired, and its bearer with it.`);
  if (isPartnersGrant(connection)) {
    const advice = `Suspend ${id}, which stops it at the partner too, and ask them to rotate it.`;
    throw new HandfastError(
      'not_permitted',
      `Only the owner of ${subject} can replace its bearer. ${advice}`,
    );
  }
}

@Controller()
export class RenewalController {
  constructor(
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly renewals: Renewals,
    private readonly bus: Bus,
  ) {}

  @Handles(SetRenewal)
  async set({
    connectionId,
    actor,
    ...renewal
  }: RequestOf<typeof SetRenewal>): Promise<ConnectionView> {
    if (renewal.renew === 'auto') {
      const connection = await this.lines.newestOf(connectionId);
      if (connection.kind === 'remote' && !hasPartnerHost(connection))
        throw new HandfastError(
          'invalid_request',
          `${connection.partner} has no gateway to renew with.`,
        );
      await this.assertKeysHeld(connection, 'Renew it with `handfast pair renew`.');
    }
    await this.lines.change(actor, connectionId, { type: 'set-renewal', renewal });
    return viewOf(await this.lines.newestOf(connectionId));
  }

  /** The old bearer has stopped when this returns, unless it was given an overlap. */
  @Handles(RotateConnection)
  async rotate(rotation: Rotation): Promise<ReplyOf<typeof RotateConnection>> {
    const next = await this.replaceBearer(rotation).catch((error: unknown) => {
      // A renewal may have been committed first.
      if (!hasCode(error, 'connection_state')) throw error;
      return this.replaceBearer(rotation);
    });
    const connectionId = next.terms.connection_id;
    const [delivery] = await Promise.all([
      hasPartnerHost(next) ? this.renewals.send(next) : null,
      awaitLapseOfAllows(),
    ]);
    const isShown = next.kind === 'hosted' && !rotation.withholdsBearer;
    if (isShown) await this.connections.execute(rotation.actor, { type: 'disclose', connectionId });
    const bearer = (isShown && (await this.connections.bearerOf(connectionId))) || null;
    const invitation =
      next.kind === 'remote' && !delivery?.delivered
        ? await this.renewals.invitationOf(next)
        : null;
    return { ...viewOf(await this.connections.get(connectionId)), bearer, invitation, delivery };
  }

  private async replaceBearer({
    connectionId,
    overlapSeconds,
    actor,
  }: Rotation): Promise<Connection> {
    const old = await this.lines.newestOf(connectionId);
    assertRotatable(old);
    await this.assertKeysHeld(
      old,
      'Revoke it and pair again, or replace its bearer with `handfast pair renew`.',
    );
    const again = { actor, expires: old.terms.expires, overlapSeconds };
    return this.renewals.signAgain(old, { ...again, retires: true, keepsSuspension: true });
  }

  private async assertKeysHeld(
    { kind, terms, partner }: Connection,
    advice: string,
  ): Promise<void> {
    if (kind === 'local') return;
    for (const did of [terms.subject, terms.audience].filter((party) => party !== partner)) {
      const { name, owner } = await this.bus.call(GetAgentKeys, { did });
      if (owner.heldBy === 'gateway') continue;
      const message = `The owner of ${name} holds its own key, so the gateway cannot sign for it.`;
      throw new HandfastError('signature_required', `${message} ${advice}`);
    }
  }
}
