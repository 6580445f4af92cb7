import { invitationOf, mintId, withSignature } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { type Delivery, SignTerms } from '@handfast/contracts';
import { currentUrlOf, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Connection, Offered } from '../connections/connection.ts';
import { type Accept, Connections, type Step } from '../connections/connections.ts';
import { NO_TOKEN } from '../connections/digests.ts';
import { HostedPairs } from '../connections/hosted-pairs.ts';
import { overlapEndOf, stepsOf } from '../connections/succession.ts';
import { Courier } from '../partners/courier.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import type { Settings } from '../settings.ts';
import { proposalOf, sameTermsAs } from './same-terms.ts';

export interface Again {
  actor: string;
  expires: string;
  overlapSeconds: number;
  /** The old bearer is in the wrong hands, so what it has open ends with it. */
  retires?: boolean;
  /** Without it, a suspended connection is refused. */
  keepsSuspension?: boolean;
}

/** Signs a connection's terms again as they are, with no person at hand. */
@Injectable()
export class Renewals {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly connections: Connections,
    private readonly pairs: HostedPairs,
    private readonly parties: PartyFinder,
    private readonly courier: Courier,
    private readonly bus: Bus,
  ) {}

  /** Gives the new connection. It is in force or, if a partner must sign too, proposed. */
  async signAgain(old: Connection, again: Again): Promise<Connection> {
    const { actor, expires, overlapSeconds, keepsSuspension } = again;
    const { connection_id: oldId, subject, audience } = old.terms;
    const { owner } = await this.parties.getHosted(old.kind === 'local' ? audience : subject);
    const id = mintId('conn');
    const offered = sameTermsAs(old, {
      connection_id: id,
      issuer: owner.did,
      expires,
      overlapSeconds,
    });
    const now = new Date();
    const overlapUntil = overlapEndOf(old, overlapSeconds, now);
    const retiring: Step[] = again.retires
      ? [{ type: 'retire', connectionId: oldId, overlapUntil }]
      : [];
    const [first, ...others] =
      old.kind === 'remote'
        ? await this.offerOf(old, offered)
        : stepsOf({ old, accept: await this.acceptanceOf(offered), keepsSuspension, now });
    await this.connections.execute(actor, first, ...retiring, ...others);
    return this.connections.get(id);
  }

  /** One try at putting an offer before the partner, whose gateway may accept it at once. */
  async send(offer: Connection): Promise<NonNullable<Delivery>> {
    return this.courier.invite(offer, await this.invitationOf(offer));
  }

  async invitationOf(offer: Connection): Promise<string> {
    const { principal, signature } = await this.bus.call(SignTerms, {
      terms: offer.terms,
      as: 'subject',
    });
    const proposal = withSignature(proposalOf(offer), principal, signature);
    return invitationOf(proposal, currentUrlOf(this.settings));
  }

  private async acceptanceOf(offered: Offered): Promise<Accept> {
    if (offered.kind === 'hosted') return this.pairs.acceptanceOf(offered);
    const { connection_id: connectionId, issuer: countersigner } = offered.terms;
    return {
      type: 'accept',
      connectionId,
      offered,
      by: 'owner',
      countersigner,
      tokenDigest: NO_TOKEN,
    };
  }

  /** It takes the place of any earlier offer. */
  private async offerOf(
    { terms, pending }: Connection,
    offered: Offered,
  ): Promise<[Step, ...Step[]]> {
    // Nothing is put on offer that could never be sent.
    await this.bus.call(SignTerms, { terms: offered.terms, as: 'subject' });
    const successor = offered.terms.connection_id;
    const withdrawal: Step[] = pending ? [{ type: 'revoke', connectionId: pending }] : [];
    return [
      { type: 'propose', connectionId: successor, offered },
      { type: 'offer-renewal', connectionId: terms.connection_id, successor, after: pending },
      ...withdrawal,
    ];
  }
}
