import type { Issuer } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Actor } from '../parts/actor.tsx';
import { useLocation, useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Action } from '../parts/action.tsx';
import { Managed } from '../parts/managed.tsx';
import { Detail, Go, Page } from '../parts/page.tsx';
import { FirstRows } from '../parts/first-rows.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { IdentityList } from './identities.tsx';
import { keysOf } from './issuers-page.tsx';

/** What would undo a change, for those who could make one. */
export function SetElsewhere({ name, fromSettings }: Issuer): ReactNode {
  return (
    useMay('setIssuer') && (
      <>
        <Managed kind="issuer" id={name} />
        {fromSettings && (
          <Notice tone="wait" title="Set by the gateway's settings">
            Each start puts it back, with its issuer, audience and keys. Only its teams' subjects
            are set here.
          </Notice>
        )}
      </>
    )
  );
}

function Subjects({ owners }: Issuer): ReactNode {
  const rows = Object.entries(owners);
  if (rows.length === 0) return <Empty title="None: only an admin can give an agent one" />;
  return (
    <FirstRows
      rows={rows}
      keyOf={([owner]) => owner}
      columns={[
        { head: 'Team', cell: ([owner]) => owner },
        {
          head: 'Subjects',
          cell: ([, patterns]) => (
            <code>
              <Written text={patterns.join(', ')} />
            </code>
          ),
        },
      ]}
    />
  );
}

export function IssuerPage(): ReactNode {
  const { name = '' } = useParams();
  const [, navigate] = useLocation();
  return (
    <Detail
      query={useRead('showIssuer', { name })}
      title="Issuer"
      parent={['Issuers', '/access/issuers']}
    >
      {(issuer, parent) => (
        <Page
          title={issuer.name}
          parent={parent}
          lead={
            <>
              Set <Time at={issuer.setAt} /> by <Actor id={issuer.setBy} />.
            </>
          }
          actions={
            <>
              <Action
                operation="removeIssuer"
                about={{ name }}
                label="Remove"
                title={`Remove ${issuer.name}?`}
                danger
                done="The issuer is removed."
                onDone={() => navigate('/access/issuers')}
              >
                <p>
                  Its tokens will be refused, and the calls that rest on them are stopped.
                  {issuer.for === 'workloads' &&
                    ' Its identities go with it, and do not return if it is added again.'}
                </p>
              </Action>
              <Go needs="setIssuer" to={`/access/issuers/${name}/change`}>
                Change
              </Go>
            </>
          }
        >
          <SetElsewhere {...issuer} />
          <Panel>
            <Facts
              of={{
                For: sentenceOf(issuer.for),
                Issuer: <Written text={issuer.issuer} />,
                Audience: <Written text={issuer.audience} />,
                Keys: <Written text={keysOf(issuer)} />,
                'Fetched with': [issuer.ca && 'A private CA', issuer.hasBearer && 'A bearer']
                  .filter(Boolean)
                  .join(', '),
                'Groups claim': issuer.for === 'users' && <Written text={issuer.groupsClaim} />,
              }}
            />
          </Panel>
          {issuer.for === 'workloads' && (
            <>
              <Panel title="Subjects that teams may give their agents" flush>
                <Subjects {...issuer} />
              </Panel>
              <Panel title="Identities" flush>
                <IdentityList
                  of={{ issuer: name }}
                  empty={
                    <Empty title="No identities yet">They are added on an agent's page.</Empty>
                  }
                />
              </Panel>
            </>
          )}
        </Page>
      )}
    </Detail>
  );
}
