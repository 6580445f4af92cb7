import { compileEach } from '@handfast/arp';
import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { dutiesOf, ReplyFilter } from './index.ts';

const { cases } = readVector('arp/obligations.json');
const isForRuntime = ({ obligations }) => /^(summarize|aggregate)_only$/.test(obligations[0].type);

/** The payload as the reference ARP would give it: it wraps text in order to mark it. */
function filtered(payload, obligations) {
  const parts = [typeof payload === 'string' ? { text: payload } : { data: payload }];
  const reply = ReplyFilter.of(obligations, {}).message({ messageId: 'm', parts });
  const [{ text, data }] = reply.parts;
  return data ?? (reply.metadata ? { value: text, ...reply.metadata } : text);
}

describe.skipIf(vectorsMissing)("ARP's obligation vectors", () => {
  it.each(cases.filter((one) => !isForRuntime(one)))('$name', (one) => {
    expect(filtered(one.payload, one.obligations)).toEqual(one.expected);
  });

  it.each(cases.filter(isForRuntime))('leaves to the runtime: $name', ({ obligations }) => {
    expect(dutiesOf(obligations).runtime).toEqual(obligations);
  });

  it('enforces a placeholder by its filled copy, and never without one', () => {
    const { payload, obligations, expected, scope_selections } = readVector(
      'arp/upstream-weaknesses.json',
    ).cases.find(({ name }) => name.startsWith('catalog allowlist'));
    const [scope] = compileEach(
      scope_selections,
      'did:web:b',
      readVector('arp/scope-catalog.json'),
    );
    expect(filtered(payload, [...obligations, ...scope.filledObligations])).toEqual(expected);
    expect(dutiesOf(obligations).faults).toHaveLength(1);
  });
});
