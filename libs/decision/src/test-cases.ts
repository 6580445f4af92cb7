import { type Message, Part } from '@handfast/a2a';
import { ARP_EXTENSION_URI, Did } from '@handfast/arp';
import type { CedarEngine } from '@handfast/cedar';
import { sha256 } from '@handfast/evidence';
import { z } from 'zod';
import { callFactsOf } from './call-facts.ts';
import { decideCall } from './decide-call.ts';
import { type Decision, Reason } from './decision.ts';
import { guardrailOf } from './guardrails.ts';
import type { DecisionInputs, Party } from './inputs.ts';
import { COUNTERS, keyOfGauge } from './meters.ts';
import { rulesOf } from './rules.ts';

const Keyword = z.string().trim().toLowerCase();

/** A call, and what a policy or guardrail should make of it. */
export const TestCase = z.strictObject({
  name: z.string().trim().min(1),
  expect: Keyword.pipe(z.enum(['allow', 'deny'])),
  reason: Keyword.pipe(Reason).optional(),
  text: z.string().optional(),
  data: z.unknown().optional(),
  parts: z.array(Part).optional(),
  action: z.string().trim().optional(),
  resource: z.unknown().optional(),
  context: z.unknown().optional(),
  enforcesActions: z.boolean().default(false),
  caller: z.string().trim().pipe(Did).default('did:web:caller.example'),
  owner: Keyword.default(''),
  labels: z.record(Keyword, z.coerce.string().trim()).default({}),
  callee: z.string().trim().pipe(Did).default('did:web:agent.example'),
  user: z
    .strictObject({
      sub: z.string().trim(),
      issuer: Keyword.default(''),
      groups: z.array(z.string().trim()).default([]),
    })
    .optional(),
  time: z
    .string()
    .trim()
    .overwrite((text) => text.toUpperCase().replace(' ', 'T'))
    .pipe(
      z.iso.datetime({
        offset: true,
        error: 'expected a time with its zone, such as 2030-01-31T09:00:00Z',
      }),
    )
    .default('2030-01-07T12:00:00Z'),
  counters: z.partialRecord(z.enum(Object.keys(COUNTERS)), z.int().min(0)).default({}),
});
export type TestCase = z.infer<typeof TestCase>;

export interface TestResult extends Pick<Decision, 'decision' | 'reason' | 'rules' | 'errors'> {
  name: string;
  passed: boolean;
  expected: string;
}

function messageOf({ text, data, parts = [], action, resource, context }: TestCase): Message {
  const given = [
    ...(text === undefined ? [] : [{ text }]),
    ...(data === undefined ? [] : [{ data }]),
    ...parts,
  ];
  const isTyped = [action, resource, context].some((member) => member !== undefined);
  return {
    messageId: 'test',
    role: 'ROLE_USER',
    parts: given.length > 0 ? given : [{ text: '' }],
    metadata: isTyped ? { [ARP_EXTENSION_URI]: { action, resource, context } } : undefined,
  };
}

function usageOf({ counters }: TestCase): DecisionInputs['usage'] {
  return Object.fromEntries(
    Object.entries(COUNTERS).map(([name, gauge]) => [
      keyOfGauge(gauge),
      (counters[name] ?? 0) * (gauge.meter === 'cents' ? 100 : 1),
    ]),
  );
}

/** Decides the case as the gateway would. A guardrail is tried on a connection that permits all. */
export function runTestCase(
  engine: CedarEngine,
  source: string,
  kind: 'policy' | 'guardrail',
  test: TestCase,
): TestResult {
  const { name, caller, callee, time, enforcesActions } = test;
  const policy = kind === 'policy' ? source : 'permit (principal, action, resource);';
  const guardrails =
    kind === 'policy' ? [] : [guardrailOf({ name: 'guardrail', version: 1, source })];
  const terms = {
    connection_id: 'conn_test',
    issuer: 'did:web:owner.example',
    subject: callee,
    audience: caller,
    purpose: name,
    cedar_policies: [policy],
    obligations: [],
    scope_catalog_version: 'v1',
    expires: '9999-01-01T00:00:00Z',
  };
  const termsDigest = sha256(policy);
  const rules = rulesOf(engine, terms, termsDigest, guardrails);
  const partyOf = (did: string): Party & { snapshot: string } => ({
    did,
    agentId: did,
    status: 'active',
    snapshot: '',
  });
  const inputs: DecisionInputs = {
    format: 1,
    time,
    callee: partyOf(callee),
    token: { check: 'genuine', status: 'active', termsDigest, caller: partyOf(caller) },
    membership: { owner: test.owner, labels: test.labels },
    user: test.user && { ...test.user, check: 'valid', iss: '' },
    call: callFactsOf(messageOf(test), rules, time),
    guardrails,
    runtime: { enforcesActions, obligations: [] },
    usage: usageOf(test),
  };
  const { decision, reason, rules: fired, errors } = decideCall(inputs, rules);
  // A denial that comes from a slip in the rule or the case would pass for the wrong reason.
  const isAsExpected = test.reason
    ? test.reason === reason
    : ['permitted', 'policy_denied', 'guardrail_denied'].includes(reason);
  const passed = decision === test.expect && isAsExpected;
  return {
    name,
    passed,
    expected: test.reason ?? test.expect,
    decision,
    reason,
    rules: fired,
    errors,
  };
}
