import { isObject, type JsonObject } from '../json.ts';

const membersOf = (json: unknown): JsonObject => (isObject(json) ? json : {});

/** The names of the schemes in each alternative. 1.0 wraps them in `schemes`. */
function requirementsOf(card: JsonObject): string[][] {
  return [card['securityRequirements'] ?? card['security'] ?? []]
    .flat()
    .map(membersOf)
    .map((requirement) => Object.keys(membersOf(requirement['schemes'] ?? requirement)));
}

/** What meets a scheme: a client certificate, an access token, or any other secret. */
export type SchemeKind = 'certificate' | 'token' | 'secret';

function kindOf(scheme: JsonObject): SchemeKind {
  // 1.0 wraps a scheme in a member named for its type, where 0.3 had `type`.
  const type = typeof scheme['type'] === 'string' ? scheme['type'] : Object.keys(scheme).join();
  if (/mtls|mutualtls/i.test(type)) return 'certificate';
  return /oauth2|openidconnect/i.test(type) ? 'token' : 'secret';
}

/** The alternatives that a card leaves its callers. Gives none if it lets them show nothing. */
export function schemesAskedBy(card: JsonObject): SchemeKind[][] {
  const schemes = membersOf(card['securitySchemes']);
  const stated = requirementsOf(card);
  // Many cards declare a scheme, and forget to require it.
  const alternatives = stated.length > 0 ? stated : Object.keys(schemes).map((name) => [name]);
  if (alternatives.some((names) => names.length === 0)) return [];
  return alternatives.map((names) => [
    ...new Set(names.map((name) => kindOf(membersOf(schemes[name])))),
  ]);
}

/**
 * The header that a card of either version wants its API key in. Gives nothing where a bearer will
 * do: the card prefers another kind of scheme, or names none.
 */
export function credentialHeaderOf(card: JsonObject): string | undefined {
  const schemes = membersOf(card['securitySchemes']);
  const required = requirementsOf(card).flat();
  for (const name of required.length > 0 ? required : Object.keys(schemes)) {
    const scheme = membersOf(schemes[name]);
    if (kindOf(scheme) === 'certificate') continue;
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

/** The same settings, with a fixed secret put in the headers that carry it. */
export function linkSettingsOf<Rest extends object>({
  credential,
  ...rest
}: Rest & { credential?: { secret: string; header?: string } }): Omit<Rest, 'credential'> & {
  credentials?: Record<string, string>;
} {
  return {
    ...rest,
    credentials: credential && credentialHeaders(credential.secret, credential.header),
  };
}
