import type { ApiKey, Session } from '@handfast/contracts';

interface Known {
  keys?: Pick<ApiKey, 'id' | 'label' | 'role'>[];
  sessions?: Pick<Session, 'actor' | 'name'>[];
}

/** People choose labels and names, so each stands beside a part of the id, which they do not. */
export function actorNameOf(actor: string, { keys, sessions }: Known = {}): string {
  if (actor === 'admin') return 'the admin token';
  const name = sessions?.find((session) => session.actor === actor)?.name;
  const [, link] = /^link:ses_(\w{6})/.exec(actor) ?? [];
  if (link) return `sign-in link ${link}${name ? ` (${name})` : ''}`;
  const [, id] = /^key_(\w{6})/.exec(actor) ?? [];
  const key = keys?.find((one) => one.id === actor);
  if (id) return `API key ${id}${key ? ` (${key.label ?? key.role})` : ''}`;
  return name && actor !== `oidc:${name}` ? `${actor} (${name})` : actor;
}
