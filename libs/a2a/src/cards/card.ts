import type { JsonObject } from '../json.ts';

export interface AgentSkill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
  inputModes?: string[];
  outputModes?: string[];
}

export interface AgentExtension {
  uri: string;
  description?: string;
  required?: boolean;
  params?: JsonObject;
}

/** An A2A 1.0 card, as JSON. */
export interface AgentCard {
  name: string;
  description: string;
  version: string;
  provider?: { organization: string; url: string };
  documentationUrl?: string;
  iconUrl?: string;
  supportedInterfaces: { url: string; protocolBinding: string; protocolVersion: string }[];
  capabilities: {
    streaming?: boolean;
    pushNotifications?: boolean;
    extendedAgentCard?: boolean;
    extensions?: AgentExtension[];
  };
  securitySchemes?: JsonObject;
  securityRequirements?: JsonObject[];
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: AgentSkill[];
  signatures?: { protected: string; signature: string }[];
}

/** What a 0.3 client needs to find the endpoint. A2A 1.0 has no such members, so none is signed. */
function legacyFieldsOf(card: AgentCard): JsonObject {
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

export function withLegacyFields(card: AgentCard): AgentCard {
  return { ...card, ...legacyFieldsOf(card) };
}

export function withoutLegacyFields(card: AgentCard): JsonObject {
  const legacy = legacyFieldsOf(card);
  return Object.fromEntries(Object.entries(card).filter(([name]) => !(name in legacy)));
}
