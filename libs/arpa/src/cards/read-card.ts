import { describeIssue, isObject, type JsonObject, parseJson, tidyCard } from '@handfast/a2a';
import { hasCode, HandfastError } from '@handfast/errors';
import { canonicalJson, findUnportable } from '@handfast/json';
import { arpaError } from '../problems.ts';
import { CardJson, type InterfaceJson, SkillJson } from './card-schema.ts';
import { warningsOf } from './warnings.ts';

export const MAX_CARD_BYTES = 512 * 1024;

/** Where something stands in the card, as a JSON Pointer. */
export interface Located {
  path: string;
}

export interface Skill extends Located {
  /** Undefined where the card's defaults apply. */
  inputModes?: string[];
  outputModes?: string[];
  requirements: string[];
  unknown: JsonObject;
}

/** A card of any A2A version, in the terms in which two can be compared. */
export interface Card {
  /** As it was written, for digests and signatures. */
  json: JsonObject;
  /** The same in A2A's own spelling. */
  tidied: JsonObject;
  name: string;
  description: string;
  version: string | null;
  /** By URL, binding, protocol version and tenant. */
  interfaces: Map<string, Located & { protocolVersion: string }>;
  skills: Map<string, Skill>;
  extensions: Map<string, Located & { required: boolean; params: unknown }>;
  /** The capabilities that are switched on. */
  flags: string[];
  schemes: Map<string, string>;
  /** The alternatives, each as canonical text. */
  requirements: string[];
  inputModes: string[];
  outputModes: string[];
  unknown: JsonObject;
  warnings: string[];
}

/** The first of each key wins. */
function mapOf<Value>(entries: [string, Value][]): Map<string, Value> {
  const map = new Map<string, Value>();
  for (const [key, value] of entries) if (!map.has(key)) map.set(key, value);
  return map;
}

function interfacesOf(card: CardJson): Card['interfaces'] {
  const entry = (
    {
      url,
      protocolBinding,
      transport,
      protocolVersion: own,
      tenant,
    }: Partial<InterfaceJson> & { url: string },
    path: string,
    assumed: string,
  ): [string, Located & { protocolVersion: string }] => {
    const protocolVersion = own?.trim() || card.protocolVersion?.trim() || assumed;
    const binding = (protocolBinding || transport || 'JSONRPC').trim().toUpperCase();
    // A2A negotiates on the major and minor version alone.
    const release = /\d+\.\d+/.exec(protocolVersion)?.[0] ?? protocolVersion;
    const key = `${binding} ${release} at ${url.trim()}${tenant ? ` for ${tenant}` : ''}`;
    return [key, { path, protocolVersion }];
  };
  // Before 1.0 the endpoint stood at the top, and before 0.3 a card need not state its version.
  const { url, preferredTransport: transport } = card;
  const legacy = card.supportedInterfaces?.length ? '0.3' : '0.2';
  return mapOf([
    ...(card.supportedInterfaces ?? []).map((one, at) =>
      entry(one, `/supportedInterfaces/${at}`, '1.0'),
    ),
    ...(url?.trim() ? [entry({ url, transport }, '/url', legacy)] : []),
    ...(card.additionalInterfaces ?? []).map((one, at) =>
      entry(one, `/additionalInterfaces/${at}`, legacy),
    ),
  ]);
}

/** 1.0 writes `{schemes: {name: {list}}}` where 0.3 wrote `{name: list}`. */
function requirementsOf(holder: Pick<CardJson, 'security' | 'securityRequirements'>): string[] {
  return (holder.securityRequirements ?? holder.security ?? []).map((alternative) => {
    const schemes = isObject(alternative['schemes']) ? alternative['schemes'] : alternative;
    const entries = Object.entries(schemes).map(([name, scopes]) => {
      const list = [(isObject(scopes) ? scopes['list'] : scopes) ?? []].flat();
      return [name, list.filter((scope) => typeof scope === 'string').sort()];
    });
    return canonicalJson(Object.fromEntries(entries) as object);
  });
}

const SCHEME_TYPES = new Map([
  ['httpauth', 'http'],
  ['mtls', 'mutualtls'],
]);

/** 1.0 wraps a scheme in a member named for its type, where 0.3 had `type`. */
function schemeOf(json: unknown): string {
  if (!isObject(json)) return JSON.stringify(json);
  const [wrapper, inner] =
    Object.entries(json).find(([key]) => key.endsWith('SecurityScheme')) ?? [];
  const { type, description: _, in: place, scheme, ...rest } = isObject(inner) ? inner : json;
  const lower = (text: unknown): unknown => (typeof text === 'string' ? text.toLowerCase() : text);
  const kind = lower(wrapper?.replace('SecurityScheme', '') ?? type);
  return canonicalJson({
    location: place,
    ...rest,
    type: SCHEME_TYPES.get(kind as string) ?? kind,
    scheme: lower(scheme),
  });
}

const modesOf = (modes: string[] | undefined): string[] | undefined =>
  modes?.length ? modes.map((mode) => mode.trim().toLowerCase()) : undefined;

const unknownOf = (json: JsonObject, known: object): JsonObject =>
  Object.fromEntries(Object.entries(json).filter(([name]) => !Object.hasOwn(known, name)));

function parse(bytes: Uint8Array): JsonObject {
  let json: unknown;
  try {
    json = parseJson(bytes);
  } catch (error) {
    if (hasCode(error, 'limit_exceeded')) throw error;
    throw new HandfastError('card_invalid', 'The card is not valid JSON in UTF-8.');
  }
  if (!isObject(json)) throw new HandfastError('card_invalid', 'The card is not a JSON object.');
  const unportable = findUnportable(json);
  if (unportable) throw new HandfastError('card_invalid', `The card holds ${unportable}.`);
  return json;
}

function withoutBlankInterfaces(card: JsonObject): JsonObject {
  const named = (list: unknown): unknown =>
    Array.isArray(list) ? list.filter((entry) => !isObject(entry) || entry['url']) : list;
  const { supportedInterfaces: supported, additionalInterfaces: additional } = card;
  return {
    ...card,
    supportedInterfaces: named(supported),
    additionalInterfaces: named(additional),
  };
}

/**
 * Refuses only a card that cannot be listed or compared, and names the field at fault. A peer's
 * needs no endpoint, since its operator has given one.
 */
export function readCard(bytes: Uint8Array, { needsEndpoint = true } = {}): Card {
  const json = parse(bytes);
  const tidied = tidyCard(json);
  const { data: card, error } = CardJson.safeParse(
    needsEndpoint ? tidied : withoutBlankInterfaces(tidied),
  );
  if (error)
    throw new HandfastError('card_invalid', `The card is not valid. ${describeIssue(error)}.`);
  const interfaces = interfacesOf(card);
  if (needsEndpoint && interfaces.size === 0)
    throw arpaError(
      'interface_unrecognised',
      'The card names no endpoint in supportedInterfaces or url',
    );

  const { extensions = [], ...switches } = card.capabilities ?? {};
  const flags = Object.entries(switches).flatMap(([name, value]) => (value === true ? name : []));
  if (card.supportsAuthenticatedExtendedCard) flags.push('extendedAgentCard');
  const unknown = unknownOf(tidied, CardJson.shape);
  return {
    json,
    tidied,
    name: card.name,
    description: typeof card.description === 'string' ? card.description : '',
    version: typeof card.version === 'string' && card.version ? card.version : null,
    interfaces,
    skills: mapOf(
      (card.skills ?? []).map((skill, at) => [
        skill.id,
        {
          path: `/skills/${at}`,
          inputModes: modesOf(skill.inputModes),
          outputModes: modesOf(skill.outputModes),
          requirements: requirementsOf(skill),
          unknown: unknownOf(skill, SkillJson.shape),
        },
      ]),
    ),
    extensions: mapOf(
      extensions.map(({ uri, required = false, params }, at) => [
        uri,
        { path: `/capabilities/extensions/${at}`, required, params },
      ]),
    ),
    flags: [...new Set(flags)],
    schemes: mapOf(
      Object.entries(card.securitySchemes ?? {}).map(([key, one]) => [key, schemeOf(one)]),
    ),
    requirements: requirementsOf(card),
    inputModes: modesOf(card.defaultInputModes) ?? [],
    outputModes: modesOf(card.defaultOutputModes) ?? [],
    unknown,
    warnings: warningsOf(card, Object.keys(unknown), canonicalJson(tidied) !== canonicalJson(json)),
  };
}
