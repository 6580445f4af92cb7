import { HandfastError } from '@handfast/errors';
import { findUnportable } from '@handfast/json';
import { z } from 'zod';
import { describeIssue, isObject } from '../json.ts';
import { Metadata } from '../model.ts';
import { credentialHeaderOf, type SchemeKind, schemesAskedBy } from './credentials.ts';
import { tidyCard } from './tidy-card.ts';

/** Real cards are untidy, and a wrong decoration is no reason to refuse the agent. */
function ifValid<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

const text = z.string().trim().min(1);
const texts = ifValid(z.array(z.string()));

const Skill = z.object({
  id: text,
  name: ifValid(text),
  description: ifValid(text),
  tags: texts,
  examples: texts,
  inputModes: texts,
  outputModes: texts,
});

const Interface = z.object({
  url: ifValid(text),
  protocolBinding: ifValid(text),
  transport: ifValid(text),
  protocolVersion: ifValid(text),
  tenant: ifValid(text),
});

const Extension = z.object({
  uri: text,
  description: ifValid(text),
  required: ifValid(z.boolean()),
  params: ifValid(Metadata),
});

const Description = z.object({
  name: text,
  description: ifValid(text),
  version: ifValid(text),
  provider: ifValid(z.object({ organization: text, url: text })),
  documentationUrl: ifValid(text),
  iconUrl: ifValid(text),
  capabilities: z
    .object({ streaming: ifValid(z.boolean()), extensions: z.array(Extension).nullish() })
    .nullish(),
  defaultInputModes: texts,
  defaultOutputModes: texts,
  skills: z.array(Skill).nullish(),
});

const Endpoints = z.object({
  supportedInterfaces: z.array(Interface).nullish(),
  additionalInterfaces: z.array(Interface).nullish(),
  url: ifValid(text),
  preferredTransport: ifValid(text),
  protocolVersion: ifValid(text),
});

export const RuntimeInterface = z.object({
  url: z.string(),
  binding: z.enum(['JSONRPC', 'HTTP+JSON']),
  dialect: z.enum(['1.0', '0.3']),
  tenant: z.string().optional(),
  streaming: z.boolean(),
});
export type RuntimeInterface = z.infer<typeof RuntimeInterface>;

export type RuntimeDescription = Partial<z.infer<typeof Description>> & { name: string };
export type RuntimeCard = RuntimeDescription & {
  /** Its `url` is as the card has it, and empty if the card names none. */
  interface: RuntimeInterface;
  /** The card leaves it open whether the agent speaks 1.0 or 0.3. */
  isDialectUnsure: boolean;
  credentialHeader?: string;
  /** The alternatives, each of which lists what a caller must show. None if the agent is open. */
  asksFor: SchemeKind[][];
};

/** A schema is compiled at its first use, so this is not made for each card. */
const WholeCard = Endpoints.loose();

const BINDINGS = [
  ['JSONRPC', /^json-?rpc$/i],
  ['HTTP+JSON', /^(http[+_-]json|rest)$/i],
] as const;

type Offer = Partial<z.infer<typeof Interface>> &
  Pick<RuntimeInterface, 'dialect'> & { isSure: boolean };

const isLegacy = (version: string): boolean => /^v?0\./.test(version);

function offersOf(card: z.infer<typeof Endpoints>): Offer[] {
  const { url, preferredTransport: transport, protocolVersion } = card;
  const listed = (card.supportedInterfaces ?? []).map((entry): Offer => ({
    ...entry,
    dialect: isLegacy(entry.protocolVersion ?? '1.0') ? '0.3' : '1.0',
    isSure: entry.protocolVersion !== undefined || !isLegacy(protocolVersion ?? '1.0'),
  }));
  // Before 1.0 the endpoint stood at the top of the card. Version 0.2 has 0.3's methods and bodies.
  // Many such cards say 1.0, which is more often their author's own version than the protocol's.
  const legacy = [...(url ? [{ url, transport }] : []), ...(card.additionalInterfaces ?? [])];
  const isSure = isLegacy(protocolVersion ?? '0.3');
  const all = [...listed, ...legacy.map((entry): Offer => ({ ...entry, dialect: '0.3', isSure }))];
  if (all.length > 0) return all;
  return [{ transport, dialect: '0.3', isSure: isLegacy(protocolVersion ?? '1.0') }];
}

const pathOf = (url = ''): string | undefined =>
  URL.parse(url, 'http://host')?.pathname.replace(/\/+$/, '');

function chosenOf(
  offers: Offer[],
  endpoint: string | undefined,
): (Offer & Pick<RuntimeInterface, 'binding'>) | undefined {
  const usable = BINDINGS.flatMap(([binding, spelling]) =>
    offers
      .filter((entry) => spelling.test(entry.protocolBinding ?? entry.transport ?? 'JSONRPC'))
      .map((entry) => ({ ...entry, binding })),
  );
  const meant = usable.filter(({ url }) => endpoint && pathOf(url) === pathOf(endpoint));
  const among = meant.length > 0 ? meant : usable;
  const chosen = among.find(({ dialect }) => dialect === '1.0') ?? among[0];
  if (chosen || !endpoint) return chosen;
  return { binding: 'JSONRPC', dialect: '0.3', isSure: false };
}

const invalid = (problem: string): HandfastError =>
  new HandfastError('card_invalid', `The agent's card ${problem}.`);

function parsed<Value>(schema: z.ZodType<Value>, json: unknown): Value {
  if (!isObject(json)) throw invalid('is not a JSON object');
  const unportable = findUnportable(json);
  if (unportable) throw invalid(`holds ${unportable}`);
  const { data, error } = schema.safeParse(tidyCard(json));
  if (error) throw invalid(`is not valid: ${describeIssue(error)}`);
  return data;
}

/** What a card of any A2A version says of its agent, apart from how to call it. */
export function readDescription(json: unknown): RuntimeDescription {
  return parsed(Description, json);
}

/** Picks the interface to call an agent on: the one at `endpoint`, if the operator has named one. */
export function readRuntimeCard(json: unknown, endpoint?: string): RuntimeCard {
  const description = readDescription(json);
  const card = parsed(WholeCard, json);
  const chosen = chosenOf(offersOf(card), endpoint);
  if (!chosen)
    throw invalid('names no JSON-RPC or HTTP+JSON endpoint in supportedInterfaces or url');
  const { url = '', binding, dialect, tenant, isSure } = chosen;
  const streaming = description.capabilities?.streaming ?? false;
  return {
    ...description,
    interface: { url, binding, dialect, tenant, streaming },
    isDialectUnsure: !isSure,
    credentialHeader: credentialHeaderOf(card),
    asksFor: schemesAskedBy(card),
  };
}
