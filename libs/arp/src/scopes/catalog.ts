import { portable } from '@handfast/json';
import { z } from 'zod';

const Params = z.record(z.string(), z.unknown()).default({});

export const ScopeSelection = portable(
  z.object({ id: z.string().min(1).max(128), params: Params }),
);
export type ScopeSelection = z.infer<typeof ScopeSelection>;

export const Obligation = portable(z.object({ type: z.string().min(1).max(128), params: Params }));
export type Obligation = z.infer<typeof Obligation>;

export const ScopeParameter = z.object({
  name: z.string().regex(/^[a-z]\w{0,63}$/i),
  type: z.string().max(64),
  required: z.boolean().default(false),
  default: z.unknown().optional(),
  validation: z.union([z.string(), z.array(z.string())]).optional(),
  /** Ours, not ARP's: another parameter that must be given with this one. */
  requires: z.string().optional(),
  /** Ours too: an earlier list parameter that must hold this one's value. */
  among: z.string().optional(),
});
export type ScopeParameter = z.infer<typeof ScopeParameter>;

const ScopeId = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_.-]{0,127}$/, 'expected an id such as files.read');
const Text = z.string().max(2_000);

export const Scope = z.object({
  id: ScopeId,
  version: Text.default('1.0.0'),
  label: Text,
  description: Text.default(''),
  category: Text.default('other'),
  risk: z.enum(['low', 'medium', 'high', 'critical']),
  parameters: z.array(ScopeParameter).max(32).default([]),
  cedar_template: z.string().min(1).max(8_192),
  consent_text_template: Text.min(1),
  obligations_forced: z.array(Obligation).max(32).default([]),
  implies: z.array(ScopeId).max(64).default([]),
  conflicts_with: z.array(ScopeId).max(64).default([]),
  tier_gate: Text.optional(),
  step_up_required: z.boolean().default(false),
});
export type Scope = z.infer<typeof Scope>;

export interface Catalog {
  version: string;
  updated_at: string;
  scope_count: number;
  checksum: string;
  scopes: Scope[];
}
