import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Notice } from '../ui/states.tsx';
import { Offering } from './offering.tsx';
import { OverlapField } from './overlap.tsx';
import { isRenewable } from './standing.ts';

const TITLE = 'Renew a connection';

export function RenewPage(): ReactNode {
  const { id = '' } = useParams();
  const query = useRead('showConnection', { connectionId: id });
  return (
    <Detail query={query} title={TITLE} parent={['Connection', `/connections/${id}`]}>
      {({ subject: agent, audience: peer, ...connection }, parent) => (
        <Page
          title={TITLE}
          parent={parent}
          lead="It takes the old one's place when the caller's owner accepts it. Tasks go on."
          narrow
        >
          {isRenewable(connection) ? (
            <Offering
              offerOf={(fields) => ({
                agent,
                peer,
                replaces: id,
                expiresAt: expiryOf(fields),
                overlapSeconds: Number(fields.overlapSeconds),
              })}
            >
              <Panel>
                <p>You offer the same scopes, as they are defined today, and the same limits.</p>
                <div className="pair-of-fields">
                  <ExpiryField />
                  <OverlapField none="When the renewal is accepted" />
                </div>
              </Panel>
            </Offering>
          ) : (
            <Notice>
              This connection has ended or was never accepted, so it cannot be renewed.
            </Notice>
          )}
        </Page>
      )}
    </Detail>
  );
}
