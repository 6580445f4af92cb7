import { invitationOf, mintId, type Proposal, termsOf, withSignature } from '@handfast/arp';
import { Bus, Handles } from '@handfast/bus';
import { CedarEngine } from '@handfast/cedar';
import {
  ConnectPeer,
  type Delivery,
  DraftConnection,
  type Grant,
  ProposeConnection,
  type ReplyOf,
  type RequestOf,
  SignTerms,
} from '@handfast/contracts';
import { draftOf, examineSource, warningsOrThrow } from '@handfast/decision';
import { invalidRequest } from '@handfast/errors';
import { currentUrlOf, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { AdminHolds } from '../connections/admin-holds.ts';
import { Connections } from '../connections/connections.ts';
import { NO_TOKEN, offeredOf, rulesDigestOf } from '../connections/digests.ts';
import { plainTermsOf } from '../connections/plain-terms.ts';
import { stepsOf } from '../connections/succession.ts';
import { hasPartnerHost, viewOf } from '../connections/view.ts';
import { Courier, deliveryOf } from '../partners/courier.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Scopes } from '../scopes/scopes.ts';
import type { Settings } from '../settings.ts';
import { Inbox } from './inbox.ts';
import { assertRenewable, renewedGrant } from './renewal.ts';

type Offer = RequestOf<typeof DraftConnection>;

/** The terms that owners here write. */
@Controller()
export class ProposalsController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly connections: Connections,
    private readonly holds: AdminHolds,
    private readonly parties: PartyFinder,
    private readonly scopes: Scopes,
    private readonly inbox: Inbox,
    private readonly courier: Courier,
    private readonly engine: CedarEngine,
    private readonly bus: Bus,
  ) {}

  /** Stores nothing. The same offer, id and expiry give the same terms when they are proposed. */
  @Handles(DraftConnection)
  async preview(offer: Offer): Promise<ReplyOf<typeof DraftConnection>> {
    const warnings = await this.examine(offer);
    const draft = await this.draft(offer, offer.subject);
    const offered = offeredOf(draft, 'hosted', null);
    const plain = plainTermsOf(offered, await this.scopes.catalog());
    const hasRuntime = await this.hasRuntime(offer);
    return { terms: offered.terms, digest: rulesDigestOf(draft), ...plain, hasRuntime, warnings };
  }

  @Handles(ProposeConnection)
  async propose(
    offer: RequestOf<typeof ProposeConnection>,
  ): Promise<ReplyOf<typeof ProposeConnection>> {
    const { subject, audience, request, reviewed, signed, overlapSeconds, actor } = offer;
    if (overlapSeconds && offer.replaces === undefined)
      throw invalidRequest('Only a renewal can have an overlap.');
    if (request !== undefined) await this.assertAnswers(request, offer);
    const warnings = await this.examine(offer);
    const draft = await this.draft(offer, subject, signed?.connectionId);
    if (reviewed !== undefined && reviewed !== rulesDigestOf(draft))
      throw invalidRequest(
        'These are not the terms that were reviewed: a scope may have changed since. Nothing was signed. Review them again.',
      );
    await this.holds.assertMayConnect(termsOf(draft), actor);
    const { principal, signature } = await this.bus.call(SignTerms, {
      terms: termsOf(draft),
      as: 'subject',
      signature: signed?.signature,
    });
    const hosted = await this.parties.findHosted(audience);
    const offered = hosted
      ? offeredOf(draft, 'hosted', null)
      : offeredOf(draft, 'remote', audience);
    const connectionId = draft.connection_id;
    const connection = await this.connections.execute(actor, {
      type: 'propose',
      connectionId,
      offered: { ...offered, overlapSeconds },
    });

    const proposal = withSignature(draft, principal, signature);
    const invitation = invitationOf(proposal, currentUrlOf(this.settings));
    // Where one owner signs for both agents, the invitation holds every signature that the bearer
    // will. An agent elsewhere can have this owner only if the owner holds the key.
    const peerOwner = hosted?.owner.did ?? (signed && (await this.ownerOf(audience)));
    const isSecret = peerOwner === principal;
    if (request !== undefined) {
      // Anyone may have asked in the peer's name, so a secret is not left for them to read.
      const answer = isSecret ? {} : { invitation };
      await this.inbox.settle({ id: request }, { status: 'answered', ...answer });
    }
    let delivery: Delivery = null;
    if (offer.send && hasPartnerHost(offered))
      delivery = await this.courier.invite(connection, invitation);
    else if (offer.send && hosted && !isSecret)
      delivery = await deliveryOf(this.inbox.addInvitation(proposal));
    const hasRuntime = await this.hasRuntime(offer);
    return { ...viewOf(connection), invitation, isSecret, delivery, hasRuntime, warnings };
  }

  @Handles(ConnectPeer)
  async connectPeer({
    agent,
    peer,
    follows,
    afresh,
    ifEarlier,
    actor,
    ...given
  }: RequestOf<typeof ConnectPeer>): Promise<ReplyOf<typeof ConnectPeer>> {
    const warnings = await this.examine(given);
    const grant =
      follows && !afresh
        ? renewedGrant(await this.connections.get(follows), given, await this.scopes.catalog())
        : given;
    const draft = await this.draft({ ...grant, subject: peer, audience: agent }, agent);
    const successor = draft.connection_id;
    await this.holds.assertMayConnect({ ...termsOf(draft), replaces: follows }, actor);
    const accept = {
      type: 'accept',
      connectionId: successor,
      offered: offeredOf(draft, 'local', peer),
      by: 'owner',
      countersigner: draft.issuer,
      tokenDigest: NO_TOKEN,
      ifEarlier,
    } as const;
    const old = follows && (await this.connections.get(follows));
    const [first, ...others] = old ? stepsOf({ old, accept, now: new Date() }) : [accept];
    return { ...viewOf(await this.connections.execute(actor, first, ...others)), warnings };
  }

  /** Judges the owner's text as written, so that an error names its own line. Gives the warnings. */
  private async examine({ policy }: Grant): Promise<string[] | undefined> {
    if (policy === undefined) return undefined;
    return warningsOrThrow(await examineSource(this.engine, policy, 'policy'));
  }

  /** The owner of the hosted agent `author` issues the terms. */
  private async draft(
    offer: Offer,
    author: string,
    connectionId = mintId('conn'),
  ): Promise<Proposal> {
    const { replaces } = offer;
    const agent = await this.parties.getHosted(author);
    const catalog = await this.scopes.catalog();
    let grant = offer;
    if (replaces !== undefined) {
      const old = await this.connections.get(replaces);
      assertRenewable(old, offer);
      if (!offer.afresh) grant = { ...offer, ...renewedGrant(old, offer, catalog) };
    }
    const draft = draftOf(grant, {
      issuer: agent.owner.did,
      connectionId,
      proposalId: mintId('prop'),
      now: new Date(),
      catalog,
    });
    await this.scopes.assertWorkable(
      draft,
      catalog,
      author === offer.subject ? agent.runtime : null,
    );
    return replaces === undefined ? draft : { ...draft, replaces };
  }

  private async hasRuntime({ subject }: Offer): Promise<boolean> {
    return (await this.parties.getHosted(subject)).runtime !== null;
  }

  private async ownerOf(did: string): Promise<string | undefined> {
    const party = await this.parties.inspect(did).catch(() => undefined);
    return party?.report.owner?.did;
  }

  private async assertAnswers(id: string, { subject, audience }: Offer): Promise<void> {
    const { kind, status, agent, from } = await this.inbox.get(id);
    if (kind === 'request' && status === 'waiting' && agent === subject && from === audience)
      return;
    throw invalidRequest(`${id} is not a waiting request from ${audience} to call ${subject}.`);
  }
}
