import { describe, expect, it } from 'vitest';
import { ReplyFilter } from './index.ts';

const recipient = { connection_id: 'conn_test', caller: 'did:web:bob.agent', task_id: 't' };
const filterOf = (...obligations) => ReplyFilter.of(obligations, recipient);
const PHONES = { type: 'redact_regex', params: { pattern: '555-\\d{4}' } };
const SECRET = { type: 'redact_fields', params: { fields: ['rows.secret'] } };
const NAMES = { type: 'redact_fields_except', params: { allowlist: ['name'] } };
const WITHHELD = { text: expect.stringMatching(/^\[withheld: /), metadata: { _withheld: true } };

const messageOf = (parts) => ({ messageId: 'm', role: 'ROLE_AGENT', parts });
const shown = (obligation, ...parts) => filterOf(obligation).message(messageOf(parts)).parts;
const chunk = (part, rest = {}) => ({
  artifactUpdate: { artifact: { artifactId: 'a', parts: [part] }, ...rest },
});
const status = (state) => ({ statusUpdate: { status: { state: `TASK_STATE_${state}` } } });
const partsOf = (updates) => updates.flatMap((one) => one.artifactUpdate?.artifact.parts ?? []);

describe('a redaction', () => {
  it('costs nothing where no obligation touches replies', () => {
    expect(filterOf({ type: 'notify_principal', params: {} })).toBeUndefined();
  });

  it.each([[PHONES], [SECRET], [NAMES]])('withholds files under $type', (obligation) => {
    const files = [{ raw: 'AA==', filename: 'a' }, { url: 'https://files.test/a' }];
    expect(shown(obligation, ...files)).toEqual([WITHHELD, WITHHELD]);
  });

  it('finds fields in JSON that is sent as text, and withholds text that only quotes them', () => {
    const json = '{"rows": [{"id": 1, "secret": "a"}], "rows.secret": "b"}';
    expect(shown(SECRET, { text: json })).toEqual([{ text: '{"rows":[{"id":1}]}' }]);
    expect(shown(SECRET, { text: `Here: ${json}` })).toEqual([WITHHELD]);
    expect(shown(SECRET, { text: 'Two rows.' })).toEqual([{ text: 'Two rows.' }]);
  });

  it('lets through an allow-list only what it names', () => {
    const rows = [{ name: 'Ann', phone: '1' }];
    expect(shown(NAMES, { data: rows }, { text: 'Ann: 1' }, { data: ['1'] })).toEqual([
      { data: [{ name: 'Ann' }] },
      WITHHELD,
      WITHHELD,
    ]);
  });

  it('matches across text parts, and in keys, numbers, names and metadata', () => {
    const filter = filterOf({ type: 'redact_regex', params: { pattern: '\\d{4}' } });
    const metadata = { note: 'x1234' };
    const parts = [{ text: '12' }, { text: '34' }, { data: { k1234: [1234, 12] }, metadata }];
    const artifacts = [{ artifactId: 'a', name: '1234', description: '1234', parts, metadata }];
    const status = { state: 'TASK_STATE_COMPLETED', message: messageOf([{ text: '1234' }]) };
    const task = filter.task({ id: 'r', status, artifacts, history: [status.message], metadata });
    expect(JSON.stringify(task)).not.toContain('1234');
    expect(task.artifacts[0].parts).toMatchObject([
      { text: '[redacted]' },
      { data: { 'k[redacted]': ['[redacted]', 12] } },
    ]);
  });

  it('puts in its replacement as it is written', () => {
    const params = { pattern: '(a+)+$', replacement: '$1$0' };
    const text = `${'a'.repeat(5_000)}!😀aa`;
    expect(shown({ type: 'redact_regex', params }, { text })).toEqual([
      { text: text.replace(/aa$/, () => '$1$0') },
    ]);
  });
});

describe('a stream', () => {
  const text = 'call 555-0100 or 555-0199';

  it('hides a match wherever it is cut', () => {
    for (let cut = 0; cut <= text.length; cut += 1) {
      const filter = filterOf(PHONES);
      expect(filter.updates([chunk({ text: text.slice(0, cut) })])).toEqual([]);
      const rest = chunk({ text: text.slice(cut) }, { append: true, lastChunk: true });
      expect(partsOf(filter.updates([rest]))).toEqual([{ text: 'call [redacted] or [redacted]' }]);
    }
  });

  it('passes data at once', () => {
    const updates = filterOf(SECRET).updates([chunk({ data: { rows: { id: 1, secret: 2 } } })]);
    expect(partsOf(updates)).toEqual([{ data: { rows: { id: 1 } } }]);
  });

  it.each([
    ['COMPLETED', [{ text: 'call 555-01' }]],
    ['FAILED', []],
    ['WORKING', []],
  ])('with no last chunk, at %s gives %j', (state, parts) => {
    const updates = filterOf(PHONES).updates([chunk({ text: 'call 555-01' }), status(state)]);
    expect(partsOf(updates)).toEqual(parts);
    expect(updates.at(-1)).toEqual(status(state));
  });

  it('continues the text of a snapshot', () => {
    const filter = filterOf(PHONES);
    const artifacts = [{ artifactId: 'a', parts: [{ text: '555-' }] }];
    const working = { id: 'r', status: { state: 'TASK_STATE_WORKING' }, artifacts };
    expect(filter.task(working).artifacts).toEqual([]);
    const rest = chunk({ text: '0100' }, { append: true, lastChunk: true });
    expect(partsOf(filter.updates([rest]))).toEqual([{ text: '[redacted]' }]);
  });

  it('withholds an artifact that outgrows the buffer', () => {
    const large = chunk({ text: 'x'.repeat(400_000) }, { append: true });
    const last = chunk({ text: '0100' }, { append: true, lastChunk: true });
    expect(partsOf(filterOf(PHONES).updates([large, large, large, last]))).toEqual([WITHHELD]);
  });
});

it('marks text in its metadata, and a redaction does not strip a mark', () => {
  const filter = filterOf({ type: 'insert_watermark', params: { task_id: 'forged' } }, NAMES);
  const { metadata, parts } = filter.message(messageOf([{ data: { name: 'Ann', age: 3 } }]));
  expect(metadata).toEqual({ _watermark: recipient });
  expect(parts).toEqual([{ data: { name: 'Ann', _watermark: recipient } }]);
});
