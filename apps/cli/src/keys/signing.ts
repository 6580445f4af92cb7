import { type AgentCard, signBothForms, withoutLegacyFields } from '@handfast/a2a';
import { representationJwtOf } from '@handfast/arp';
import type { AgentKeys } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Arguments, call } from '../admin/client.ts';
import type { HeldKey } from './key-file.ts';

const YEAR_MS = 365 * 86_400_000;

async function signCardOf(
  { card, baseUrl, keys }: AgentKeys,
  key: HeldKey,
): Promise<Arguments<'addHolderSignatures'>['card']> {
  const kid = keys.find(({ did, status }) => did === key.did && status !== 'retired')?.kid;
  if (!kid) return undefined;
  const { signatures: _, ...content } = withoutLegacyFields(JSON.parse(card) as AgentCard);
  const signatures = await signBothForms(content, {
    kid,
    jku: `${baseUrl}.well-known/jwks.json`,
    sign: key.sign,
  });
  return { kid, signatures: signatures.map(({ signature }) => signature) };
}

/** Signs whatever of an identity this key is for: the card, the representation JWT, or both. */
export async function signIdentity(
  agent: AgentKeys,
  key: HeldKey,
  expires?: string,
): Promise<AgentKeys> {
  const card = await signCardOf(agent, key);
  const issuedAt = new Date();
  const expiresAt = new Date(expires ?? issuedAt.getTime() + YEAR_MS);
  const claim = { agent: agent.did, principal: key.did, issuedAt, expiresAt };
  const representation =
    agent.owner.did === key.did ? await representationJwtOf(claim, key.sign) : undefined;
  if (card || representation)
    return call('addHolderSignatures', { agent: agent.did, card, representation });
  throw new HandfastError(
    'signature_invalid',
    `That key is neither ${agent.name}'s nor its owner's.`,
  );
}
