import { jsonIn } from '@handfast/a2a';
import { Handles } from '@handfast/bus';
import {
  DiscloseInvitation,
  FollowRequest,
  type ReplyOf,
  type RequestOf,
  RequestProgress,
} from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { PartnerHost } from '@handfast/outbound/partners';
import { currentUrlOf, RemoteClient, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Connections } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Renewals } from '../renewal/renewals.ts';
import type { Settings } from '../settings.ts';
import { Inbox } from './inbox.ts';

const STATUS_URL = /^(https?:\/\/[^\s?#@]+)\/pair\/requests\/(req_[\da-f]{32})$/;

/** Finds an invitation for an owner who does not have its link. */
@Controller()
export class LinksController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly renewals: Renewals,
    private readonly parties: PartyFinder,
    private readonly inbox: Inbox,
    private readonly client: RemoteClient,
  ) {}

  /** No invitation is stored, so the same terms are signed again. */
  @Handles(DiscloseInvitation)
  async disclose({
    connectionId,
    actor,
  }: RequestOf<typeof DiscloseInvitation>): Promise<ReplyOf<typeof DiscloseInvitation>> {
    const offer = await this.connections.get(connectionId);
    const view = await this.lines.viewOf(offer);
    const { status, subject, audience, issuer } = view;
    if (status !== 'proposed')
      throw new HandfastError(
        'connection_state',
        `${connectionId} is ${status}, so it has no invitation.`,
      );
    if ((await this.parties.getHosted(subject)).owner.did !== issuer) {
      const message = `The owner's key has changed since ${connectionId} was proposed. Propose it again.`;
      throw new HandfastError('connection_state', message);
    }
    const invitation = await this.renewals.invitationOf(offer);
    const isSecret = (await this.parties.findHosted(audience))?.owner.did === issuer;
    if (isSecret)
      await this.connections.execute(actor, { type: 'disclose', connectionId, ofOffer: true });
    return { ...view, invitation, isSecret };
  }

  @Handles(FollowRequest)
  async follow({ statusUrl }: RequestOf<typeof FollowRequest>): Promise<RequestProgress> {
    const [, base, id] = STATUS_URL.exec(statusUrl) ?? [];
    if (!id) throw invalidRequest('This is not the link to a request to pair.');
    const progress =
      base === currentUrlOf(this.settings)
        ? RequestProgress.parse(await this.inbox.get(id))
        : RequestProgress.safeParse(
            jsonIn(await new PartnerHost(this.client, statusUrl).fetch(statusUrl)),
          ).data;
    if (progress) return progress;
    throw new HandfastError('not_found', 'There is no such request. It may have expired.');
  }
}
