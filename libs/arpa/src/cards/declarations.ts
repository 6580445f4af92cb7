// What a publisher declares about a card, beside it or in ARPA's extension within it.
import { describeIssue, isObject } from '@handfast/a2a';
import { HandfastError } from '@handfast/errors';
import { checksumOf } from '@handfast/json';
import { z } from 'zod';
import { parseAgentId } from '../agent-id.ts';
import { arpaError } from '../problems.ts';
import type { Card } from './read-card.ts';

const ARPA_PROFILE = 'https://arpa.example/profiles/a2a/1.0';
const ARPA_EXTENSION_URI = 'https://arpa.example/extensions/agent-card';

export const Declarations = z.object({
  digest: z
    .string()
    .trim()
    .toLowerCase()
    .overwrite((text) => text.replace(/^sha-?256:/, ''))
    .regex(/^[0-9a-f]{64}$/, 'expected the 64 hex digits of a SHA-256')
    .optional()
    .describe('The card is refused unless it has this SHA-256.'),
  canonicalization: z.enum(['raw-bytes', 'JCS']).optional().describe('What `digest` is over.'),
  claimedUri: z
    .string()
    .trim()
    .optional()
    .describe('The card is refused unless it came from here.'),
});

export function checkDeclarations(
  { digest, canonicalization, claimedUri }: z.infer<typeof Declarations>,
  observed: { uri: string; digest: string; card: Card },
): void {
  if (claimedUri !== undefined && claimedUri !== observed.uri)
    throw arpaError(
      'publication_uri_mismatch',
      'A card is published under the URI of its source, and claimedUri is another',
    );
  const actual =
    canonicalization === 'JCS'
      ? checksumOf(observed.card.json).replace('sha256:', '')
      : observed.digest;
  if (digest !== undefined && digest !== actual)
    throw arpaError('card_digest_mismatch', `The card's digest is ${actual}, not the one declared`);
}

const UNDERSTOOD = ['extension_version', 'arpa_profile', 'agent_id', 'description_digest'];

const ExtensionParams = z.object({
  extension_version: z.literal('1.0'),
  arpa_profile: z.literal(ARPA_PROFILE),
  agent_id: z.string().transform(parseAgentId).pipe(z.string('expected a registry id')),
  description_digest: z.string(),
  critical: z.array(z.string()).default([]),
});

/** The agent that the card says it describes, if it has ARPA's extension. */
export function agentDeclaredBy({ json, extensions }: Card): string | undefined {
  const extension = extensions.get(ARPA_EXTENSION_URI);
  if (!extension) return undefined;
  const { data, error } = ExtensionParams.safeParse(extension.params);
  if (error)
    throw new HandfastError(
      'card_invalid',
      `The card's ARPA extension is not valid. ${describeIssue(error)}.`,
    );
  const unknown = data.critical.find((name) => !UNDERSTOOD.includes(name));
  if (unknown !== undefined)
    throw arpaError(
      'critical_extension_unknown',
      `The card's ARPA extension makes ${unknown} critical, and this registry does not act on it`,
    );

  // A card cannot hold its own digest, so the digest leaves out the extension and the signatures.
  const capabilities = json['capabilities'] as { extensions: unknown[] };
  const others = capabilities.extensions.filter(
    (one) => !isObject(one) || one['uri'] !== ARPA_EXTENSION_URI,
  );
  const covered = {
    ...json,
    signatures: undefined,
    capabilities: { ...capabilities, extensions: others },
  };
  if (data.description_digest.toLowerCase() !== checksumOf(covered))
    throw arpaError(
      'card_digest_mismatch',
      `The card's description_digest should be ${checksumOf(covered)}`,
    );
  return data.agent_id;
}
