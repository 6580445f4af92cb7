import {
  OBSERVED_STATEMENT_TYPE,
  STATEMENT_HEADER,
  STATEMENT_TYPE,
  StatementClaims,
} from '@handfast/contracts/runtime';
import {
  createRemoteJWKSet,
  decodeJwt,
  decodeProtectedHeader,
  errors,
  type JWTVerifyGetKey,
  jwtVerify,
} from 'jose';

/** What the gateway has allowed. */
export interface Statement {
  /** The caller's DID. */
  caller: string;
  /** The DID of the agent that is called. */
  agent: string;
  connectionId: string;
  /** The end user, if the caller showed a token of theirs. */
  user?: StatementClaims['user'];
  action: string;
  obligations: StatementClaims['obligations'];
  expiresAt: Date;
  /** The call rests on no signed terms, and its `caller` may be `anonymous`. */
  observed?: true;
}

export interface StatementOptions {
  /** The gateway's public URL. Its keys are fetched from there, and kept. */
  gateway: string;
  /** This agent's DID, so that a statement made for another agent is refused. */
  agent: string;
  /** Also accept the calls that are delivered only because the agent is being observed. */
  acceptObserved?: boolean;
  now?: Date;
}

export type StatementVerdict =
  | ({ ok: true } & Statement)
  | {
      ok: false;
      reason: 'missing' | 'invalid' | 'expired' | 'foreign' | 'observed' | 'keys_unavailable';
    };

type HeaderSource = Headers | Record<string, string | string[] | undefined>;

const CLOCK_TOLERANCE_S = 30;

class KeysUnavailable extends Error {}

const keySets = new Map<string, JWTVerifyGetKey>();

function keysOf(origin: string): JWTVerifyGetKey {
  const keys = keySets.get(origin) ?? createRemoteJWKSet(new URL('/jwks.json', origin));
  keySets.set(origin, keys);
  return async (header, token) => {
    // The gateway has other keys, for other purposes.
    if (!header.kid?.startsWith('statement-')) throw new errors.JWKSNoMatchingKey();
    try {
      return await keys(header, token);
    } catch (error) {
      throw error instanceof errors.JWKSNoMatchingKey ? error : new KeysUnavailable();
    }
  };
}

const isObserved = (jwt: string): boolean =>
  decodeProtectedHeader(jwt).typ === OBSERVED_STATEMENT_TYPE;

/** Reads a statement without checking it. */
export function readStatement(jwt: string): Statement {
  const claims = StatementClaims.parse(decodeJwt(jwt));
  const { sub: caller, aud: agent, connection_id: connectionId, action, obligations } = claims;
  return {
    caller,
    agent,
    connectionId,
    ...(claims.user && { user: claims.user }),
    action,
    obligations,
    expiresAt: new Date(claims.exp * 1000),
    ...(isObserved(jwt) && { observed: true }),
  };
}

/** Checks that a request came through the gateway. Give it the request's headers, or the JWT. */
export async function verifyStatement(
  source: HeaderSource | string | undefined,
  { gateway, agent, acceptObserved, now }: StatementOptions,
): Promise<StatementVerdict> {
  if (!agent) throw new TypeError("verifyStatement needs the agent's DID.");
  const issuer = new URL(gateway).origin;
  const headers = typeof source === 'string' ? { [STATEMENT_HEADER]: source } : source;
  const jwt =
    headers instanceof Headers ? headers.get(STATEMENT_HEADER) : headers?.[STATEMENT_HEADER];
  if (!jwt) return { ok: false, reason: 'missing' };
  try {
    const observed = isObserved(String(jwt));
    await jwtVerify(String(jwt), keysOf(issuer), {
      algorithms: ['EdDSA'],
      typ: observed ? OBSERVED_STATEMENT_TYPE : STATEMENT_TYPE,
      issuer,
      audience: agent.trim(),
      currentDate: now,
      clockTolerance: CLOCK_TOLERANCE_S,
    });
    if (observed && !acceptObserved) return { ok: false, reason: 'observed' };
    return { ok: true, ...readStatement(String(jwt)) };
  } catch (error) {
    if (error instanceof KeysUnavailable) return { ok: false, reason: 'keys_unavailable' };
    if (error instanceof errors.JWTExpired) return { ok: false, reason: 'expired' };
    const isForeign =
      error instanceof errors.JWTClaimValidationFailed && ['iss', 'aud'].includes(error.claim);
    return { ok: false, reason: isForeign ? 'foreign' : 'invalid' };
  }
}
