import { Scope } from '@handfast/arp';
import { GuardrailRef } from '@handfast/decision';
import { z } from 'zod';
import { ApprovalOutcome } from '../obligations.ts';
import type { EventDefinitions } from './event.ts';

const decided = z.object({ decisionId: z.string(), connectionId: z.string() });
const call = decided.extend({ caller: z.string(), callee: z.string(), taskId: z.string() });

/** The part of policy's log that is about guardrails, scopes and obligations. */
export const RULE_EVENTS = {
  GuardrailSet: { data: GuardrailRef.extend({ agent: z.string().nullable(), source: z.string() }) },
  GuardrailRemoved: { data: z.object({ name: z.string() }) },
  ScopesImported: { data: z.object({ scopes: z.array(Scope) }) },
  ScopeRemoved: { data: z.object({ id: z.string() }) },
  /** The caller names the action, so the log holds only its digest. */
  ApprovalRequested: { data: call.extend({ actionDigest: z.string(), expiresAt: z.string() }) },
  /** 0.1.0 did not name the task. */
  ApprovalSettled: {
    data: decided.extend({ taskId: z.string().optional(), outcome: ApprovalOutcome }),
  },
  PrincipalNotified: { data: call },
} satisfies EventDefinitions;
