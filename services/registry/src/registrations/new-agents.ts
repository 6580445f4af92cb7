import { agentIdOf, domainOf, namespaceOf } from '@handfast/arpa';
import { invalidRequest } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import type { NewAgent } from './registration.ts';

/** The local parts that the registry makes up. A hosted name has no colon, so none can collide. */
const DERIVED = /^agentreg:[^:]+:(remote|card):/;

function derivedIdOf(kind: 'remote' | 'card', source: string, key: string): string {
  return agentIdOf(domainOf(source) ?? 'unknown', `${kind}:${sha256(key).slice(0, 24)}`);
}

/** A peer, under the DID or card URL by which decisions know it. */
export function remoteAgentOf(party: string, controller: string): NewAgent {
  const agentId = derivedIdOf('remote', party, party);
  return { agentId, did: party, name: party, controller, domain: domainOf(party) };
}

/** A publisher proves no DID and no URL, so its agent is known by its id alone. */
function listedAgentOf(agentId: string, controller: string): NewAgent {
  return { agentId, did: agentId, name: agentId, controller, domain: namespaceOf(agentId) };
}

/** Each publisher gets its own agent for a URL, and so learns nothing of another's. */
export function publishedAgentOf(url: string, controller: string): NewAgent {
  return listedAgentOf(derivedIdOf('card', url, `${controller} ${url}`), controller);
}

export function chosenAgentOf(agentId: string, controller: string, publicUrl: string): NewAgent {
  const hostedPrefix = agentIdOf(new URL(publicUrl).hostname, '');
  const couldBeHosted =
    agentId.startsWith(hostedPrefix) && !agentId.includes(':', hostedPrefix.length);
  if (couldBeHosted || DERIVED.test(agentId))
    throw invalidRequest(
      `Ids such as ${agentId} are kept for the registry to give out. Choose another.`,
    );
  return listedAgentOf(agentId, controller);
}
