import {
  type Catalog,
  checkBeforeCountersigning,
  type Proposal,
  readInvitation,
  type Verdict,
} from '@handfast/arp';
import { vetPolicies } from '@handfast/cedar';
import { HandfastError } from '@handfast/errors';
import { assertFitToPair } from '@handfast/outbound/partners';
import { Injectable } from '@nestjs/common';
import { assertOpen, type Connection, type Offered, offeredIn } from '../connections/connection.ts';
import { Connections } from '../connections/connections.ts';
import { offeredOf } from '../connections/digests.ts';
import { isPartnersGrant, trustedKeyOf, unconfirmedKeyOf } from '../connections/signatories.ts';
import { PartnerKeys } from '../partners/partner-keys.ts';
import { PartyFinder, type Party } from '../partners/party-finder.ts';
import { Scopes } from '../scopes/scopes.ts';
import { assertRenewable } from './renewal.ts';

export interface Invitation {
  proposal: Proposal;
  offered: Offered;
}

export function invalidInvitation(why: string): HandfastError {
  return new HandfastError('invitation_invalid', `The invitation is refused. ${why}`);
}

export function assertVerified(verdict: Verdict): void {
  if (!verdict.ok) throw invalidInvitation(verdict.reason);
}

/** Checks the invitations that are addressed to agents hosted here. */
@Injectable()
export class Invitations {
  constructor(
    private readonly connections: Connections,
    private readonly parties: PartyFinder,
    private readonly keys: PartnerKeys,
    private readonly scopes: Scopes,
  ) {}

  /** All that can be checked without asking another host. */
  async open(text: string): Promise<Invitation> {
    const proposal = readInvitation(text);
    const { subject, audience } = proposal;
    if (!(await this.parties.findHosted(audience)))
      throw invalidInvitation(`It is for ${audience}, which is not hosted here.`);
    if (proposal.audience_amendment || Object.keys(proposal.sigs).length > 1)
      throw invalidInvitation(
        'It has been added to since it was made. If it came back countersigned: handfast pair complete',
      );
    const offered = (await this.parties.findHosted(subject))
      ? offeredOf(proposal, 'hosted', null)
      : offeredOf(proposal, 'remote', subject);
    const stored = await this.connections.find(proposal.connection_id);
    if (stored) assertOpen(stored, offered.termsDigest);
    else if (offered.kind === 'hosted') throw invalidInvitation('It was not made on this gateway.');
    return {
      proposal,
      offered: stored ? { ...offeredIn(stored), scopes: offered.scopes } : offered,
    };
  }

  /** The partner's grant that it would renew, once any change of the issuer's key has been judged. */
  async replacedBy({
    proposal: { replaces, subject, issuer },
  }: Invitation): Promise<Connection | null> {
    const old = replaces === undefined ? null : await this.connections.find(replaces);
    if (!old || !isPartnersGrant(old) || old.partner !== subject) return null;
    if (issuer === trustedKeyOf(old) && !unconfirmedKeyOf(old)) return old;
    await this.keys.check(subject);
    return this.connections.get(old.terms.connection_id);
  }

  /** The scopes that it names: as we define them, or else as the proposer's host does. */
  async catalogOf({ proposal, offered }: Invitation): Promise<Catalog> {
    const own = await this.scopes.catalog();
    if (offered.kind !== 'remote') return own;
    return (await this.parties.hostOf(proposal.subject)).catalogFor(proposal.scope_selections, own);
  }

  /** Throws unless it is safe to countersign. Gives the agent that it would let us call. */
  async vet({ proposal, offered }: Invitation): Promise<Party> {
    const resolveDid = this.parties.resolverFor(proposal);
    assertVerified(
      await checkBeforeCountersigning(proposal, await this.catalogOf({ proposal, offered }), {
        resolveDid,
      }),
    );
    if (proposal.required_vcs.length > 0)
      throw invalidInvitation(
        'It asks for verifiable credentials, which this gateway cannot present.',
      );
    if (proposal.replaces !== undefined)
      assertRenewable(await this.connections.get(proposal.replaces), proposal);
    const subject = await this.parties.inspect(proposal.subject);
    if (offered.kind === 'remote') {
      assertFitToPair(subject.report, 'callee');
      await vetPolicies(proposal.cedar_policies);
    }
    return subject;
  }
}
