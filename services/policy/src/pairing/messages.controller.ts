import { randomUUID } from 'node:crypto';
import { type Acknowledgement, termsOf, verifyTerms } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  CompleteConnection,
  type Connection,
  DismissInboxItem,
  GetInboxItem,
  type InboxItem,
  InspectParty,
  ListInbox,
  type Page,
  type PartyReport,
  type PolicyEvent,
  ReceivePairingMessage,
  type RequestOf,
  RequestPairing,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { currentUrlOf, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { viewOf } from '../connections/view.ts';
import { PartnerKeys } from '../partners/partner-keys.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { PartnerRevocations } from '../partners/revocations.ts';
import type { Settings } from '../settings.ts';
import { Acceptances } from './acceptances.ts';
import { Countersignatures } from './countersignatures.ts';
import { Inbox } from './inbox.ts';
import { assertVerified, invalidInvitation, Invitations } from './invitations.ts';
import { Leaks } from './leaks.ts';
import { Withdrawals } from './withdrawals.ts';

/** What passes between gateways, and the inbox where some of it waits. */
@Controller()
export class PairingMessagesController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<PolicyEvent>,
    private readonly acceptances: Acceptances,
    private readonly countersignatures: Countersignatures,
    private readonly invitations: Invitations,
    private readonly revocations: PartnerRevocations,
    private readonly leaks: Leaks,
    private readonly withdrawals: Withdrawals,
    private readonly parties: PartyFinder,
    private readonly keys: PartnerKeys,
    private readonly inbox: Inbox,
  ) {}

  @Handles(ReceivePairingMessage)
  async receive({
    agent,
    message,
  }: RequestOf<typeof ReceivePairingMessage>): Promise<Acknowledgement> {
    if (message.type === 'request') {
      const { from: sender, scopes, note, hasNewOwnerKey } = message;
      // Anyone may say so. It only prompts a look at a partner's own document.
      if (hasNewOwnerKey && (await this.keys.check(sender))) return { acknowledged: true };
      const id = await this.inbox.add({
        kind: 'request',
        agent,
        sender,
        scopes,
        note,
        invitation: null,
        connection_id: null,
        replaces: null,
      });
      return {
        acknowledged: true,
        statusUrl: `${currentUrlOf(this.settings)}/pair/requests/${id}`,
      };
    }
    if (message.type === 'invitation') await this.keepInvitation(agent, message);
    else if (message.type === 'acceptance') await this.acceptances.complete(message.acceptance);
    else if (message.notice.format === 'handfast-leak-v1')
      return { acknowledged: true, invitation: await this.leaks.hear(agent, message.notice) };
    else if (!(await this.withdrawals.hear(agent, message.notice)))
      await this.revocations.hear(agent, message.notice);
    return { acknowledged: true };
  }

  @Handles(CompleteConnection)
  async complete({
    acceptance,
    connectionId,
    actor,
  }: RequestOf<typeof CompleteConnection>): Promise<Connection> {
    return viewOf(await this.acceptances.complete(acceptance, actor, connectionId));
  }

  @Handles(RequestPairing)
  async request({
    peer,
    actor,
    ...request
  }: RequestOf<typeof RequestPairing>): Promise<Acknowledgement> {
    await this.parties.getHosted(request.from);
    const answer = await (await this.parties.hostOf(peer)).post({ type: 'request', ...request });
    await this.record({ type: 'PairingRequested', data: { agent: request.from, peer } }, actor);
    return answer;
  }

  @Handles(InspectParty)
  async inspect({ did }: RequestOf<typeof InspectParty>): Promise<PartyReport> {
    return (await this.parties.inspect(did)).report;
  }

  @Handles(ListInbox)
  list(query: RequestOf<typeof ListInbox>): Promise<Page<InboxItem>> {
    return this.inbox.list(query);
  }

  @Handles(GetInboxItem)
  get({ id }: RequestOf<typeof GetInboxItem>): Promise<InboxItem> {
    return this.inbox.get(id);
  }

  @Handles(DismissInboxItem)
  async dismiss({ id, actor }: RequestOf<typeof DismissInboxItem>): Promise<InboxItem> {
    const { agent, kind, status } = await this.inbox.get(id);
    if (status === 'answered')
      throw new HandfastError('connection_state', `${id} has been answered.`);
    if (status === 'waiting') {
      await this.record({ type: 'InboxItemDismissed', data: { agent, kind } }, actor);
      await this.inbox.settle({ id }, { status: 'dismissed' });
    }
    return this.inbox.get(id);
  }

  /** A stranger gets its signature checked, and no more: the rest waits until an owner looks. */
  private async keepInvitation(
    agent: string,
    { invitation: text, sparesBearer }: { invitation: string; sparesBearer?: boolean },
  ): Promise<void> {
    const invitation = await this.invitations.open(text);
    const { proposal } = invitation;
    if (proposal.audience !== agent) throw invalidInvitation('It is for another agent.');
    // Before the inbox, which strangers may have filled.
    if (await this.countersignatures.giveUnattended(invitation, sparesBearer)) return;
    await this.inbox.assertRoom({ agent, kind: 'invitation' });
    const resolveDid = this.parties.resolverFor(proposal);
    assertVerified(
      await verifyTerms(termsOf(proposal), ['subject'], (owner) => proposal.sigs[owner], {
        resolveDid,
      }),
    );
    await this.inbox.addInvitation(proposal);
  }

  private async record(event: PolicyEvent, actor: string): Promise<void> {
    await this.log.append(`pairing:${randomUUID()}`, 0, [event], { actor });
  }
}
