import { flagFrom, jsonNameOf, withJsonNames } from '../dialects/spelling.ts';
import { isObject, type JsonObject } from '../json.ts';

type Tidy = (json: unknown) => unknown;

const asIs: Tidy = (json) => json;

const mapValues = (json: JsonObject, tidy: (value: unknown, name: string) => unknown): JsonObject =>
  Object.fromEntries(Object.entries(json).map(([name, value]) => [name, tidy(value, name)]));

const listOf =
  (tidy: Tidy): Tidy =>
  (json) =>
    Array.isArray(json) ? json.map(tidy) : json;

/** The names are its author's own. */
const mapOf =
  (tidy: Tidy): Tidy =>
  (json) =>
    isObject(json) ? mapValues(json, tidy) : json;

/** A member that A2A does not define keeps its name and its value. */
function messageOf(plain: string, nested: Record<string, Tidy> = {}): Tidy {
  const known = new Map(plain.split(' ').map((name): [string, Tidy] => [name, asIs]));
  for (const [name, tidy] of Object.entries(nested)) known.set(name, tidy);
  return (json) => {
    if (!isObject(json)) return json;
    const members = (isKnown: boolean): JsonObject =>
      Object.fromEntries(
        Object.entries(json).filter(([name]) => known.has(jsonNameOf(name)) === isKnown),
      );
    const tidied = mapValues(withJsonNames(members(true)), (value, name) =>
      known.get(name)?.(value),
    );
    return { ...tidied, ...members(false) };
  };
}

const interfaces = listOf(messageOf('protocolBinding protocolVersion'));
const flow = messageOf('authorizationUrl deviceAuthorizationUrl tokenUrl refreshUrl', {
  pkceRequired: flagFrom,
});
const SCHEME_MEMBERS = 'bearerFormat openIdConnectUrl oauth2MetadataUrl';
const flows = messageOf('', {
  authorizationCode: flow,
  clientCredentials: flow,
  deviceCode: flow,
  implicit: flow,
  password: flow,
});
const scheme = messageOf(SCHEME_MEMBERS, { flows });

const card = messageOf(
  'protocolVersion preferredTransport documentationUrl iconUrl defaultInputModes defaultOutputModes securityRequirements',
  {
    supportedInterfaces: interfaces,
    additionalInterfaces: interfaces,
    supportsAuthenticatedExtendedCard: flagFrom,
    capabilities: messageOf('', {
      streaming: flagFrom,
      pushNotifications: flagFrom,
      stateTransitionHistory: flagFrom,
      extendedAgentCard: flagFrom,
      extensions: listOf(messageOf('', { required: flagFrom })),
    }),
    securitySchemes: mapOf(
      messageOf(SCHEME_MEMBERS, {
        flows,
        apiKeySecurityScheme: scheme,
        httpAuthSecurityScheme: scheme,
        oauth2SecurityScheme: scheme,
        openIdConnectSecurityScheme: scheme,
        mtlsSecurityScheme: scheme,
      }),
    ),
    skills: listOf(messageOf('inputModes outputModes securityRequirements')),
  },
);

/**
 * A copy to read from, with JSON's names in place of Protobuf's, and flags in place of `"True"`.
 * A digest or a signature is never over this.
 */
export function tidyCard(json: JsonObject): JsonObject {
  return card(json) as JsonObject;
}
