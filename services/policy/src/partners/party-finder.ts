import {
  type DidDocument,
  ownerIn,
  ownerStandingIn,
  type ResolveDid as Resolver,
  type Terms,
} from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  FindHostedAgent,
  GetDocument,
  type HostedAgent,
  type PartyReport,
  RegisterRemoteParty,
  ResolveDid,
} from '@handfast/contracts';
import { HandfastError, hasCode, invalidRequest } from '@handfast/errors';
import { fetchPublished, PartnerHost, type Published, reportOn } from '@handfast/outbound/partners';
import { RemoteClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';

export interface Party extends Published {
  report: PartyReport;
}

/** Finds out about the two ends of a connection, wherever they are hosted. */
@Injectable()
export class PartyFinder {
  constructor(
    private readonly bus: Bus,
    private readonly client: RemoteClient,
  ) {}

  /** Throws, with the reason, for a DID that does not resolve. */
  readonly resolveDid: Resolver = async (did) => (await this.resolve(did)).document;

  /** For a signature that may be by a key newer than our copy of its document. */
  readonly resolveAfresh: Resolver = async (did) => (await this.resolve(did, true)).document;

  /**
   * For checking who signed these terms. An owner may have a newer key than our copy of its agent's
   * document names. And an invitation stands after a planned rotation, though not after a theft.
   */
  resolverFor({
    issuer,
    subject,
    sigs,
  }: Pick<Terms, 'issuer' | 'subject'> & { sigs: object }): Resolver {
    return async (did) => {
      let { document } = await this.resolve(did);
      const owner = ownerIn(document);
      if (!owner || (did === subject ? owner === issuer : owner in sigs)) return document;
      ({ document } = await this.resolve(did, true));
      const isEarlierKey = did === subject && ownerStandingIn(document, issuer) === 'vouched';
      return isEarlierKey ? { ...document, principal: { did: issuer } } : document;
    };
  }

  async findHosted(did: string): Promise<HostedAgent | null> {
    return (await this.bus.call(FindHostedAgent, { did })).agent;
  }

  async getHosted(did: string): Promise<HostedAgent> {
    const agent = await this.findHosted(did);
    if (agent) return agent;
    throw new HandfastError('agent_not_found', `${did} is not hosted here.`);
  }

  async hostOf(did: string): Promise<PartnerHost> {
    const { baseUrl } = await this.resolve(did);
    if (baseUrl) return new PartnerHost(this.client, baseUrl);
    throw invalidRequest(`${did} has no gateway to send to.`);
  }

  async inspect(did: string): Promise<Party> {
    const party = await this.read(did, false);
    // What a new key has signed looks forged under the copy of the document from before.
    const { card, representation } = party.report;
    return [card, representation].includes('invalid') ? this.read(did, true) : party;
  }

  /** The gate admits only parties that the registry knows, and a callee only with its card. */
  async register(
    { document, baseUrl, card }: Party,
    role: 'caller' | 'callee',
    actor: string,
  ): Promise<void> {
    const url = `${baseUrl}.well-known/agent-card.json`;
    await this.bus.call(RegisterRemoteParty, {
      party: document.id,
      card: role === 'callee' && card ? { url, base64: card.toString('base64') } : undefined,
      actor,
    });
  }

  private async read(did: string, fresh: boolean): Promise<Party> {
    const { document, baseUrl } = await this.resolve(did, fresh);
    const hosted = await this.findHosted(did);
    let published: Published = { document };
    if (hosted) published = { document, baseUrl, ...(await this.ownDocumentsOf(hosted)) };
    else if (baseUrl)
      published = await fetchPublished(document, new PartnerHost(this.client, baseUrl));
    return { ...published, report: await reportOn(published, this.resolveDid) };
  }

  private async ownDocumentsOf({ name }: HostedAgent): Promise<Omit<Published, 'document'>> {
    const [card, representation] = await Promise.all(
      (['agent-card.json', 'representation.jwt'] as const).map((document) =>
        this.bus
          .call(GetDocument, { name, document, withoutLegacyFields: true })
          .catch((error: unknown) => {
            if (!hasCode(error, 'not_found')) throw error;
            return undefined;
          }),
      ),
    );
    return {
      card: card && Buffer.from(card.body),
      isPrivate: card?.isPrivate,
      representation: representation?.body,
    };
  }

  private async resolve(
    did: string,
    fresh = false,
  ): Promise<{ document: DidDocument; baseUrl?: string }> {
    const { document, baseUrl, failure } = await this.bus.call(ResolveDid, { did, fresh });
    if (document) return { document, baseUrl };
    const code = failure?.retryable ? 'upstream_unreachable' : 'did_unresolved';
    throw new HandfastError(code, failure?.message ?? `${did} cannot be resolved.`);
  }
}
