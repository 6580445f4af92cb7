import type { Client } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Written } from '../ui/text.tsx';
import { Searchable } from './search-links.tsx';

/** Who sent a request, for `Facts`. */
export function clientFactsOf(client: Client = {}): Record<string, ReactNode> {
  const { address, unnamedProxy, userAgent, credential, user } = client;
  return {
    Source: address && (
      <>
        <Searchable as="source" text={address} />
        {unnamedProxy && ', perhaps a proxy'}
      </>
    ),
    'User agent': userAgent && <Written text={userAgent} />,
    Credential: credential && <Written text={credential} />,
    'End user': user && <Searchable as="user" text={user} />,
  };
}
