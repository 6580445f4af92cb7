/** An IPv6 host is not a valid namespace as it stands. */
export function agentIdOf(host: string, name: string): string {
  return `agentreg:${host.toLowerCase().replace(/[^a-z0-9.-]/g, '-')}:${name}`;
}

/** The id as it is stored: the scheme and namespace compare without case, the local part with. */
export function parseAgentId(text: string): string | undefined {
  const [, namespace, name] = /^agentreg:([a-z0-9.-]{1,253}):([\w.:-]{1,255})$/i.exec(text) ?? [];
  return namespace && name && agentIdOf(namespace, name);
}
