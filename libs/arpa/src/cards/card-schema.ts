import { z } from 'zod';

const name = z.string().trim().min(1);
/** Real cards write null for what they lack. */
const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema
    .nullish()
    .transform((value) => value ?? undefined)
    .optional();
const modes = optional(z.array(z.string()));
const requirements = optional(z.array(z.record(z.string(), z.unknown())));

const Interface = z.object({
  url: name,
  protocolBinding: optional(z.string()),
  transport: optional(z.string()),
  protocolVersion: optional(z.string()),
  tenant: optional(z.string()),
});
export type InterfaceJson = z.infer<typeof Interface>;

const decoration = z.unknown().optional();

export const SkillJson = z.looseObject({
  id: name,
  name: decoration,
  description: decoration,
  tags: decoration,
  examples: decoration,
  inputModes: modes,
  outputModes: modes,
  securityRequirements: requirements,
  security: requirements,
});

const Extension = z.object({
  uri: name,
  required: optional(z.boolean()),
  params: z.unknown().optional(),
});

/** The members that A2A has defined, in any version from 0.2 to 1.0. Others are kept. */
export const CardJson = z.looseObject({
  name,
  description: decoration,
  version: decoration,
  provider: decoration,
  iconUrl: decoration,
  documentationUrl: decoration,
  signatures: decoration,
  supportedInterfaces: optional(z.array(Interface)),
  additionalInterfaces: optional(z.array(Interface)),
  url: optional(z.string()),
  preferredTransport: optional(z.string()),
  protocolVersion: optional(z.string()),
  capabilities: optional(z.looseObject({ extensions: optional(z.array(Extension)) })),
  supportsAuthenticatedExtendedCard: optional(z.boolean()),
  securitySchemes: optional(z.record(z.string(), z.unknown())),
  securityRequirements: requirements,
  security: requirements,
  defaultInputModes: modes,
  defaultOutputModes: modes,
  skills: optional(z.array(SkillJson)),
});
export type CardJson = z.infer<typeof CardJson>;
