import type { z } from 'zod';
import type { Path, Place } from '../problems.ts';
import type { Scope } from '../scope.ts';
import type {
  AgentEntry,
  AgreementEntry,
  ChannelEntry,
  ConnectionEntry,
  GrantEntry,
  GuardrailEntry,
  IssuerEntry,
  PeerEntry,
} from './schema.ts';

export interface Located {
  /** Where the entry is written, or one of its fields. */
  at(...path: Path): Place;
}

export interface Cedar {
  source: string;
  /** Where the source is named. */
  place: Place;
  /** Where a position in the source is written, if YAML has not folded it. */
  within: (line: number, column: number) => Place | undefined;
}

/** What the files and variables that an entry names hold. An auditor's run reads none of them. */
export type Secrets = Partial<Record<'credential' | 'ca' | 'cert' | 'key', string>>;

export type WantedAgent = z.output<typeof AgentEntry> & Located & Secrets & { owner: string };
export type WantedIssuer = z.output<typeof IssuerEntry> &
  Located &
  Partial<Record<'jwks' | 'ca' | 'bearer', string>>;
export type WantedAgreement = z.output<typeof AgreementEntry> & Located & { cedar?: Cedar };
/** `fingerprint` stands for the URL and the secret, if they have been read. */
export type WantedChannel = z.output<typeof ChannelEntry> &
  Located & { secret?: string; fingerprint?: string };
export type WantedGuardrail = z.output<typeof GuardrailEntry> & Located & { cedar: Cedar };
export type WantedGrant = z.output<typeof GrantEntry> & Located;
export type WantedConnection = z.output<typeof ConnectionEntry> & Located & { cedar?: Cedar };
export type WantedPeer = z.output<typeof PeerEntry> & Located & Secrets & { cedar?: Cedar };

/** What a run is to do beyond making what the files list. */
export interface Intent {
  prunes?: boolean;
  /** Sets again the issuers, identities, agreements and channels that an operator has removed. */
  reinstates?: boolean;
}

/** The sound entries of all the files, with the Cedar and the credentials that they refer to. */
export interface Manifest {
  scope: Scope;
  intent: Intent;
  /** Stands for all the files, where there is no entry to point at. */
  start: Place;
  issuers: WantedIssuer[];
  agents: WantedAgent[];
  guardrails: WantedGuardrail[];
  grants: WantedGrant[];
  agreements: WantedAgreement[];
  connections: WantedConnection[];
  peers: WantedPeer[];
  channels: WantedChannel[];
  /** Those whose entries have a problem. To name one is not a second problem. */
  faultyAgents: string[];
  faultyIssuers: string[];
}
