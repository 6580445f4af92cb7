import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { decodeBearer, verifyArpAuditChain } from '@handfast/arp';
import { parseKey, verifyExport, verifyReceipt } from '@handfast/evidence';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { check, exportOf } from '../support/evidence.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { verifyAgain } from './second-verifier.ts';

const GUARDRAIL = 'forbid (principal, action, resource) when { context.call.text like "*key*" };';

let gateway: Gateway;
let agent: SdkAgent;
let mine: Pairing;
let theirs: Pairing;
let halfway: string;
let task: any;
const exports: Record<string, Awaited<ReturnType<typeof exportOf>>> = {};

beforeAll(async () => {
  [gateway, agent] = await Promise.all([startGateway(), startSdkAgent()]);
  mine = await gateway.pair(agent.url);
  theirs = await gateway.connect(mine.callee);
  await gateway.api('/v1/guardrails/no-keys', { source: GUARDRAIL });
  for (const text of ['the key', 'refund 1', 'Grüße \u2028 "x"', 'refund 2']) {
    if (text.startsWith('G')) halfway = new Date().toISOString();
    task = await send(mine, text);
    await send(theirs, `theirs: ${text}`);
  }
  await send({ baseUrl: mine.baseUrl }, 'no token');
  exports.whole = await exportOf(gateway);
  exports.connection = await exportOf(gateway, '--connection', mine.connectionId);
  exports.range = await exportOf(gateway, '--from', halfway);
});
afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

async function saved(content: string | Buffer) {
  const file = join(gateway.data, crypto.randomUUID());
  await writeFile(file, content);
  return file;
}

describe.each([
  ['whole', 9],
  ['connection', 4],
  ['range', 5],
])('the export of a %s', (name, decisions) => {
  it('replays, satisfies a second verifier, and holds no token', async () => {
    const { replay, text, key } = exports[name];
    const result = await replay();
    expect(result).toMatchObject({ status: 0, decisions, reproduced: decisions, erased: 0 });
    expect(verifyAgain(await text(), key)).toBe(result.records);
    for (const signature of Object.values(decodeBearer(mine.bearer)!.sigs))
      expect(await text()).not.toContain(signature);
  });

  it('fails once any line is edited, dropped, added or moved, or its end is cut', async () => {
    const text = await exports[name].text();
    const lines = text.trimEnd().split('\n');
    const others = (await exports.whole.text()).trimEnd().split('\n');
    const key = parseKey(exports[name].key);
    const verify = (given) => verifyExport([Buffer.from(given.join('\n'))], { key });
    expect(await verify(lines)).toMatchObject({ valid: true });

    const at = fc.nat(lines.length - 1);
    const changed = fc.oneof(
      fc.tuple(at, fc.nat(), fc.constantFrom('0', '7', 'a', 'A', '"', '')).map(([line, n, to]) => {
        const column = n % lines[line].length;
        return lines.with(line, lines[line].slice(0, column) + to + lines[line].slice(column + 1));
      }),
      at.map((line) => lines.toSpliced(line, 1)),
      fc
        .tuple(fc.nat(lines.length), fc.constantFrom(...lines, ...others))
        .map(([line, added]) => lines.toSpliced(line, 0, added)),
      fc.tuple(at, at).map(([a, b]) => lines.with(a, lines[b]).with(b, lines[a])),
      fc.nat(text.length - 2).map((length) => [text.slice(0, length)]),
    );
    // The exhibits before one record may come in any order.
    const meaning = (given) =>
      given.join('\n').replace(/(^\{"exhibit".*\n)+/gm, (run) => run.split('\n').sort().join());
    await fc.assert(
      fc.asyncProperty(changed, async (given) => {
        fc.pre(meaning(given) !== meaning(lines));
        expect(await verify(given)).toMatchObject({ valid: false });
      }),
      { seed: 6, numRuns: 500 },
    );
  });
});

it("discloses nothing of other connections in one connection's export", async () => {
  const text = await exports.connection.text();
  for (const secret of [theirs.connectionId, theirs.caller, 'theirs:']) {
    expect(await exports.whole.text()).toContain(secret);
    expect(text).not.toContain(secret);
  }
});

it.for([
  ['compressed', (text) => gzipSync(text), /compressed/],
  ['of another kind', () => '{"name":"x"}\n', /not a Handfast export/],
  ['cut at a line', (text) => text.replace(/.*\n$/, ''), /cut short/],
  ['cut within a line', (text) => text.slice(0, -20), /damaged or cut short/],
  ['given other inputs', (text) => text.replace('refund 1', 'refund 9'), /inputs of record \d+/],
  ['stripped of inputs', (text) => text.replace(/,"salt".*/, '}'), /no sealed erasure/],
  ['of a later version', (text) => text.replace('"version":1', '"version":3'), /Upgrade/],
] as const)('says so of a file that is %s', async ([, change, error]) => {
  const bytes = Buffer.from(change(await exports.whole.text()));
  expect(await verifyExport([bytes], { key: parseKey(exports.whole.key) })).toMatchObject({
    valid: false,
    error: expect.stringMatching(error),
  });
});

it.concurrent.for([
  ['empty', () => '', /is empty/],
  ['altered', (text) => text.replace('"deny"', '"okay"'), /Record \d+ .* altered/],
] as const)('fails to replay a file that is %s', async ([, change, error], { expect }) => {
  const file = await saved(change(await exports.whole.text()));
  expect(await check('replay', file, exports.whole.key)).toEqual(
    expect.objectContaining({ status: 1, valid: false, error: expect.stringMatching(error) }),
  );
});

it('takes an export, a key and a checkpoint as Windows saves them', async () => {
  const windows = (text) => saved(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`);
  const { checkpoint } = JSON.parse((await exports.whole.text()).split('\n')[0]);
  const { text, key } = await exportOf(
    gateway,
    '--connection',
    mine.connectionId,
    '--since',
    exports.whole.file,
  );
  const files = await Promise.all([await text(), key, checkpoint].map(windows));
  expect(await check('verify', files[0], files[1], '--since', files[2])).toMatchObject({
    valid: true,
  });
});

it("writes a connection's ARP audit chain", async () => {
  const { text } = await exportOf(gateway, '--connection', mine.connectionId, '--format', 'arp');
  expect(verifyArpAuditChain(await text())).toEqual({ valid: true, entriesSeen: 4 });
});

it('seals unasked, and gives a receipt to the caller alone', async () => {
  const get = (url, bearer?) =>
    fetch(url, { headers: bearer && { authorization: `Bearer ${bearer}` } });
  const size = async () =>
    Number((await (await get(`${gateway.publicUrl}/ledger/checkpoint`)).text()).split('\n')[1]);
  const before = await size();
  await gateway.api('/v1/api-keys', { role: 'reader' });
  await eventually(size).toBeGreaterThan(before);

  const url = `${mine.baseUrl}receipts/${task.metadata.record_id}`;
  const receipt: any = await (await get(url, mine.bearer)).json();
  const { key } = exports.whole;
  expect(verifyReceipt(receipt, key)).toMatchObject({ record: { data: { taskId: task.id } } });
  const forged = { ...receipt, record: receipt.record.replace('allow', 'deny') };
  expect(verifyReceipt(forged, key).valid).toBe(false);
  expect([(await get(url, theirs.bearer)).status, (await get(url)).status]).toEqual([404, 401]);
});

it('shows what a draft would have changed, by caller and rule', async () => {
  const diff = async (source, ...flags) =>
    gateway.json('policy', 'diff', await saved(source), ...flags);
  expect(await diff(GUARDRAIL.replace('key', 'refund'))).toMatchObject({
    newlyDenied: 4,
    newlyAllowed: 0,
    changes: [0, 1].map(() => ({ calls: 2, becomes: { reason: 'guardrail_denied' } })),
  });
  expect(await diff(GUARDRAIL.replace('key', 'none'), '--replaces', 'no-keys')).toMatchObject({
    newlyDenied: 0,
    newlyAllowed: 2,
  });
  const policy = 'permit (principal, action, resource) when { context.call.text like "*1" };';
  expect(await diff(policy, '--connection', mine.connectionId)).toMatchObject({
    kind: 'policy',
    calls: 4,
    newlyDenied: 2,
  });
});
