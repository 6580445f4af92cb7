/** The name of an agent whose DID is under one of the gateway's own URLs. */
export function hostedNameOf(did: string, publicUrls: string[]): string | undefined {
  const [, host, name] = /^did:web:([^:]+):id:([a-z0-9-]+)$/.exec(did) ?? [];
  return publicUrls.some((url) => encodeURIComponent(new URL(url).host) === host)
    ? name
    : undefined;
}

/** A short name for a party. Only an agent hosted here goes by a bare word, so none can pose as one. */
export function shortNameOf(did: string, publicUrls: string[]): string {
  const [, host, name] = /^did:web:([^:]+):id:([a-z0-9-]+)$/.exec(did) ?? [];
  if (host) return hostedNameOf(did, publicUrls) ?? `${name}@${host.replace(/%3A/i, ':')}`;
  // One that knows no ARP. The digest tells apart two at one host.
  const [, peerHost, digest] = /^did:a2a:([^:]+):([0-9a-f]{6})[0-9a-f]*$/.exec(did) ?? [];
  if (peerHost) return `peer ${digest} at ${peerHost.replace(/%3A/i, ':')}`;
  if (did.startsWith('did:key:')) return `key:…${did.slice(-10)}`;
  return /^did:web:([\w-]+(?:\.[\w-]+)+)$/.exec(did)?.[1] ?? did;
}
