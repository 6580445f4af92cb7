/** The DID in a pair URL or in `name@host`, which is how the console shows an agent elsewhere. */
export function didSpeltAs(reference: string): string | undefined {
  const [, name, host] = /^([a-z\d-]+)@([a-z\d.-]+(?::\d+)?)$/.exec(reference.toLowerCase()) ?? [];
  if (host) return `did:web:${encodeURIComponent(host)}:id:${name}`;
  const url = URL.parse(reference);
  return (url?.pathname.endsWith('/pair') && url.searchParams.get('peer')) || undefined;
}
