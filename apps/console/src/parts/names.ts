/** The name of an agent that is hosted at `publicUrl` under a DID of the gateway's own domain. */
export function hostedNameOf(did: string, publicUrl: string): string | undefined {
  const prefix = `did:web:${encodeURIComponent(new URL(publicUrl).host)}:id:`;
  const name = did.slice(prefix.length);
  return did.startsWith(prefix) && /^[a-z0-9-]+$/.test(name) ? name : undefined;
}

/** A short name for a party. Only an agent hosted here goes by a bare word, so none can pose as one. */
export function shortNameOf(did: string, publicUrl: string): string {
  const [, host, name] = /^did:web:([^:]+):id:([a-z0-9-]+)$/.exec(did) ?? [];
  if (host) return hostedNameOf(did, publicUrl) ?? `${name}@${host.replace(/%3A/i, ':')}`;
  if (did.startsWith('did:key:')) return `key:…${did.slice(-10)}`;
  return /^did:web:([\w-]+(?:\.[\w-]+)+)$/.exec(did)?.[1] ?? did;
}
