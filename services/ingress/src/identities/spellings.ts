/** The DID in a pair URL or in `name@host`, which is how the console shows an agent elsewhere. */
export function didSpeltAs(reference: string): string | undefined {
  const [, name, host] = /^([a-z\d-]+)@([a-z\d.-]+(?::\d+)?)$/.exec(reference.toLowerCase()) ?? [];
  if (host) return `did:web:${encodeURIComponent(host)}:id:${name}`;
  const url = URL.parse(reference);
  return (url?.pathname.endsWith('/pair') && url.searchParams.get('peer')) || undefined;
}

/** Terms name a DID as its document spells it, and a host's name has no case. Nothing if it is no DID. */
export function didOfWritten(text: string): string | undefined {
  if (!/^did:/i.test(text)) return undefined;
  return text.replace(/^did:web:[^:]*/i, (start) => start.toLowerCase().replaceAll('%3a', '%3A'));
}
