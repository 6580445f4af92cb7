import { isObject, type JsonObject } from '../json.ts';

const membersOf = (json: unknown): JsonObject => (isObject(json) ? json : {});

/**
 * The header that a card of either version wants its API key in. Gives nothing where a bearer will
 * do: the card prefers another kind of scheme, or names none.
 */
export function credentialHeaderOf(card: JsonObject): string | undefined {
  const schemes = membersOf(card['securitySchemes']);
  const required = [card['securityRequirements'] ?? card['security']]
    .flat()
    .map(membersOf)
    .flatMap((requirement) => Object.keys(membersOf(requirement['schemes'] ?? requirement)));
  for (const name of required.length > 0 ? required : Object.keys(schemes)) {
    const scheme = membersOf(schemes[name]);
    const key = scheme['type'] === 'apiKey' ? scheme : scheme['apiKeySecurityScheme'];
    if (!isObject(key)) return undefined;
    const [place, header] = [key['location'] ?? key['in'], key['name']].map(String);
    if (place?.toLowerCase() === 'header' && header && /^[\w-]+$/.test(header))
      return header.toLowerCase();
  }
  return undefined;
}

/** The headers that carry a secret: the one named, or else a bearer. */
export function credentialHeaders(secret: string, header?: string): Record<string, string> {
  return header
    ? { [header]: secret }
    : { authorization: `Bearer ${secret.replace(/^bearer +/i, '')}` };
}
