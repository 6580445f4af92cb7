import { HandfastError, messageOf } from '@handfast/errors';
import type { Compatibility } from '@handfast/arpa';
import { readFileBytes } from '../text-file.ts';

/** The bytes are never tidied: they are what the digest and any signature are over. */
export async function readCardFile(path: string): Promise<Buffer> {
  const { MAX_CARD_BYTES } = await import('@handfast/arpa');
  return readFileBytes(
    path,
    MAX_CARD_BYTES,
    (fault) => new HandfastError('card_invalid', `The card file ${path} ${fault}.`),
  );
}

export async function diffCardFiles(oldPath: string, newPath: string): Promise<Compatibility> {
  const [{ classify, readCard }, { sha256 }] = await Promise.all([
    import('@handfast/arpa'),
    import('@handfast/evidence'),
  ]);
  async function read(path: string): Promise<Parameters<typeof classify>[0]> {
    const bytes = await readCardFile(path);
    try {
      return { card: readCard(bytes), digest: sha256(bytes) };
    } catch (cause) {
      throw new HandfastError('card_invalid', `${path}: ${messageOf(cause)}`, { cause });
    }
  }
  return classify(await read(oldPath), await read(newPath), new Date().toISOString());
}
