import { signingWith } from '@handfast/signing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Statements } from './statements.ts';

const sign = signingWith(Buffer.alloc(32, 7));
const identity: any = {
  onNotice() {},
  call: async (_, { text }) =>
    text ? { signature: await sign(text) } : { alg: 'EdDSA', kid: 'statement-1' },
};

it('signs the bytes that release 0.1.0 signed', async () => {
  vi.setSystemTime('2026-10-01T12:00:00Z');
  onTestFinished(() => void vi.useRealTimers());
  const access = { connectionId: 'conn_1', caller: 'did:web:ada.test', callee: 'did:web:bo.test' };
  const statement = await new Statements(identity).for(
    { access, turn: { permit: { action: 'grüßen' } } } as any,
    { publicUrl: 'https://gateway.test' } as any,
  );
  expect(statement.split('.')[2]).toMatchInlineSnapshot(
    `"28TzJOfclQVHNe3Tt-L_xag40PZCGb_tGULa9aOw4zIXABcge1anA6MNXv0zWyKTK_F1OXzS7vkBAgutjW89Aw"`,
  );
});
