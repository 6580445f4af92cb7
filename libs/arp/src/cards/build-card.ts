import { type AgentCard, type AgentSkill, isObject, type RuntimeDescription } from '@handfast/a2a';
import { ARP_EXTENSION_URI } from '../extension.ts';

export interface CardSubject {
  name: string;
  did: string;
  /** With a trailing slash. */
  baseUrl: string;
  pairUrl: string;
  scopes: string[];
  /** None for an agent that only calls. */
  runtime?: RuntimeDescription;
}

/** A2A §8.4 and the official SDKs disagree on which empty values are signed, so we publish none. */
function withoutEmpties(value: unknown): unknown {
  if (Array.isArray(value)) {
    const items = value.map(withoutEmpties).filter((item) => item !== undefined);
    return items.length > 0 ? items : undefined;
  }
  if (!isObject(value)) return value === '' || value === null ? undefined : value;
  const members = Object.entries(value).map(([name, member]) => [name, withoutEmpties(member)]);
  const kept = members.filter(([, member]) => member !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function orElse(list: string[] | undefined, fallback: string): string[] {
  return list?.some(Boolean) ? list : [fallback];
}

/** The reference ARP refuses the whole card if a link in it is not a URL. */
const ifUrl = (text = ''): string | undefined => (URL.canParse(text) ? text : undefined);

function skillsOf(runtime: RuntimeDescription | undefined): AgentSkill[] {
  if (!runtime?.skills?.length) {
    const description = runtime
      ? 'Answers messages from paired agents.'
      : 'Calls other agents, and answers none.';
    return [{ id: 'converse', name: 'Converse', description, tags: ['a2a'] }];
  }
  return runtime.skills.map(({ id, name = id, description = name, tags, ...rest }) => ({
    id,
    name,
    description,
    tags: orElse(tags, id),
    ...rest,
  }));
}

/** The card that the gateway publishes: the runtime's account of itself, with our endpoint and terms. */
export function buildCard({
  name,
  did,
  baseUrl,
  pairUrl,
  scopes,
  runtime,
}: CardSubject): AgentCard {
  const arp = {
    uri: ARP_EXTENSION_URI,
    description: 'Callers pair first, then present the Connection Token as a bearer.',
    params: {
      did,
      arpCard: `${baseUrl}.well-known/arp-card.json`,
      didDocument: `${baseUrl}.well-known/did.json`,
      pair: pairUrl,
      scopes,
      dpop: ['EdDSA'],
    },
  };
  const ownExtensions = (runtime?.capabilities?.extensions ?? [])
    .filter(({ uri }) => uri !== ARP_EXTENSION_URI)
    // `required: false` is a default, which verifiers drop before they check the signature.
    .map((extension) => ({ ...extension, required: extension.required || undefined }));
  const card: AgentCard = {
    name: runtime?.name ?? name,
    description: runtime?.description ?? `The agent ${name}.`,
    version: runtime?.version ?? '1.0.0',
    provider: ifUrl(runtime?.provider?.url) ? runtime?.provider : undefined,
    documentationUrl: ifUrl(runtime?.documentationUrl),
    iconUrl: ifUrl(runtime?.iconUrl),
    supportedInterfaces: ['JSONRPC', 'HTTP+JSON'].flatMap((protocolBinding) =>
      ['1.0', '0.3'].map((protocolVersion) => ({
        url: `${baseUrl}a2a`,
        protocolBinding,
        protocolVersion,
      })),
    ),
    capabilities: {
      // The gateway provides these itself, whatever the runtime can do.
      streaming: true,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [arp, ...ownExtensions],
    },
    securitySchemes: {
      arp: { httpAuthSecurityScheme: { scheme: 'Bearer', bearerFormat: 'ARP connection token' } },
    },
    // A requirement with no label would be empty, and so unsigned.
    securityRequirements: [{ schemes: { arp: { list: ['a2a'] } } }],
    defaultInputModes: orElse(runtime?.defaultInputModes, 'text/plain'),
    defaultOutputModes: orElse(runtime?.defaultOutputModes, 'text/plain'),
    skills: skillsOf(runtime),
  };
  return withoutEmpties(card) as AgentCard;
}
