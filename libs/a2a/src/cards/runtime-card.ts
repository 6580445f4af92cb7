import { HandfastError } from '@handfast/errors';
import { z } from 'zod';
import { describeIssue, findUnportable, isObject } from '../json.ts';
import { Metadata } from '../model.ts';
import { credentialHeaderOf } from './credentials.ts';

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
  url: text,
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
  interface: RuntimeInterface;
  credentialHeader?: string;
};

const BINDINGS = [
  ['JSONRPC', /^json-?rpc$/i],
  ['HTTP+JSON', /^(http[+_-]json|rest)$/i],
] as const;

function interfaceOf(
  card: z.infer<typeof Endpoints>,
  streaming: boolean,
): RuntimeInterface | undefined {
  const { url, preferredTransport: transport, protocolVersion } = card;
  // Before 1.0 the endpoint stood at the top of the card. Version 0.2 has 0.3's methods and bodies.
  const legacy = [...(url ? [{ url, transport }] : []), ...(card.additionalInterfaces ?? [])];
  const offered: (Partial<z.infer<typeof Interface>> & { url: string })[] = [
    ...(card.supportedInterfaces ?? []).map((entry) => ({
      ...entry,
      protocolVersion: entry.protocolVersion ?? '1.0',
    })),
    ...legacy.map((entry) => ({ ...entry, protocolVersion: protocolVersion ?? '0.3' })),
  ];
  const usable = BINDINGS.flatMap(([binding, spelling]) =>
    offered
      .filter((entry) => spelling.test(entry.protocolBinding ?? entry.transport ?? 'JSONRPC'))
      .map(({ url, tenant, protocolVersion: version = '' }): RuntimeInterface => ({
        url,
        binding,
        dialect: /^v?0\./.test(version) ? '0.3' : '1.0',
        tenant,
        streaming,
      })),
  );
  return usable.find(({ dialect }) => dialect === '1.0') ?? usable[0];
}

/** Reads the card of an agent of any A2A version, and picks the interface to call it on. */
export function readRuntimeCard(json: unknown): RuntimeCard {
  const invalid = (problem: string): HandfastError =>
    new HandfastError('card_invalid', `The agent's card ${problem}.`);
  if (!isObject(json)) throw invalid('is not a JSON object');
  const unportable = findUnportable(json);
  if (unportable) throw invalid(`holds ${unportable}`);
  const { data, error } = Description.extend(Endpoints.shape).safeParse(json);
  if (error) throw invalid(`is not valid: ${describeIssue(error)}`);
  const chosen = interfaceOf(data, data.capabilities?.streaming ?? false);
  if (!chosen)
    throw invalid('names no JSON-RPC or HTTP+JSON endpoint in supportedInterfaces or url');
  return {
    ...Description.parse(json),
    interface: chosen,
    credentialHeader: credentialHeaderOf(json),
  };
}
