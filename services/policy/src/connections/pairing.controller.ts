import {
  BUILT_IN_CATALOG,
  checkBeforeCountersigning,
  encodeBearer,
  invitationOf,
  mintId,
  type Proposal,
  readInvitation,
  termsOf,
  tokenOf,
  type Verdict,
  verifyConnectionToken,
  withSignature,
} from '@handfast/arp';
import { Bus, Handles } from '@handfast/bus';
import { vetPolicies } from '@handfast/cedar';
import {
  AcceptInvitation,
  type Connection as ConnectionView,
  FindHostedAgent,
  type PolicyEvent,
  ProposeConnection,
  type ReplyOf,
  type RequestOf,
  ResolveDid,
  ReviewInvitation,
  sealSecretOf,
  SignTerms,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import { assertOpen, type Connection, connectionDecider, streamOf, viewOf } from './connection.ts';
import { termsDigestOf, tokenDigestOf } from './digests.ts';
import { draftOf } from './draft.ts';

function assertVerified(verdict: Verdict): void {
  if (!verdict.ok)
    throw new HandfastError('invitation_invalid', `The invitation is refused. ${verdict.reason}`);
}

@Controller()
export class PairingController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<PolicyEvent>,
    private readonly bus: Bus,
  ) {}

  @Handles(ProposeConnection)
  async propose(
    grant: RequestOf<typeof ProposeConnection>,
  ): Promise<ReplyOf<typeof ProposeConnection>> {
    const { agent } = await this.bus.call(FindHostedAgent, { did: grant.subject });
    if (!agent) throw new HandfastError('agent_not_found', `${grant.subject} is not hosted here.`);
    // Scopes compile from our own templates. The owner's text is vetted as written, so that an
    // error names its own line.
    if (grant.policy !== undefined) await vetPolicies([grant.policy]);

    const connectionId = mintId('conn');
    const draft = draftOf(grant, {
      issuer: agent.owner.did,
      connectionId,
      proposalId: mintId('prop'),
      now: new Date(),
    });
    const terms = termsOf(draft);
    const { principal, signature } = await this.bus.call(SignTerms, { terms, as: 'subject' });
    const command = {
      type: 'propose',
      connectionId,
      terms,
      termsDigest: termsDigestOf(terms),
    } as const;
    const connection = await this.log.execute(streamOf(connectionId), connectionDecider, command, {
      actor: grant.actor,
    });
    const invitation = invitationOf(
      withSignature(draft, principal, signature),
      this.settings.HANDFAST_PUBLIC_URL,
    );
    return { ...viewOf(connection, new Date()), invitation };
  }

  @Handles(ReviewInvitation)
  async review({ invitation }: RequestOf<typeof ReviewInvitation>): Promise<ConnectionView> {
    return viewOf(await this.check(readInvitation(invitation)), new Date());
  }

  @Handles(AcceptInvitation)
  async accept({
    invitation,
    actor,
  }: RequestOf<typeof AcceptInvitation>): Promise<ReplyOf<typeof AcceptInvitation>> {
    const proposal = readInvitation(invitation);
    const { terms, termsDigest } = await this.check(proposal);
    const { connection_id: connectionId, issuer } = terms;

    const { principal: countersigner, signature } = await this.bus.call(SignTerms, {
      terms,
      as: 'audience',
    });
    const token = tokenOf(withSignature(proposal, countersigner, signature));
    assertVerified(await verifyConnectionToken(token, { resolveDid: this.resolveDid }));
    const bearer = encodeBearer(token);
    const { sealed: sealedBearer } = await this.bus.call(sealSecretOf('bearer'), {
      id: connectionId,
      secret: bearer,
    });

    const tokenDigest = tokenDigestOf(token.sigs, issuer, countersigner);
    const command = {
      type: 'accept',
      connectionId,
      termsDigest,
      countersigner,
      tokenDigest,
      sealedBearer,
    } as const;
    const connection = await this.log.execute(streamOf(connectionId), connectionDecider, command, {
      actor,
    });
    return { ...viewOf(connection, new Date()), bearer };
  }

  private readonly resolveDid = async (did: string): Promise<unknown> =>
    (await this.bus.call(ResolveDid, { did })).document;

  /** Gives the stored connection that a sound invitation offers. */
  private async check(proposal: Proposal): Promise<Connection> {
    assertVerified(
      await checkBeforeCountersigning(proposal, BUILT_IN_CATALOG, { resolveDid: this.resolveDid }),
    );
    const connection = await this.log.load(streamOf(proposal.connection_id), connectionDecider);
    assertOpen(connection, termsDigestOf(termsOf(proposal)));
    if (proposal.audience_amendment || Object.keys(proposal.sigs).length > 1) {
      throw new HandfastError(
        'invitation_invalid',
        'The invitation has been added to since it was made.',
      );
    }
    return connection;
  }
}
