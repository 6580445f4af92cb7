const AGENT_DOMAIN = '.agent';
/** A public gateway to Handshake names, under which ARP also serves `.agent`. */
const HANDSHAKE_GATEWAY = '.hns.to';

/** `suffix` has a leading dot, and takes the place of `.agent`. */
export function mirrorHostOf(name: string, suffix: string | undefined): string | undefined {
  return suffix && name.endsWith(AGENT_DOMAIN)
    ? name.slice(0, -AGENT_DOMAIN.length) + suffix
    : undefined;
}

/** The names of the identities that a `Host` header may mean, the most exact first. */
export function agentNamesOfHost(host: string, mirrorSuffix: string | undefined): string[] {
  const exact = host.toLowerCase().replace(/\.?(:\d+)?$/, '');
  if (!exact.includes('.')) return [];
  let name = exact;
  if (mirrorSuffix && name.endsWith(mirrorSuffix)) {
    name = name.slice(0, -mirrorSuffix.length) + AGENT_DOMAIN;
  } else if (name.endsWith(AGENT_DOMAIN + HANDSHAKE_GATEWAY)) {
    name = name.slice(0, -HANDSHAKE_GATEWAY.length);
  }
  if (!name.endsWith(AGENT_DOMAIN)) return [exact];
  return [...new Set([exact, name, name.split('.').slice(-2).join('.')])];
}
