/** The origin in whatever was typed or pasted for a console's address, if it is a web address. */
export function consoleOriginOf(typed: string): string | undefined {
  const text = typed.trim();
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])([:/]|$)/i.test(text);
  const address = text.includes('://') ? text : `${isLocal ? 'http' : 'https'}://${text}`;
  if (/\s/.test(text) || !URL.canParse(address)) return undefined;
  const { protocol, origin, username } = new URL(address);
  return /^https?:$/.test(protocol) && !username ? origin : undefined;
}
