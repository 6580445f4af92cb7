import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  AcceptInvitation,
  CompleteConnection,
  DeclineInvitation,
  DismissInboxItem,
  DraftConnection,
  GetInboxItem,
  type InboxItem,
  InspectParty,
  ListInbox,
  ProposeConnection,
  RequestPairing,
  ReviewInvitation,
} from '@handfast/contracts';
import { Controller, Req } from '@nestjs/common';
import { Holdings } from '../access/holdings.ts';
import { type AdmittedRequest, Input, Serves } from '../admin/routing.ts';
import { didOf } from './references.ts';

type In<Name extends keyof typeof ROUTES> = InputOf<(typeof ROUTES)[Name]>;
type Out<Name extends keyof typeof ROUTES> = Promise<OutputOf<(typeof ROUTES)[Name]>>;

@Controller()
export class PairingController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.proposeConnection)
  async propose(@Input() input: In<'proposeConnection'>): Out<'proposeConnection'> {
    return this.bus.call(ProposeConnection, { ...input, ...(await this.partiesOf(input)) });
  }

  @Serves(ROUTES.draftConnection)
  async draft(@Input() input: In<'draftConnection'>): Out<'draftConnection'> {
    return this.bus.call(DraftConnection, { ...input, ...(await this.partiesOf(input)) });
  }

  @Serves(ROUTES.reviewInvitation)
  review(@Input() input: In<'reviewInvitation'>): Out<'reviewInvitation'> {
    return this.bus.call(ReviewInvitation, input);
  }

  @Serves(ROUTES.acceptInvitation)
  accept(@Input() input: In<'acceptInvitation'>): Out<'acceptInvitation'> {
    return this.bus.call(AcceptInvitation, input);
  }

  @Serves(ROUTES.declineInvitation)
  decline(@Input() input: In<'declineInvitation'>): Out<'declineInvitation'> {
    return this.bus.call(DeclineInvitation, input);
  }

  @Serves(ROUTES.completeConnection)
  complete(@Input() input: In<'completeConnection'>): Out<'completeConnection'> {
    return this.bus.call(CompleteConnection, input);
  }

  @Serves(ROUTES.inspectParty)
  inspect(@Input() input: In<'inspectParty'>): Out<'inspectParty'> {
    return this.bus.call(InspectParty, input);
  }

  @Serves(ROUTES.requestPairing)
  async request(@Input() { agent, ...request }: In<'requestPairing'>): Out<'requestPairing'> {
    return this.bus.call(RequestPairing, { ...request, from: await didOf(this.bus, agent) });
  }

  @Serves(ROUTES.listInbox)
  async inbox(
    @Input() { agent, ...query }: In<'listInbox'>,
    @Req() request: AdmittedRequest,
  ): Out<'listInbox'> {
    const did = agent && (await didOf(this.bus, agent));
    const page = await this.bus.call(ListInbox, { ...query, agent: did });
    return { ...page, items: page.items.map(await this.viewFor(request)) };
  }

  @Serves(ROUTES.showInboxItem)
  async show(
    @Input() input: In<'showInboxItem'>,
    @Req() request: AdmittedRequest,
  ): Out<'showInboxItem'> {
    const view = await this.viewFor(request);
    return view(await this.bus.call(GetInboxItem, input));
  }

  @Serves(ROUTES.dismissInboxItem)
  dismiss(@Input() input: In<'dismissInboxItem'>): Out<'dismissInboxItem'> {
    return this.bus.call(DismissInboxItem, input);
  }

  /** An invitation may be as good as the bearer, so an auditor gets only their own agents'. */
  private async viewFor({
    principal,
    visitor,
  }: AdmittedRequest): Promise<(item: InboxItem) => InboxItem> {
    if (principal.role !== 'auditor') return (item) => item;
    const { dids } = await Holdings.of(this.bus, visitor.owners);
    return (item) => (dids.includes(item.agent) ? item : { ...item, invitation: null });
  }

  private async partiesOf({
    agent,
    peer,
  }: {
    agent: string;
    peer: string;
  }): Promise<{ subject: string; audience: string }> {
    return { subject: await didOf(this.bus, agent), audience: await didOf(this.bus, peer) };
  }
}
