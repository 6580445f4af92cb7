import {
  type Amendment,
  checkScopes,
  type ConnectionToken,
  formerOwnersIn,
  readAcceptance,
  verifyAmendment,
  verifyConnectionToken,
} from '@handfast/arp';
import { vetPolicies } from '@handfast/cedar';

import { HandfastError, hasCode, invalidRequest } from '@handfast/errors';
import { assertFitToPair } from '@handfast/outbound/partners';
import { awaitLapseOfAllows } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { AdminHolds } from '../connections/admin-holds.ts';
import { type Connection, offeredIn, wrongState } from '../connections/connection.ts';
import { type Accept, Connections, PARTNER, type Step } from '../connections/connections.ts';
import { NO_TOKEN, termsDigestOf } from '../connections/digests.ts';
import { isPartnersGrant, trustedKeyOf } from '../connections/signatories.ts';
import { stepsOf } from '../connections/succession.ts';
import { Courier } from '../partners/courier.ts';
import { PartnerKeys } from '../partners/partner-keys.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Scopes } from '../scopes/scopes.ts';
import { assertVerified, invalidInvitation } from './invitations.ts';

/** Puts countersigned terms into force. */
@Injectable()
export class Acceptances {
  constructor(
    private readonly connections: Connections,
    private readonly holds: AdminHolds,
    private readonly parties: PartyFinder,
    private readonly keys: PartnerKeys,
    private readonly scopes: Scopes,
    private readonly courier: Courier,
  ) {}

  /** `back` is the other direction of an amended connection. */
  async activate(
    actor: string,
    accept: Accept,
    { back, keepsSuspension }: { back?: Accept; keepsSuspension?: boolean },
  ): Promise<Connection> {
    const others = back ? [back] : [];
    for (const step of [accept, ...others])
      await this.holds.assertMayConnect(step.offered.terms, actor);
    const { replaces } = accept.offered.terms;
    if (replaces === undefined) return this.connections.execute(actor, accept, ...others);
    const old = await this.connections.get(replaces);
    const connection = await this.connections.execute(
      actor,
      ...stepsOf({ old, accept, keepsSuspension, now: new Date() }),
      ...(await this.twinStepsOf(old, accept, back)),
    );
    if (isPartnersGrant(old)) return connection;
    this.courier.wake();
    await awaitLapseOfAllows();
    return connection;
  }

  /** Takes a remote partner's countersignature, posted or pasted. The same one again is harmless. */
  async complete(text: string, actor?: string, meant?: string): Promise<Connection> {
    const { token: given, amendment } = readAcceptance(text);
    const connectionId = given.connection_id;
    if (meant !== undefined && meant !== connectionId)
      throw invalidRequest(`This bearer is for ${connectionId}, and not for ${meant}.`);
    const stored = await this.connections.find(connectionId);
    // Between hosted agents with one owner, an invitation alone would pass for its acceptance.
    if (
      stored?.kind !== 'remote' ||
      stored.partner !== given.audience ||
      stored.termsDigest !== termsDigestOf(given)
    )
      throw invalidInvitation(
        'These terms were not offered from this gateway to an agent elsewhere.',
      );
    if (stored.status === 'revoked') throw wrongState(stored);
    assertVerified(
      await verifyConnectionToken(given, { resolveDid: this.parties.resolverFor(given) }),
    );
    if (stored.status !== 'proposed') return stored;

    const { terms, partner } = stored;
    const audience = await this.parties.inspect(partner ?? '');
    const role = amendment ? 'callee' : 'caller';
    assertFitToPair(audience.report, role);
    const countersigner = audience.report.owner?.did ?? '';
    const sigs = Object.entries(given.sigs).filter(
      ([did]) => did === terms.issuer || did === countersigner,
    );
    const token = { ...terms, sigs: Object.fromEntries(sigs) };
    // The owner may have changed between the two looks at the partner's document.
    if (!token.sigs[countersigner]) throw invalidInvitation(`${countersigner} has not signed.`);

    await this.assertKnownSigner(stored, countersigner);

    const back = amendment && (await this.grantBackOf(amendment, token, countersigner));
    await this.parties.register(audience, role, actor ?? PARTNER);
    const accept: Accept = {
      type: 'accept',
      connectionId,
      offered: offeredIn(stored),
      by: 'partner',
      ...(await this.connections.seal(connectionId, token, countersigner)),
      twin: back?.connectionId,
      formerOwners: formerOwnersIn(audience.document),
    };
    return this.activate(actor ?? PARTNER, accept, { back }).catch((error: unknown) => {
      // The same acceptance came twice at once, as when a retry overtakes the first attempt.
      if (hasCode(error, 'connection_exists')) return this.connections.get(connectionId);
      throw error;
    });
  }

  /** A renewal passes a line to a key that nothing vouches for only if a person offered it knowingly. */
  private async assertKnownSigner(
    { terms, proposal, lifetimeSeconds }: Connection,
    signer: string,
  ): Promise<void> {
    const { replaces, audience } = terms;
    if (replaces === undefined || signer === trustedKeyOf(await this.connections.get(replaces)))
      return;
    await this.keys.check(audience);
    const old = await this.connections.get(replaces);
    const { seen, time = '' } = old.rekeyed ?? {};
    const isByHand = lifetimeSeconds === undefined && proposal.time > time;
    if (signer === trustedKeyOf(old) || (signer === seen && isByHand)) return;
    const advice = `The owner of ${terms.subject} must compare its fingerprint, and renew ${replaces} again.`;
    throw new HandfastError(
      'not_permitted',
      `Nothing vouches for the new key ${signer}. ${advice}`,
    );
  }

  /** The other direction goes on only if the renewal grants it again. */
  private async twinStepsOf({ twin }: Connection, accept: Accept, back?: Accept): Promise<Step[]> {
    if (!twin) return back ? [back] : [];
    if (!back)
      return [
        { type: 'supersede', connectionId: twin, successor: accept.connectionId, ends: true },
      ];
    return stepsOf({ old: await this.connections.get(twin), accept: back, now: new Date() });
  }

  /**
   * The reference ARP grants back by amending the proposal, and expects the one bearer in both
   * directions. We keep that as a connection of its own, so that each direction has only its
   * callee's rules.
   */
  private async grantBackOf(
    amendment: Amendment,
    token: ConnectionToken,
    signer: string,
  ): Promise<Accept> {
    const { subject: ours, audience: theirs, purpose, expires, scope_catalog_version } = token;
    if (await (await this.parties.hostOf(theirs)).isHandfast())
      throw invalidInvitation(
        'Between Handfast gateways a grant back is a second invitation, not an amendment.',
      );
    if (amendment.connection_id !== token.connection_id)
      throw invalidInvitation('Its amendment is for another connection.');
    assertVerified(await verifyAmendment(amendment, signer, this.parties.resolveDid));
    assertVerified(checkScopes({ ...amendment, audience: ours }, await this.scopes.catalog()));
    await vetPolicies(amendment.cedar_policies);

    const connectionId = `${token.connection_id}-back`;
    const { cedar_policies, obligations, scope_selections: scopes } = amendment;
    const parties = { issuer: signer, subject: theirs, audience: ours };
    const terms = {
      connection_id: connectionId,
      ...parties,
      purpose,
      cedar_policies,
      obligations,
      scope_catalog_version,
      expires,
    };
    return {
      type: 'accept',
      connectionId,
      offered: { terms, termsDigest: termsDigestOf(terms), scopes, kind: 'local', partner: theirs },
      by: 'partner',
      ...(await this.connections.seal(connectionId, token, signer)),
      tokenDigest: NO_TOKEN,
      twin: token.connection_id,
    };
  }
}
