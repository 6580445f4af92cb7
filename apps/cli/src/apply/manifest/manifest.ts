import type { z } from 'zod';
import type { Path, Place } from '../problems.ts';
import type { Scope } from '../scope.ts';
import type {
  AgentEntry,
  ConnectionEntry,
  GrantEntry,
  GuardrailEntry,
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
export type WantedGuardrail = z.output<typeof GuardrailEntry> & Located & { cedar: Cedar };
export type WantedGrant = z.output<typeof GrantEntry> & Located;
export type WantedConnection = z.output<typeof ConnectionEntry> & Located & { cedar?: Cedar };
export type WantedPeer = z.output<typeof PeerEntry> & Located & Secrets & { cedar?: Cedar };

/** The sound entries of all the files, with the Cedar and the credentials that they refer to. */
export interface Manifest {
  scope: Scope;
  /** Stands for all the files, where there is no entry to point at. */
  start: Place;
  agents: WantedAgent[];
  guardrails: WantedGuardrail[];
  grants: WantedGrant[];
  connections: WantedConnection[];
  peers: WantedPeer[];
  /** Agents whose entries have a problem. To name one is not a second problem. */
  faultyAgents: string[];
}
