import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { revealed } from '../ui/words.ts';
import { actorNameOf } from './actor-names.ts';

/** Older keys and sessions go by their ids alone. */
const LATEST = { limit: 100 };

/** Who did something. With no id, it was nobody's command. */
export function Actor({ id }: { id?: string | null }): ReactNode {
  const keys = useRead(
    'listApiKeys',
    { ...LATEST, order: 'newest' },
    { enabled: Boolean(id?.startsWith('key_')) },
  );
  const sessions = useRead('listSessions', LATEST, { enabled: /^(link|oidc):/.test(id ?? '') });
  if (!id) return 'the gateway';
  const name = actorNameOf(id, { keys: keys.data?.items, sessions: sessions.data?.items });
  return <bdi title={revealed(id)}>{revealed(name)}</bdi>;
}
