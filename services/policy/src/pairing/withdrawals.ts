import { type Proposal, readInvitation, type SignedNotice, verifyStatement } from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { Connections } from '../connections/connections.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Inbox } from './inbox.ts';

/** Takes out of the inbox the invitations that partners have withdrawn. */
@Injectable()
export class Withdrawals {
  constructor(
    private readonly connections: Connections,
    private readonly parties: PartyFinder,
    private readonly inbox: Inbox,
  ) {}

  /** Says whether the notice was about an invitation that had no answer yet. */
  async hear(agent: string, notice: SignedNotice): Promise<boolean> {
    const { connection_id, from: sender, to, state } = notice;
    if (state !== 'revoked' || to !== agent || (await this.connections.find(connection_id)))
      return false;
    const invitation = await this.inbox.findInvitation({ connection_id, agent, sender });
    if (!invitation) return false;
    const signers = [readInvitation(invitation).issuer, sender];
    const verdict = await verifyStatement(notice, signers, this.parties.resolveDid);
    if (!verdict.ok)
      throw new HandfastError('not_permitted', `The notice is refused. ${verdict.reason}`);
    await this.inbox.settle({ connection_id }, { status: 'dismissed' });
    return true;
  }

  /** A notice is sent once, and 0.1.0 sends none. So the proposer's list is read when an owner looks. */
  async assertStands({ connection_id, subject, audience }: Proposal): Promise<void> {
    // Whether the list can be read or not, the proposer's gateway refuses what it has withdrawn.
    const list = await this.parties
      .hostOf(subject)
      .then((host) => host.revocations())
      .catch(() => undefined);
    if (!list?.revocations.some(({ type, id }) => type === 'connection' && id === connection_id))
      return;
    if (await this.inbox.findInvitation({ connection_id, agent: audience, sender: subject }))
      await this.inbox.settle({ connection_id }, { status: 'dismissed' });
    throw new HandfastError(
      'connection_state',
      `The invitation ${connection_id} has been withdrawn.`,
    );
  }
}
