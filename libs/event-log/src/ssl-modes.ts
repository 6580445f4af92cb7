/** How to reach the server that a URL names, as libpq would read that URL. */
export interface Transport {
  /** For pg, which takes `prefer`, `require` and `verify-ca` for `verify-full`, and `system` for a file. */
  url: string;
  /** For a server that has no TLS. */
  fallbackUrl?: string;
  /** Given whenever a mode checks less than it did in 0.1.0, where each was `verify-full`. */
  warning?: string;
}

/** With any of these, and no mode, pg uses TLS and verifies the server. */
const OWN_TO_PG = ['ssl', 'sslcert', 'sslkey', 'sslrootcert', 'sslnegotiation'];

/** https://www.postgresql.org/docs/current/libpq-ssl.html#LIBPQ-SSL-PROTECTION */
export function transportOf(url: string, environment: NodeJS.ProcessEnv): Transport {
  // Not `URL`, which refuses the empty host of a Unix socket.
  // Of a parameter that is given twice, pg and libpq take the last.
  const given = new Map(new URLSearchParams(/\?.*/s.exec(url)?.[0]));
  const withMode = (mode: string): string =>
    `${url}${url.includes('?') ? '&' : '?'}uselibpqcompat=true&sslmode=${mode}`;

  if (given.get('sslrootcert') === 'system')
    return { url: `${withMode('verify-full')}&sslrootcert=` };
  const mode = given.get('sslmode');
  const hasCa = Boolean(given.get('sslrootcert'));
  if (mode === undefined && !environment['PGSSLMODE'] && !OWN_TO_PG.some((name) => given.has(name)))
    return { url: withMode('require'), fallbackUrl: url };
  // libpq would look for a CA in the home folder. The system's must never do without the name.
  if (mode === 'verify-ca' && !hasCa) return { url: withMode('verify-full') };
  if (!mode || !['allow', 'prefer', 'require', 'verify-ca'].includes(mode)) return { url };

  const isOptional = mode === 'allow' || mode === 'prefer';
  const unchecked = hasCa ? "the server's name" : "the server's certificate";
  const plain = isOptional ? ', and goes without TLS if the server has none' : '';
  return {
    url: withMode('require'),
    ...(isOptional && { fallbackUrl: withMode('disable') }),
    warning: `sslmode=${mode} in DATABASE_URL does not check ${unchecked}${plain}. Use verify-full.`,
  };
}
