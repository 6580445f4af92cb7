// A request that does not ask for A2A 1.0 may come from a 0.3 client, from the reference ARP, or
// from a 1.0 client that sends no version. One card has to suit all three.
import type { AgentCard } from './card.ts';

export type LegacyCard = AgentCard & { security?: Record<string, string[]>[] };

function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

/** What a 0.3 client needs to find the endpoint. */
function endpointFieldsOf(card: AgentCard): object {
  return {
    url: card.supportedInterfaces[0]?.url,
    preferredTransport: 'JSONRPC',
    additionalInterfaces: card.supportedInterfaces
      .filter(({ protocolVersion }) => protocolVersion === '0.3')
      .map(({ url, protocolBinding: transport }) => ({ url, transport })),
    protocolVersion: '0.3.0',
    supportsAuthenticatedExtendedCard: card.capabilities.extendedAgentCard,
  };
}

/** Adds only members that the official 1.0 SDKs leave out of what is signed. */
export function withEndpointFields(card: AgentCard): AgentCard {
  return { ...card, ...endpointFieldsOf(card) };
}

/**
 * A scheme has the members of both versions. The requirements cannot: the reference ARP refuses
 * 1.0's shape, and Python's 1.x client reads `security` only where `securityRequirements` is
 * absent.
 */
export function withLegacyFields(card: AgentCard): LegacyCard {
  const { securityRequirements, securitySchemes = {}, ...rest } = withEndpointFields(card);
  return {
    ...rest,
    securitySchemes: mapValues(securitySchemes, ({ httpAuthSecurityScheme }) => ({
      type: 'http',
      ...httpAuthSecurityScheme,
      scheme: httpAuthSecurityScheme.scheme.toLowerCase(),
      httpAuthSecurityScheme,
    })),
    security: securityRequirements?.map(({ schemes }) => mapValues(schemes, ({ list }) => list)),
  };
}

/** Undoes either of the functions above. */
export function withoutLegacyFields({ security, ...card }: LegacyCard): AgentCard {
  const added = endpointFieldsOf(card);
  const members = Object.entries(card).filter(([name]) => !(name in added));
  const bare = Object.fromEntries(members) as unknown as AgentCard;
  if (!security) return bare;
  return {
    ...bare,
    securitySchemes: mapValues(card.securitySchemes ?? {}, ({ httpAuthSecurityScheme }) => ({
      httpAuthSecurityScheme,
    })),
    securityRequirements: security.map((one) => ({
      schemes: mapValues(one, (list) => ({ list })),
    })),
  };
}

/** The 1.0 card that Python's 1.x client makes of `withLegacyFields`: it reads 0.3's members. */
export function asConvertedBack(card: AgentCard): AgentCard {
  const securitySchemes = mapValues(
    card.securitySchemes ?? {},
    ({ httpAuthSecurityScheme: http }) => ({
      httpAuthSecurityScheme: { ...http, scheme: http.scheme.toLowerCase() },
    }),
  );
  return { ...card, securitySchemes };
}
