import {
  DescribeGatewayKeys,
  GetMasterKey,
  LONG_TIMEOUT_MS,
  MasterKeyStatus,
  OwnerRotation,
  PreviewOwnerRotation,
  RotateGatewayKeys,
  RotateLedgerKey,
  RotateOwner,
  Rotation,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const Rewrapped = MasterKeyStatus.extend({
  secrets: z.int().describe('How many this request sealed again.'),
  resumed: z.boolean().describe('Whether it finished a rewrap that was cut off.'),
});

const Named = z.object({ kind: z.string(), name: z.string() });
const Exposed = Named.extend({ remedy: z.string() });
export type Exposed = z.infer<typeof Exposed>;

export const KEY_ROUTES = {
  showMasterKey: forwardTo(GetMasterKey, {
    method: 'GET',
    path: '/v1/keys/master',
    summary: 'Show which master key is in use, and whether an earlier one is still needed.',
    roles: ['auditor'],
    input: z.object({}),
  }),
  rewrap: {
    method: 'POST',
    path: '/v1/keys/rewrap',
    summary: 'Seal every stored secret again, so that only the present master key opens it.',
    input: z.object({
      newKey: z.boolean().default(false).describe('Under `handfast up`: make a master key first.'),
    }),
    output: Rewrapped,
    timeoutMs: LONG_TIMEOUT_MS,
  },
  rotateLedgerKey: forwardTo(RotateLedgerKey, {
    method: 'POST',
    path: '/v1/audit/key/rotate',
    summary: "Replace the ledger's key, by a record that both keys sign.",
    input: z.object({}),
    timeoutMs: RotateLedgerKey.timeoutMs,
  }),
  listGatewayKeys: forwardTo(DescribeGatewayKeys, {
    method: 'GET',
    path: '/v1/keys/gateway',
    summary: 'List the keys with which the gateway signs in its own name, and when each does.',
    roles: ['auditor'],
    input: z.object({}),
  }),
  rotateGatewayKeys: forwardTo(RotateGatewayKeys, {
    method: 'POST',
    path: '/v1/keys/gateway/rotate',
    summary: 'Replace the keys that sign statements for runtimes, and registry records.',
    input: Rotation.pick({ overlapSeconds: true }),
    request: (input) => ({ ...input, purposes: ['statement' as const, 'receipt' as const] }),
  }),
  rotateWitnessKey: forwardTo(RotateGatewayKeys, {
    method: 'POST',
    path: '/v1/witness/key/rotate',
    summary: "Replace the key with which this gateway cosigns others' logs.",
    input: z.object({}),
    request: ({ actor }) => ({ actor, purposes: ['witness' as const], overlapSeconds: 0 }),
  }),
  showOwnerKey: forwardTo(PreviewOwnerRotation, {
    method: 'GET',
    path: '/v1/owners/{owner}/key',
    summary: "Show an owner's key, and the guardrails, grants and terms that name its DID.",
    roles: ['auditor'],
    input: PreviewOwnerRotation.request,
  }),
  // Not for owners, who could otherwise shed a guardrail that names their DID.
  rotateOwnerKey: forwardTo(RotateOwner, {
    method: 'POST',
    path: '/v1/owners/{owner}/key/rotate',
    summary: "Replace an owner's key, and sign its agents' terms again.",
    input: OwnerRotation,
    timeoutMs: LONG_TIMEOUT_MS,
  }),
  rotateAllKeys: {
    method: 'POST',
    path: '/v1/keys/rotate',
    summary: 'Replace every key that the gateway holds.',
    input: Rotation.pick({ overlapSeconds: true }).extend({
      compromised: z.boolean().default(false).describe('They are stolen, so nothing overlaps.'),
    }),
    output: z.object({
      key: z.string().nullable().describe("The ledger's new key."),
      rotated: z.array(Named),
      held: z.array(Named).describe('Left alone, since their owners hold them.'),
      failed: z.array(Named.extend({ error: z.string() })),
      replace: z.array(Exposed).describe('What is left for you, or others, to replace.'),
    }),
    timeoutMs: LONG_TIMEOUT_MS,
  },
} as const satisfies Record<string, Route>;
