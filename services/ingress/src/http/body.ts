import type { IncomingMessage } from 'node:http';
import { HandfastError, invalidRequest } from '@handfast/errors';
import type { Visit } from './visit.ts';

/** As Fastify's own, which each listener's filter words in its way. */
const tooLarge = (): Error => Object.assign(new Error('Too large.'), { statusCode: 413 });

/** Reads a body, whose bytes count as they arrive. A declared length would let idle sockets count. */
export function readBody(
  source: IncomingMessage,
  visit: Visit,
  { maxBytes, silenceMs }: { maxBytes: number; silenceMs: number },
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(source.headers['content-length']) > maxBytes) throw tooLarge();
    const chunks: Buffer[] = [];
    let size = 0;

    function take(chunk: Buffer): void {
      silence.refresh();
      chunks.push(chunk);
      size += chunk.length;
      const refusal = size > maxBytes ? tooLarge() : visit.receive(size);
      if (refusal) fail(refusal);
    }
    function finish(): void {
      stop();
      resolve(Buffer.concat(chunks.splice(0)));
    }
    function fail(error: Error): void {
      stop();
      chunks.length = 0;
      visit.receive(0);
      reject(error);
    }
    function onBreak(): void {
      fail(invalidRequest('The request was broken off.'));
    }
    function giveUp(why: string): void {
      visit.end();
      visit.response.once('finish', () => source.socket.destroySoon());
      fail(new HandfastError('unavailable', why));
    }
    /** The rest is read and dropped, so that a client that is still sending gets its answer. */
    function stop(): void {
      clearTimeout(silence);
      stopAwaiting();
      source.off('data', take).off('end', finish).off('close', onBreak);
    }

    const silence = setTimeout(
      () => giveUp(`No more of the request came for ${silenceMs / 1_000} seconds.`),
      silenceMs,
    );
    const stopAwaiting = visit.awaitClient(() =>
      giveUp('The request came too slowly, and others need its room.'),
    );
    source.on('data', take).on('end', finish).on('close', onBreak);
  });
}
