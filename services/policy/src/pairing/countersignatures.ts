import { encodeBearer, formerOwnersIn, tokenOf, withSignature } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  type AcceptInvitation,
  type ReplyOf,
  type RequestOf,
  SignTerms,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { LOGGER, type Logger } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { type Accept, Connections, RENEWAL } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { viewOf } from '../connections/view.ts';
import { Courier } from '../partners/courier.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Acceptances } from './acceptances.ts';
import { Inbox } from './inbox.ts';
import { type Invitation, Invitations } from './invitations.ts';
import { isWelcome } from './renewal.ts';

type Consent = Omit<RequestOf<typeof AcceptInvitation>, 'invitation'> & {
  keepsSuspension?: boolean;
};

/** Accepts invitations in the name of the invited agent's owner. */
@Injectable()
export class Countersignatures {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly invitations: Invitations,
    private readonly acceptances: Acceptances,
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly parties: PartyFinder,
    private readonly courier: Courier,
    private readonly inbox: Inbox,
    private readonly bus: Bus,
  ) {}

  async give(
    invitation: Invitation,
    { signature, ifEarlier, actor, keepsSuspension }: Consent,
  ): Promise<ReplyOf<typeof AcceptInvitation>> {
    const { proposal, offered } = invitation;
    const subject = await this.invitations.vet(invitation);
    const signed = await this.bus.call(SignTerms, {
      terms: offered.terms,
      as: 'audience',
      signature,
    });
    const token = tokenOf(withSignature(proposal, signed.principal, signed.signature));
    const connectionId = token.connection_id;

    const isRemote = offered.kind === 'remote';
    if (isRemote) await this.parties.register(subject, 'callee', actor);
    const countersigned = await this.connections.seal(connectionId, token, signed.principal);
    const accept: Accept = {
      type: 'accept',
      connectionId,
      offered,
      by: 'owner',
      ifEarlier,
      unattended: actor === RENEWAL || undefined,
      formerOwners: isRemote ? formerOwnersIn(subject.document) : undefined,
      ...countersigned,
    };
    await this.acceptances.activate(actor, accept, { keepsSuspension });
    await this.inbox.settle({ connection_id: connectionId }, { status: 'answered' });

    // It is on record before it is sent, so the proposer never holds a connection that we do not.
    const delivery = isRemote ? await this.courier.deliver(connectionId) : null;
    const connection = await this.connections.get(connectionId);
    if (connection.status === 'revoked')
      throw new HandfastError(
        'connection_state',
        `The invitation ${connectionId} has been withdrawn.`,
      );
    return {
      ...viewOf(connection),
      bearer: encodeBearer(token),
      baseUrl: subject.baseUrl ?? null,
      delivery,
    };
  }

  /** Accepts a partner's renewal if the owner has said so, or only a key has changed. Otherwise it is left for the owner. */
  async giveUnattended(invitation: Invitation, sparesBearer = false): Promise<boolean> {
    const { terms } = invitation.offered;
    const old = await this.invitations.replacedBy(invitation);
    if (!old) return false;
    const [{ owner }, now] = [await this.parties.getHosted(terms.audience), new Date()];
    if (!isWelcome(old, terms, { sparesBearer, ownKey: owner.did, now })) return false;
    if (await this.lines.isRenewedTooOften(old)) return false;
    try {
      await this.give(invitation, { actor: RENEWAL });
    } catch (err) {
      // The same offer came twice at once.
      if (hasCode(err, 'connection_exists')) return true;
      if (!(err instanceof HandfastError) || hasCode(err, 'unavailable', 'upstream_unreachable'))
        throw err;
      this.logger.warn(
        { connectionId: terms.connection_id, err },
        'A renewal is left in the inbox.',
      );
      return false;
    }
    return true;
  }
}
