import type { Issuer } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Aside, List, RowLink } from '../parts/list.tsx';
import { Go, Page } from '../parts/page.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { countOf, sentenceOf } from '../ui/words.ts';

export const keysOf = ({ jwks, jwksUrl }: Issuer): string =>
  jwks ? `${countOf(jwks.keys.length, 'key')}, kept here` : (jwksUrl ?? 'Found by discovery');

export function IssuersPage(): ReactNode {
  return (
    <Page
      title="Issuers"
      lead="Their tokens say which workload is calling, or for which user."
      actions={
        <Go needs="setIssuer" to="/access/new-issuer">
          Add an issuer
        </Go>
      }
    >
      <Panel flush>
        <List
          operation="listIssuers"
          input={{}}
          addressed
          keyOf={({ name }) => name}
          empty={
            <Empty title="No issuers yet">
              With one, such as a Kubernetes cluster, a caller needs no secret from this gateway.
            </Empty>
          }
          columns={[
            {
              head: 'Issuer',
              cell: ({ name, issuer }) => (
                <>
                  <RowLink to={`/access/issuers/${name}`}>{name}</RowLink>
                  <Aside>
                    <Written text={issuer} />
                  </Aside>
                </>
              ),
            },
            { head: 'For', cell: (issuer) => sentenceOf(issuer.for) },
            {
              head: 'Audience',
              kind: 'extra',
              cell: ({ audience }) => <Written text={audience} />,
            },
            { head: 'Keys', kind: 'extra', cell: (issuer) => <Written text={keysOf(issuer)} /> },
            { head: 'Changed', kind: 'extra end', cell: ({ setAt }) => <Time at={setAt} /> },
          ]}
        />
      </Panel>
    </Page>
  );
}
