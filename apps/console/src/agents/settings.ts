import type { Labels, ReachOptions, RuntimeOptions } from '@handfast/contracts';
import type { Fields } from '../ui/form.tsx';

const wordsOf = (text = ''): string[] => text.match(/[^\s,]+/g) ?? [];

/**
 * The form shows all that is set, so what it lacks is removed. Only a secret or a certificate, which
 * is never shown, is kept while its field is there and empty.
 */
export function reachOf(fields: Fields): ReachOptions {
  const { authentication, credential, hasCa, hasCert } = fields;
  return {
    credential: authentication === 'none' ? null : credential,
    credentialHeader: fields.credentialHeader ?? null,
    oauthTokenUrl: fields.oauthTokenUrl ?? null,
    oauthClientId: fields.oauthClientId,
    oauthScopes: wordsOf(fields.oauthScopes),
    ca: hasCa ? fields.ca : null,
    cert: hasCert ? fields.cert : null,
    key: fields.key,
    endpoint: fields.endpoint ?? null,
    forwardHeaders: wordsOf(fields.forwardHeaders),
  };
}

export function runtimeOf(fields: Fields): RuntimeOptions {
  const { kind, upstream, webhook } = fields;
  if (kind === 'worker') return { worker: true };
  return kind === 'none' ? {} : { upstream, webhook, ...reachOf(fields) };
}

/** One on each line, as `key=value` or as YAML has it. */
export function labelsOf(text = ''): Labels {
  const lines = text.split('\n').filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [, key = '', value = ''] = /^([^=:]*)[=:]?(.*)$/s.exec(line) ?? [];
      return [key.trim(), value.trim()];
    }),
  );
}
