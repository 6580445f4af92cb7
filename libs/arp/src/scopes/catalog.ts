import { z } from 'zod';
import { checksumOf } from '../encoding.ts';
import { portable } from '../portable.ts';

const Params = z.record(z.string(), z.unknown()).default({});

export const ScopeSelection = portable(
  z.object({ id: z.string().min(1).max(128), params: Params }),
);
export type ScopeSelection = z.infer<typeof ScopeSelection>;

export const Obligation = portable(z.object({ type: z.string().min(1).max(128), params: Params }));
export type Obligation = z.infer<typeof Obligation>;

export interface ScopeParameter {
  name: string;
  type: string;
  required: boolean;
  default?: unknown;
  validation?: string | string[];
}

export interface Scope {
  id: string;
  version: string;
  label: string;
  description: string;
  category: string;
  risk: 'low' | 'medium' | 'high' | 'critical';
  parameters: ScopeParameter[];
  cedar_template: string;
  consent_text_template: string;
  obligations_forced: Obligation[];
  implies: string[];
  conflicts_with: string[];
  step_up_required: boolean;
}

export interface Catalog {
  version: string;
  updated_at: string;
  scope_count: number;
  checksum: string;
  scopes: Scope[];
}

export const CONVERSE_SCOPE = 'a2a.converse';

const scopes: Scope[] = [
  {
    id: CONVERSE_SCOPE,
    version: '1.0.0',
    label: 'Converse',
    description: 'The peer may send the agent any message, and read its replies.',
    category: 'messaging',
    risk: 'medium',
    parameters: [],
    cedar_template: `permit (
  principal == Agent::"{{audience_did}}",
  action == Action::"relay_to_principal",
  resource == Principal::"self"
);`,
    consent_text_template: 'Send any message to the agent and read its replies.',
    obligations_forced: [],
    implies: [],
    conflicts_with: [],
    step_up_required: false,
  },
];

export const BUILT_IN_CATALOG: Catalog = {
  version: 'v1',
  updated_at: '2026-12-25T00:00:00Z',
  scope_count: scopes.length,
  checksum: checksumOf(scopes),
  scopes,
};
