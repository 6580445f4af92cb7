import { type AgentCard as SdkCard, canonicalizeAgentCard } from '@a2a-js/sdk';
import { canonicalJson } from '@handfast/json';
import { isObject, type JsonObject } from '../json.ts';

// Three readings of "the bytes that a card's signature covers". They agree on a 1.0 card that has
// no empty value and no unknown member.

const REQUIRED_AT_TOP =
  /^(name|description|version|supportedInterfaces|capabilities|default(In|Out)putModes|skills)$/;
const REQUIRED_BELOW = [
  /^supportedInterfaces\.(url|protocolBinding|protocolVersion)$/,
  /^skills\.(id|name|description|tags)$/,
  /^provider\.(url|organization)$/,
  /^securitySchemes\..*\.(scheme|location|name|flows|scopes|(openIdConnect|authorization|token|deviceAuthorization)Url)$/,
];
const DECLARED_OPTIONAL =
  /^(documentationUrl|iconUrl|capabilities\.(streaming|pushNotifications|extendedAgentCard))$/;
/** Maps and free JSON, whose members have no defaults. */
const VERBATIM =
  /^capabilities\.extensions\.params\.|(^|\.)securityRequirements\.schemes\.[^.]+$|\.scopes\./;

function prune(
  value: unknown,
  isLeftOut: (value: unknown, path: string) => boolean,
  path = '',
): unknown {
  if (Array.isArray(value)) return value.map((item) => prune(item, isLeftOut, path));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, member]) => {
      const at = path ? `${path}.${name}` : name;
      return at === 'signatures' || isLeftOut(member, at)
        ? []
        : [[name, prune(member, isLeftOut, at)]];
    }),
  );
}

const isEmpty = (value: unknown): boolean =>
  value === null || value === '' || (Array.isArray(value) && value.length === 0);

/** The official SDKs drop unknown members, and then every empty value. */
export function sdkPayloadOf(card: object): string {
  // Its parameter is typed as the decoded card, but only wire JSON gives the right bytes.
  return canonicalizeAgentCard(card as SdkCard);
}

/** A2A §8.4.1 drops defaults, apart from required fields and optional ones that are set. */
export function specPayloadOf(card: JsonObject): string {
  const isKept = (path: string): boolean =>
    [REQUIRED_AT_TOP, ...REQUIRED_BELOW, DECLARED_OPTIONAL, VERBATIM].some((pattern) =>
      pattern.test(path),
    );
  const isDefault = (value: unknown): boolean =>
    isEmpty(value) || value === false || (isObject(value) && Object.keys(value).length === 0);
  return canonicalJson(prune(card, (value, path) => isDefault(value) && !isKept(path)) as object);
}

/** ARP drops null, "" and [] at every depth, apart from the required fields at the top. */
export function arpPayloadOf(card: object): string {
  return canonicalJson(
    prune(card, (value, path) => isEmpty(value) && !REQUIRED_AT_TOP.test(path)) as object,
  );
}
