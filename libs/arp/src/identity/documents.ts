import { type Jwk, type Sign, signCompact, toJwk } from '@handfast/signing';
import { PAIRING_CAPABILITY } from '../pairing/messages.ts';
import { type DidDocument, keyDocumentOf, type PublishedKey } from './did.ts';
import { fromMultibase, keyIdOf } from './keys.ts';
import type { OwnerChange } from './owner-changes.ts';

/** What an identity host says about its agent. */
export interface AgentProfile {
  did: string;
  name: string;
  description: string;
  /** The one that signs comes first. There are more during a rotation. */
  keys: PublishedKey[];
  principal: string;
  /** How the owner came by that key, oldest first. */
  keyChanges?: OwnerChange[];
  /** With a trailing slash. */
  baseUrl: string;
  pairUrl: string;
  createdAt: string;
  scopes: string[];
  alsoKnownAs?: string[];
}

export function didDocumentOf(agent: AgentProfile): DidDocument {
  const { did, principal, keyChanges, baseUrl, alsoKnownAs } = agent;
  return {
    ...keyDocumentOf(did, principal, agent.keys),
    service: [
      {
        id: `${did}#didcomm`,
        type: 'DIDCommMessaging',
        serviceEndpoint: `${baseUrl}didcomm`,
        accept: ['didcomm/v2'],
      },
      {
        id: `${did}#agent-card`,
        type: 'AgentCard',
        serviceEndpoint: `${baseUrl}.well-known/arp-card.json`,
      },
    ],
    principal: {
      did: principal,
      representationVC: `${baseUrl}.well-known/representation.jwt`,
      ...(keyChanges?.length && { keyChanges }),
    },
    ...(alsoKnownAs && { alsoKnownAs }),
  };
}

export function jwksOf(agent: AgentProfile): { keys: Jwk[] } {
  const keys = agent.keys.flatMap(({ kid, publicKey }) => {
    const key = fromMultibase(publicKey);
    return key ? [toJwk(key, kid)] : [];
  });
  return { keys };
}

export function arpCardOf(agent: AgentProfile): object {
  const { baseUrl } = agent;
  return {
    arp_version: '0.1',
    name: agent.name,
    did: agent.did,
    description: agent.description,
    created_at: agent.createdAt,
    endpoints: { didcomm: `${baseUrl}didcomm`, a2a: `${baseUrl}a2a`, pairing: agent.pairUrl },
    accepted_protocols: ['a2a/1.0', 'didcomm/v2'],
    supported_scopes: agent.scopes,
    payment: { x402_enabled: false, currencies: [], pricing_url: null },
    vc_requirements: [],
    policy: { engine: 'cedar', schema: `${baseUrl}.well-known/policy-schema.json` },
  };
}

export function arpJsonOf({ baseUrl }: AgentProfile): object {
  return {
    version: '0.1',
    capabilities: ['didcomm-v2', 'cedar-pdp', PAIRING_CAPABILITY],
    scope_catalog_url: `${baseUrl}.well-known/scope-catalog.json`,
    policy_schema_url: `${baseUrl}.well-known/policy-schema.json`,
  };
}

/** The owner's statement that the agent acts for it. `sign` signs with the owner's key. */
export function representationJwtOf(
  claim: { agent: string; principal: string; issuedAt: Date; expiresAt: Date },
  sign: Sign,
): Promise<string> {
  const { agent, principal } = claim;
  const header = { alg: 'EdDSA', typ: 'JWT', kid: keyIdOf(principal) };
  const payload = {
    iss: principal,
    sub: agent,
    iat: Math.floor(claim.issuedAt.getTime() / 1000),
    exp: Math.floor(claim.expiresAt.getTime() / 1000),
    vc: {
      '@context': ['https://www.w3.org/2018/credentials/v1'],
      type: ['VerifiableCredential', 'AgentRepresentation'],
      credentialSubject: {
        id: agent,
        representedBy: principal,
        scope: 'full',
        constraints: { maxConcurrentConnections: 100, allowedTransferOfOwnership: false },
      },
    },
  };
  return signCompact(header, payload, sign);
}
