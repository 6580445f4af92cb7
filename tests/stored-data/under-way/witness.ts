import { createPrivateKey, createPublicKey, sign } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  cosign,
  EMPTY_TREE,
  formatKey,
  parseSubmission,
  readCheckpoint,
  statusOf,
} from '@handfast/evidence';
import { OPENING_TIME } from './stage.ts';

/** Stored data names it, so it is always the same: PKCS #8 around a seed. */
const KEY = createPrivateKey({
  key: Buffer.from(`302e020100300506032b657004220420${'7e57'.repeat(16)}`, 'hex'),
  format: 'der',
  type: 'pkcs8',
});
const VERIFIER = {
  name: 'witness.test',
  publicKey: createPublicKey(KEY).export({ format: 'der', type: 'spki' }).subarray(-32),
  cosigns: true,
} as const;

/** What a witness does. It cosigns only a checkpoint that is proved to extend the one it holds. */
export function witnessOf() {
  const witness = {
    key: formatKey(VERIFIER),
    isDown: false,
    held: undefined as string | undefined,

    async answer(request: IncomingMessage, response: ServerResponse) {
      const { held, isDown } = witness;
      if (isDown) return response.writeHead(503).end();
      if (request.method === 'GET') return response.writeHead(held ? 200 : 404).end(held);
      const submission = parseSubmission(await text(request));
      const head = held ? readCheckpoint(held) : EMPTY_TREE;
      const status = statusOf(submission, head);
      if (status !== 200) return response.writeHead(status).end(`${head.size}\n`);
      witness.held = submission.note;
      const signed = async (message: string) => sign(null, Buffer.from(message), KEY);
      return response.end(await cosign(submission.note, VERIFIER, new Date(OPENING_TIME), signed));
    },
  };
  return witness;
}
