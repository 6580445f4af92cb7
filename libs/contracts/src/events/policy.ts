import { ScopeSelection, Terms } from '@handfast/arp';
import { Decision, type DecisionInputs, GuardrailRef, Reason } from '@handfast/decision';
import { z } from 'zod';
import { AgreementRef } from '../agreements.ts';
import type { Client } from '../clients.ts';
import { ConnectionKind, Renewal, Side } from '../connections.ts';
import type { Corrections, PeerReach } from '../peers.ts';
import type { SealedReach } from '../reach.ts';
import { AGREEMENT_EVENTS } from './agreements.ts';
import { ALERT_EVENTS, CHANNEL_EVENTS } from './alerts.ts';
import type { EventDefinitions, EventOf } from './event.ts';
import { EVIDENCE_EVENTS } from './evidence.ts';
import { ISSUER_EVENTS } from './issuers.ts';
import { RULE_EVENTS } from './rules.ts';
import { WITNESSING_EVENTS } from './witnessing.ts';

export interface DecisionContent {
  /** It comes first in the JSON, where a search looks for it. */
  client?: Client;
  inputs: DecisionInputs;
  errors: string[];
  messageErased?: true;
}

/** What `peer add` was told, and where the card's endpoint was at that time. */
export interface PeerRecord extends PeerReach {
  url: string;
  origin: string;
  endpoint: string;
  /** The operator's own choice, whatever the card says. */
  fixedEndpoint?: string;
  corrections?: Corrections;
  /** Where it was before, for the tasks that were begun there. */
  former?: (SealedReach & { url: string })[];
}

export const peerIdOf = ({ agent, peer }: { agent: string; peer: string }): string =>
  `peer:${peer}:${agent}`;

/** 0.1.0 kept the id inside the credential, and only the origin of the endpoint. */
function withIdAndEndpoint(
  record: Omit<PeerRecord, 'id' | 'endpoint'>,
  pair: { agent: string; peer: string },
): PeerRecord {
  return { id: peerIdOf(pair), endpoint: record.origin, ...record };
}

/** No call was made: the allow of running work, a wait or a stream was not renewed. */
const underWay = z.literal(true).optional();
const sealedBearer = z.string();
const connection = z.object({ connectionId: z.string() });
const change = connection.extend({ by: Side });
/** `sequence` is that of the partner's notice. */
const hold = change.extend({ sequence: z.int().optional() });

/** `was` and `now` are the DIDs of the partner's owner. `agent` is the party that is hosted here. */
const partnerKey = connection.extend({
  agent: z.string(),
  partner: z.string(),
  was: z.string(),
  now: z.string(),
});

export const POLICY_EVENTS = {
  ...RULE_EVENTS,
  ...ALERT_EVENTS,
  ...CHANNEL_EVENTS,
  ...AGREEMENT_EVENTS,
  ...EVIDENCE_EVENTS,
  ...WITNESSING_EVENTS,
  ...ISSUER_EVENTS,
  ConnectionProposed: {
    data: connection.extend({
      terms: Terms,
      termsDigest: z.string(),
      scopes: z.array(ScopeSelection),
      kind: ConnectionKind,
      partner: z.string().nullable(),
      agreement: AgreementRef.optional(),
      /** Its `delete_after` reaches decisions' inputs. Owners who signed under 0.1.0 were not told so. */
      erasesMessages: z.literal(true).optional(),
      /** Of a renewal: how long the old bearer will go on working. */
      overlapSeconds: z.int().optional(),
      /** Of terms that were signed again as they were: how long they were first given for. */
      lifetimeSeconds: z.int().optional(),
    }),
  },
  ConnectionAccepted: {
    data: change.extend({
      countersigner: z.string(),
      tokenDigest: z.string(),
      /** Under an agreement, the caller's owner consents by the agent's own call: this one, or an earlier. */
      consent: z.enum(['call', 'earlier_call']).optional(),
      /** The connection for the other direction, if the two share a bearer. */
      twin: z.string().optional(),
      /** The line that it continues, and what was said of that line's renewals. */
      line: z.string().optional(),
      renewal: Renewal.optional(),
      /** The keys that the partner's document said its owner had before. A freeze of one covers it. */
      formerOwners: z.array(z.string()).optional(),
      /** The gateway accepted it by itself, and gave nobody the bearer. */
      unattended: z.literal(true).optional(),
    }),
    content: sealedBearer.optional(),
  },
  ConnectionSuspended: {
    data: hold.extend({
      /** The suspension of the connection that this one replaces, which goes on. */
      carried: z
        .object({
          actor: z.string().nullable(),
          time: z.string(),
          frozen: z.literal(true).optional(),
        })
        .optional(),
      /** Only because one of its parties is frozen. */
      frozen: z.literal(true).optional(),
    }),
  },
  ConnectionResumed: { data: hold },
  ConnectionRevoked: {
    data: change.extend({
      reason: z.string(),
      /** The connection in which its line goes on. */
      successor: z.string().optional(),
      overlapUntil: z.string().optional(),
    }),
  },
  RenewalSet: { data: connection.extend(Renewal.shape) },
  /** A renewal has been offered to the partner, or accepted from it. This one is still in force. */
  RenewalBegun: { data: connection.extend({ successor: z.string() }) },
  /** Its bearer, and all earlier ones of the line, stop with whatever they have open. */
  BearerRetired: { data: connection.extend({ overlapUntil: z.string().optional() }) },
  /** The partner's gateway has acknowledged this many of our changes. */
  PartnerInformed: { data: connection.extend({ sequence: z.int() }) },
  PartnerFrozen: { data: z.object({ did: z.string() }) },
  PartnerUnfrozen: { data: z.object({ did: z.string() }) },
  /** The old key has vouched for the new one. */
  PartnerKeyFollowed: { data: partnerKey },
  /** An alarm: nothing vouches for the new key. The partner's host may say that the old one is `compromised`. */
  PartnerKeyChanged: { data: partnerKey.extend({ compromised: z.boolean() }) },
  PairingRequested: { data: z.object({ agent: z.string(), peer: z.string() }) },
  InboxItemDismissed: { data: z.object({ agent: z.string(), kind: z.string() }) },
  BearerDisclosed: { data: connection },
  PeerAdded: {
    data: z.object({ agent: z.string(), peer: z.string() }),
    content: z.custom<PeerRecord>().optional(),
    upcastContent: withIdAndEndpoint,
  },
  CallDecided: {
    data: Decision.omit({ errors: true }).extend({
      callee: z.string(),
      /** These four are null without a genuine token for this callee. A key names its `caller`. */
      connectionId: z.string().nullable(),
      caller: z.string().nullable(),
      termsDigest: z.string().nullable(),
      taskId: z.string().nullable(),
      /** The first connection of the line, if that is another. */
      line: z.string().optional(),
      /** The digest of the callee's card, which the registry keeps as a snapshot. */
      snapshot: z.string(),
      guardrails: z.array(GuardrailRef).optional(),
      /** The agreement from which the connection was signed. */
      agreement: z.string().optional(),
      /** Of a call that reached no connection: the hosted agent in whose name it was made. */
      agent: z.string().optional(),
      /** Under `delete_after`: the seconds for which its inputs keep the message. */
      messageLifetime: z.int().optional(),
      underWay,
    }),
    content: z.custom<DecisionContent>().optional(),
  },
  RefusalsCounted: {
    data: z.object({
      callee: z.string(),
      connectionId: z.string().nullable(),
      /** The agent whose key made calls that reached no connection. */
      caller: z.string().optional(),
      reason: Reason,
      count: z.int(),
      since: z.string(),
      /** The recorded decision that these refusals resembled, and that their callers were given. */
      like: z.string(),
      underWay,
    }),
  },
} satisfies EventDefinitions;

export type PolicyEvent = EventOf<typeof POLICY_EVENTS>;
