import { createCipheriv, createDecipheriv, hash, randomUUID } from 'node:crypto';
import type { Message } from '@handfast/a2a';
import { type Access, isAnonymous, lineOf } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import { v5 as nameUuid } from 'uuid';

const OURS = /^ctx_[0-9a-f]{16}_/;
/** Version 0.1.0 sent its ids to A2A agents, which still know them. Those lack the `v2`. */
const OURS_ALONE = /^ctx_[0-9a-f]{16}_v2_/;
/** Versions 4 and 7 (RFC 9562). Other UUIDs, and digests, follow from a name or a clock. */
const RANDOM_UUID =
  /(?<![0-9a-f])[0-9a-f]{8}-?[0-9a-f]{4}-?[47][0-9a-f]{3}-?[89ab][0-9a-f]{3}-?[0-9a-f]{12}(?![0-9a-f])/i;

const prefixOf = (access: Access): string => `ctx_${sha256(lineOf(access)).slice(0, 16)}_`;

/** For a caller who gave none. It names its line, so it needs no claim. */
export const newContextId = (access: Access): string => `${prefixOf(access)}v2_${randomUUID()}`;

export const isGatewayId = (contextId: string): boolean => OURS.test(contextId);
export const isUnknownToAgents = (contextId: string): boolean => OURS_ALONE.test(contextId);
export const isIdOf = (access: Access, contextId: string): boolean =>
  contextId.startsWith(prefixOf(access));

/** All callers with no credential share one access, so an id that another could guess is dropped. */
export function withOwnContext(message: Message, access: Access): Message {
  const { contextId, ...rest } = message;
  if (contextId === undefined || !isAnonymous(access)) return message;
  return RANDOM_UUID.test(contextId) ? message : rest;
}

/** An agent may read a UUID in any case, with or without hyphens, as Python and Postgres do. */
function usualSpellingOf(contextId: string): string {
  const digits = contextId.toLowerCase().replace(/urn:|uuid:|[\s{}-]/g, '');
  const isUuid = /^[0-9a-f]{32}$/.test(digits);
  return isUuid ? digits.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') : contextId;
}

/** Version 0.1.0 made its claims under this. */
export const literalDigestOf = ({ callee }: Access, contextId: string): string =>
  sha256(`${callee} ${contextId}`);

/** Stands for an id at one agent, whichever connection uses it and however that spells it. */
export const claimDigestOf = (access: Access, contextId: string): string =>
  literalDigestOf(access, usualSpellingOf(contextId));

/** What a runtime sees in place of an id that belongs to another line. */
export const renamed = (access: Access, contextId: string): string =>
  prefixOf(access) + literalDigestOf(access, contextId);

/** Many A2A agents take only UUIDs. */
export const asUuid = (name: string): string => nameUuid(name, nameUuid.URL);

const secretOf = (use: string, access: Access, contextId: string): Buffer =>
  hash('sha256', `${use} ${lineOf(access)} ${access.callee} ${contextId}`, 'buffer');

/** Stands for a caller's id in one line. */
export const aliasDigestOf = (access: Access, contextId: string): string =>
  secretOf('alias', access, contextId).toString('base64url');

// An agent's id outlasts the erasure of the conversation's tasks. So it is stored wrapped (RFC 5649)
// under the caller's id, which by then only the caller has.
const WRAP = 'id-aes256-wrap-pad';
const WRAP_IV = Buffer.from('a65959a6', 'hex');

export function wrap(access: Access, contextId: string, issued: string): Buffer {
  const cipher = createCipheriv(WRAP, secretOf('key', access, contextId), WRAP_IV);
  return Buffer.concat([cipher.update(issued), cipher.final()]);
}

export function unwrap(access: Access, contextId: string, wrapped: Buffer): string {
  const cipher = createDecipheriv(WRAP, secretOf('key', access, contextId), WRAP_IV);
  return Buffer.concat([cipher.update(wrapped), cipher.final()]).toString();
}
