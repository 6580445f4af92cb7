import { invalid } from '../faults.ts';

/** Above the largest card or decision that a gateway takes. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const [LINE_FEED, SPACE] = [0x0a, 0x20];

function trimmed(line: Buffer): Buffer {
  const hasMark = line[0] === BYTE_ORDER_MARK[0] && line.indexOf(BYTE_ORDER_MARK) === 0;
  let [start, end] = [hasMark ? BYTE_ORDER_MARK.length : 0, line.length];
  while (start < end && (line[start] as number) <= SPACE) start += 1;
  while (start < end && (line[end - 1] as number) <= SPACE) end -= 1;
  return end - start === line.length ? line : line.subarray(start, end);
}

/** Each line's bytes, without the space around them. They come in batches, to spare the awaits. */
export async function* linesOf(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
): AsyncGenerator<Buffer[]> {
  let open: Buffer[] = [];
  let openBytes = 0;
  for await (const chunk of chunks) {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      const piece = chunk.subarray(start, end);
      lines.push(trimmed(openBytes > 0 ? Buffer.concat([...open, piece]) : piece));
      if (openBytes > 0) [open, openBytes] = [[], 0];
    }
    yield lines;
    if (start < chunk.length) open.push(chunk.subarray(start));
    openBytes += chunk.length - start;
    if (openBytes > MAX_LINE_BYTES)
      throw invalid(`A line is over the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB.`);
  }
  if (openBytes > 0) yield [trimmed(Buffer.concat(open))];
}
