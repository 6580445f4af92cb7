import { type InputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { GetInboxItem, type InboxItem, ListInbox, type Page } from '@handfast/contracts';
import { Controller, Req } from '@nestjs/common';
import { Holdings } from '../access/holdings.ts';
import { type AdmittedRequest, Input, Serves } from '../admin/routing.ts';
import { References } from '../identities/references.ts';

@Controller()
export class InboxController {
  constructor(
    private readonly find: References,
    private readonly bus: Bus,
  ) {}

  @Serves(ROUTES.listInbox)
  async inbox(
    @Input() { agent, ...query }: InputOf<typeof ROUTES.listInbox>,
    @Req() request: AdmittedRequest,
  ): Promise<Page<InboxItem>> {
    const did = agent && (await this.find.didOf(agent));
    const page = await this.bus.call(ListInbox, { ...query, agent: did });
    return { ...page, items: page.items.map(await this.viewFor(request)) };
  }

  @Serves(ROUTES.showInboxItem)
  async show(
    @Input() input: InputOf<typeof ROUTES.showInboxItem>,
    @Req() request: AdmittedRequest,
  ): Promise<InboxItem> {
    const view = await this.viewFor(request);
    return view(await this.bus.call(GetInboxItem, input));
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
}
