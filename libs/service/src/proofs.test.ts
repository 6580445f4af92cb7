import { envelopeOf, verifyRecord } from '@handfast/arpa';
import { publicKeyOf, signingWith, toJwk } from '@handfast/signing';
import { expect, it } from 'vitest';
import { Proofs } from './proofs.ts';

const seed = Buffer.alloc(32, 7);
const key = toJwk(publicKeyOf(seed), 'receipt-1');
const identity: any = {
  call: async (_, { text }) => (text ? { signature: await signingWith(seed)(text) } : key),
};

it('signs the bytes that release 0.1.0 signed', async () => {
  const record = await new Proofs({ HANDFAST_PUBLIC_URL: 'https://gateway.test' }, identity).sign(
    envelopeOf(['agent', 'one'], { issuer: 'Zoë', subject: 'ada', time: '2026-10-01T12:00:00Z' }),
  );
  expect(record.proof?.value).toMatchInlineSnapshot(
    `"eyJhbGciOiJFZERTQSIsInR5cCI6ImFycGEtcmVjb3JkK2p3cyIsImtpZCI6InJlY2VpcHQtMSJ9..gZ2O8MugTaACpuczhJo9E0jC_EkDInzjbp4d0hu8ZsvCVZ-ELGaBr9PBEjjzIgtFYWbW1O1va2OoEB-sy4D8CA"`,
  );
  expect(verifyRecord(record, { keys: [key] })).toBe(true);
  expect(verifyRecord(record, { keys: [{ ...key, kid: 'receipt-2' }] })).toBe(false);
});
