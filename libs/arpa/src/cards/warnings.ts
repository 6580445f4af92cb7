import { isObject } from '@handfast/a2a';
import type { CardJson } from './card-schema.ts';

const MAX_WARNINGS = 50;
const MAX_WARNING_LENGTH = 300;
const BINDINGS = ['JSONRPC', 'GRPC', 'HTTP+JSON'];
const REQUIRED = ['capabilities', 'defaultInputModes', 'defaultOutputModes', 'skills'] as const;
const RESPELT =
  'The card has names in snake_case, or flags written as text. Not every client reads those.';

function* interfaceWarnings(card: CardJson): Generator<string> {
  if (!card.supportedInterfaces?.length) {
    yield 'supportedInterfaces is missing, so the card is read as one from before A2A 1.0.';
    if (!card.protocolVersion) yield 'protocolVersion is missing, and is taken to be 0.2.';
    else if (!/^\s*v?0\./.test(card.protocolVersion))
      yield 'protocolVersion is 1.0 or later in a card of the earlier layout, so the agent may speak only 0.3.';
  }
  for (const [at, entry] of (card.supportedInterfaces ?? []).entries()) {
    const { protocolBinding: binding, protocolVersion } = entry;
    const field = `supportedInterfaces[${at}]`;
    if (!binding) yield `${field}.protocolBinding is missing, and is taken to be JSONRPC.`;
    else if (!BINDINGS.includes(binding) && !URL.canParse(binding))
      yield `${field}.protocolBinding is not one of ${BINDINGS.join(', ')}, nor a URI.`;
    if (!protocolVersion) yield `${field}.protocolVersion is missing.`;
  }
}

function* securityWarnings(card: CardJson): Generator<string> {
  if (!card.supportedInterfaces?.length) return;
  if (card.security && !card.securityRequirements)
    yield 'security is the name from before A2A 1.0, and is read as securityRequirements.';
  for (const [name, scheme] of Object.entries(card.securitySchemes ?? {})) {
    if (!isObject(scheme) || !Object.keys(scheme).some((key) => key.endsWith('SecurityScheme')))
      yield `securitySchemes.${name} does not have the shape of an A2A 1.0 scheme.`;
  }
}

function* contentWarnings(card: CardJson): Generator<string> {
  for (const name of ['description', 'version'] as const)
    if (typeof card[name] !== 'string') yield `${name} is missing, or is not text.`;
  for (const name of REQUIRED) if (!card[name]) yield `${name} is missing.`;
  for (const name of ['defaultInputModes', 'defaultOutputModes'] as const) {
    const odd = card[name]?.find((mode) => !mode.includes('/'));
    if (odd !== undefined) yield `${name} holds "${odd}", which is not a media type.`;
  }
  const seen = new Set<string>();
  for (const [at, { id }] of (card.skills ?? []).entries()) {
    if (seen.has(id)) yield `skills[${at}].id repeats that of an earlier skill, and is ignored.`;
    seen.add(id);
  }
}

/** The ways in which a readable card departs from A2A 1.0. */
export function warningsOf(card: CardJson, unknown: string[], isRespelt: boolean): string[] {
  return [
    ...(isRespelt ? [RESPELT] : []),
    ...interfaceWarnings(card),
    ...securityWarnings(card),
    ...contentWarnings(card),
    ...unknown.map((name) => `${name} is not a member that A2A defines.`),
  ]
    .slice(0, MAX_WARNINGS)
    .map((warning) => clip(warning, MAX_WARNING_LENGTH));
}

/** Cuts between characters, since half of a surrogate pair could not be stored. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
