import type { SignedLeakNotice } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { type Delivery, SignNotice } from '@handfast/contracts';
import { HandfastError, hasCode, messageOf } from '@handfast/errors';
import { awaitLapseOfAllows } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { type Connection, connectionNotFound, replaced } from '../connections/connection.ts';
import { Connections, PARTNER } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { isPartnersGrant } from '../connections/signatories.ts';
import { Courier } from '../partners/courier.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { PartnerRevocations } from '../partners/revocations.ts';
import { Renewals } from '../renewal/renewals.ts';
import { Countersignatures } from './countersignatures.ts';
import { Invitations } from './invitations.ts';
import { isUnchanged } from './renewal.ts';

/** The renewal that has the new bearer, and whether a partner has heard of it. */
export interface Rotated {
  connectionId: string;
  delivery: Delivery;
}

/** A caller's gateway reports a leaked bearer. The callee's stops it, and answers with a renewal. */
@Injectable()
export class Leaks {
  constructor(
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly renewals: Renewals,
    private readonly revocations: PartnerRevocations,
    private readonly invitations: Invitations,
    private readonly countersignatures: Countersignatures,
    private readonly parties: PartyFinder,
    private readonly courier: Courier,
    private readonly bus: Bus,
  ) {}

  /** On the caller's gateway. */
  async report(old: Connection, actor: string): Promise<Rotated> {
    const oldId = old.terms.connection_id;
    const text = await this.tell(old).catch((cause: unknown) => {
      const advice = `Suspend ${oldId}, which stops it at the partner too, and ask them to rotate it.`;
      const message = `The bearer may still work. ${messageOf(cause)} ${advice}`;
      throw new HandfastError('upstream_invalid', message, { cause });
    });
    await this.connections.execute(actor, { type: 'retire', connectionId: oldId });
    try {
      return await this.accept(oldId, text, actor);
    } catch (error) {
      // The partner has sent the offer too, and `renew: auto` has taken it.
      if (!hasCode(error, 'connection_exists')) throw error;
      const connectionId = (await this.lines.newestOf(oldId)).terms.connection_id;
      if (connectionId === oldId) throw error;
      return { connectionId, delivery: await this.courier.deliver(connectionId) };
    }
  }

  /** On the callee's gateway. The bearer has stopped when this returns, whatever it could offer. */
  async hear(agent: string, notice: SignedLeakNotice): Promise<string | undefined> {
    const { connection_id: connectionId } = notice;
    const meant = await this.revocations.connectionMeantBy(agent, notice);
    if (isPartnersGrant(meant)) throw connectionNotFound(connectionId);
    // Otherwise a replay would stop each later bearer too.
    if (meant.terms.connection_id !== connectionId)
      throw replaced(connectionId, meant.terms.connection_id);
    const isStopped = meant.retired !== null && Date.parse(meant.retired) <= Date.now();
    const old = isStopped
      ? meant
      : await this.connections.execute(PARTNER, { type: 'retire', connectionId });
    const [invitation] = await Promise.all([this.offerFor(old), awaitLapseOfAllows()]);
    return invitation;
  }

  private async tell({ terms }: Connection): Promise<string | undefined> {
    const { connection_id, audience: from, subject: to } = terms;
    const { notice } = await this.bus.call(SignNotice, {
      notice: { format: 'handfast-leak-v1', connection_id, from, to },
    });
    if (!notice) throw new HandfastError('signature_required', 'The owner holds both keys.');
    return (await (await this.parties.hostOf(to)).post({ type: 'notice', notice })).invitation;
  }

  private async accept(oldId: string, text: string | undefined, actor: string): Promise<Rotated> {
    const invitation = text === undefined ? undefined : await this.invitations.open(text);
    const old = invitation && (await this.invitations.replacedBy(invitation));
    if (
      invitation &&
      old?.terms.connection_id === oldId &&
      isUnchanged(old, invitation.offered.terms, new Date())
    )
      return this.countersignatures.give(invitation, { actor, keepsSuspension: true });
    const advice = `Look in the inbox, or ask them to renew ${oldId}.`;
    const message = `The bearer has stopped, but the partner has not offered the same terms again. ${advice}`;
    throw new HandfastError('connection_state', message);
  }

  /** An offer that has been made already stands, whatever became of it. */
  private async offerFor(old: Connection): Promise<string | undefined> {
    const { pending, terms } = old;
    if (await this.lines.isRenewedTooOften(old)) return undefined;
    try {
      const again = { actor: PARTNER, expires: terms.expires, overlapSeconds: 0 };
      const earlier = pending ? await this.connections.get(pending) : undefined;
      const offer = earlier ?? (await this.renewals.signAgain(old, again));
      return offer.status === 'proposed' ? await this.renewals.invitationOf(offer) : undefined;
    } catch (error) {
      if (hasCode(error, 'signature_required')) return undefined;
      throw error;
    }
  }
}
