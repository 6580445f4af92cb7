import type { Catalog } from '@handfast/arp';
import type { RegistrationStatus } from '@handfast/arpa';
import type {
  Agreement,
  Channel,
  Connection,
  GuardrailVersion,
  IssuedGrant,
  Issuer,
  WorkloadIdentity,
} from '@handfast/contracts';
import type { Output } from '../admin/client.ts';
import type { WantedPeer } from './manifest/manifest.ts';
import type { Inventory } from './plan/inventory.ts';

/** What the gateway holds, as far as a plan needs it. Grants and connections are newest first. */
export interface State {
  issuers: Issuer[];
  identities: WorkloadIdentity[];
  agreements: Agreement[];
  channels: Channel[];
  agents: Output<'showAgent'>[];
  /** The listed agents that exist, but not as their entries say, each with any warnings about the change. */
  differingAgents: Map<string, string[]>;
  /** The owners in connections and agreements for whom the gateway cannot sign. */
  keyHolders: Set<string>;
  /** Registered agents that are not hosted here, by the reference that a grant uses. */
  remoteAgents: Map<string, { agentId: string; status: RegistrationStatus }>;
  /** Those in force, and the last versions of listed ones that were removed. */
  guardrails: GuardrailVersion[];
  grants: IssuedGrant[];
  /** Without those that were signed from agreements. */
  connections: Connection[];
  /** The listed peers of agents that exist. */
  peers: Map<WantedPeer, Output<'comparePeer'>>;
  catalog: Catalog;
  inventory: Inventory;
}
