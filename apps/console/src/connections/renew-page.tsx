import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Offering } from './offering.tsx';

const TITLE = 'Renew a connection';

export function RenewPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useRead('showConnection', { connectionId: id });
  return (
    <Detail query={query} title={TITLE} parent={['Connection', `/connections/${id}`]}>
      {({ subject: agent, audience: peer }, parent) => (
        <Page
          title={TITLE}
          parent={parent}
          lead="The old one ends when the caller's owner accepts the new terms."
          narrow
        >
          <Offering
            offerOf={(fields) => ({ agent, peer, replaces: id, expiresAt: expiryOf(fields) })}
          >
            <Panel>
              <p>You offer the same scopes, as they are defined today, and the same limits.</p>
              <ExpiryField />
            </Panel>
          </Offering>
        </Page>
      )}
    </Detail>
  );
}
