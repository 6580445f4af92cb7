// A transparency log that is no Handfast, and shares no code with it: c2sp.org/tlog-tiles.
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { listen } from '../support/listener.ts';

const sha256 = (...parts: (Buffer | string)[]) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();

function rootOf(hashes: Buffer[]): Buffer {
  if (hashes.length === 1) return hashes[0];
  const half = 2 ** Math.ceil(Math.log2(hashes.length) - 1);
  return sha256('\x01', rootOf(hashes.slice(0, half)), rootOf(hashes.slice(half)));
}

/** It stays within one tile. Change `entries` to change what it serves. */
export async function startTiledLog(entries: string[]) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const leavesOf = (texts: string[]) => texts.map((text) => sha256('\0', text));
  const server = await listen(({ url }, response) => {
    const leaves = leavesOf(log.entries);
    if (url === '/checkpoint') response.end(log.noteOf(log.entries));
    else if (url === `/tile/0/000.p/${leaves.length}`) response.end(Buffer.concat(leaves));
    else response.writeHead(404).end();
  });
  const origin = new URL(server.url).host;
  const material = Buffer.from([
    1,
    ...publicKey.export({ format: 'der', type: 'spki' }).subarray(-32),
  ]);
  const id = sha256(`${origin}\n`, material).subarray(0, 4);
  const log = {
    ...server,
    entries,
    origin,
    key: `${origin}+${id.toString('hex')}+${material.toString('base64')}`,
    noteOf(texts: string[]) {
      const text = `${origin}\n${texts.length}\n${rootOf(leavesOf(texts)).toString('base64')}\nan extension\n`;
      const signature = Buffer.concat([id, sign(null, Buffer.from(text), privateKey)]);
      return `${text}\n— ${origin} ${signature.toString('base64')}\n`;
    },
  };
  return log;
}
