import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { framesOf } from './frames.ts';

const VALUES = [{ text: 'a } "quoted" \\ {' }, { text: 'Grüße\n🌍', deep: { list: [{}] } }];
const [first, second] = VALUES.map((value) => JSON.stringify(value));

async function read(chunks, isEventStream = true) {
  async function* body() {
    yield* chunks;
  }
  const frames = [];
  for await (const found of framesOf(body(), { isEventStream })) frames.push(...found);
  return frames;
}

describe('framesOf', () => {
  it.each([
    ['SSE', `data: ${first}\n\ndata: ${second}\n\n`],
    ['SSE with CRLF and a mark', `\uFEFF: hi\r\n\r\ndata:${first}\r\n\r\ndata:${second}\r\n\r\n`],
    ['SSE whose last event is not closed', `data: ${first}\n\ndata: ${second}`],
    ['SSE with record separators', `data: \x1e${first}\n\ndata: \x1e${second}\n\n`],
    [
      'SSE with keep-alives and an end mark',
      `event: ping\ndata: 12:00\n\ndata: ${first}\n\ndata:\n\ndata: ${second}\n\ndata: [DONE]\n\n`,
    ],
    ['lines of JSON', `${first}\n${second}\n`],
    ['JSON after record separators', `\x1e${first}\n\x1e${second}\n`],
    ['JSON before record separators', `${first}\x1e${second}\x1e`],
    ['indented JSON', VALUES.map((value) => JSON.stringify(value, null, 2)).join('')],
  ])('reads %s, wherever it is cut', (_, text) => {
    const bytes = Buffer.from(text);
    return fc.assert(
      fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 6 }), async (cuts) => {
        const ends = [0, ...cuts.sort((a, b) => a - b), bytes.length];
        const frames = await read(ends.slice(1).map((end, at) => bytes.subarray(ends[at], end)));
        expect(frames.map((frame) => JSON.parse(frame))).toEqual(VALUES);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  it('reads SSE under another type', async () => {
    expect(await read([Buffer.from(`data: ${first}\n\n`)], false)).toEqual([first]);
  });

  it.each(['<html></html>', '{"cut":'])('passes on %s, for its reader to refuse', async (text) => {
    expect(await read([Buffer.from(text)], false)).toEqual([text]);
  });
});
