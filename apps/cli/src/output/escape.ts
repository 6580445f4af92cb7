/** Controls, invisible formatting (bidi overrides among it), line separators, lone surrogates. */
const UNSAFE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/gu;

/**
 * Makes text one inert line. The escapes are JSON's, so a line of JSON keeps its value, and
 * escaping twice changes nothing.
 */
export function escapeText(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

export function escapeLines(lines: string[]): string {
  return lines.map(escapeText).join('\n');
}
