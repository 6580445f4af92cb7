import type { Credentials, PeerCard } from '@handfast/contracts';
import type { FastifyRequest } from 'fastify';
import type { Identity } from '../identities/identities.ts';

/** What a request shows of its sender. Only policy judges that. */
export interface Shown {
  credentials: Credentials;
  /** Set for a hosted agent's own call. Neither member is for a peer that is hosted here. */
  peer?: { card: PeerCard | undefined; forwardHeaders: string[] | undefined };
  /** The API key that admitted it. Its streams end when that is revoked. */
  apiKey?: string;
}

/** Whose share of the gateway a request uses. With none, it is a stranger's. */
export type Holder = string | null | undefined;

/** Finds a holder once, for all requests that show the same. */
export type Remember = (shown: unknown[], find: () => Promise<Holder>) => Promise<Holder>;

/** One way in which a caller shows who it is. Policy has the other half of each. */
export interface CredentialKind {
  isShownBy(request: FastifyRequest): boolean;
  /** Asked before the body is read. Only what has been verified counts. */
  holderOf(request: FastifyRequest, remember: Remember): Promise<Holder>;
  /** `identity` is the agent at whose address the request came. */
  read(request: FastifyRequest, identity: Identity): Promise<Shown>;
}
