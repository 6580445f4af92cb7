import {
  GetMasterKey,
  LONG_TIMEOUT_MS,
  MasterKeyStatus,
  RotateGatewayKeys,
  RotateLedgerKey,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const Rewrapped = MasterKeyStatus.extend({
  secrets: z.int().describe('How many this request sealed again.'),
  resumed: z.boolean().describe('Whether it finished a rewrap that was cut off.'),
});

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
  rotateGatewayKeys: forwardTo(RotateGatewayKeys, {
    method: 'POST',
    path: '/v1/keys/gateway/rotate',
    summary: 'Replace the keys that sign statements for runtimes, and registry records.',
    input: RotateGatewayKeys.request.pick({ overlapSeconds: true }),
    request: (input) => ({ ...input, purposes: ['statement' as const, 'receipt' as const] }),
  }),
} as const satisfies Record<string, Route>;
