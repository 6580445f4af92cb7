import { countOf } from '../ui/words.ts';

/** The bytes of a part's `raw`, in either alphabet of base64. */
export function bytesOf(raw: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    const binary = atob(raw.replaceAll('-', '+').replaceAll('_', '/'));
    return Uint8Array.from(binary, (character) => character.charCodeAt(0));
  } catch {
    return undefined;
  }
}

/** By what the bytes are, and not by the type that their sender claims. */
export function textIn(bytes: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(bytes);
  return /\ufffd|[^\P{Cc}\t\n\r]/u.test(text) ? undefined : text;
}

export const sizeOf = ({ length }: Uint8Array): string =>
  length < 1_024 ? countOf(length, 'byte') : `${(length / 1_024).toFixed(1)} KiB`;
