import type { Group, Roster } from '@handfast/contracts';
import { Actor } from '../parts/actor.tsx';
import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { ConnectionList } from '../connections/connection-list.tsx';
import { spanOf } from '../ui/words.ts';
import { pathWith } from '../parts/address.ts';
import { Managed } from '../parts/managed.tsx';
import { Detail, Go, Page } from '../parts/page.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Source, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { plainFactsOf, ReviewRemoval } from './effect.tsx';
import { narrowingOf, rosterText } from './words.ts';

function GroupPanel({
  title,
  group,
  roster,
  partlySeen,
}: {
  title: string;
  group: Group;
  roster: Roster;
  partlySeen: string[];
}): ReactNode {
  return (
    <Panel title={title}>
      <Facts
        of={{
          Team: group.owner,
          Takes: <Written text={narrowingOf(group)} />,
          'At present': partlySeen.includes(group.owner)
            ? `${rosterText(roster)}, of those that have dealt with yours. It may cover others.`
            : rosterText(roster),
        }}
      />
    </Panel>
  );
}

function Remove({ name }: { name: string }): ReactNode {
  const [, navigate] = useLocation();
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      {useMay('removeAgreement', { name }) && (
        <Button variant="default" c="var(--bad)" onClick={open}>
          Remove
        </Button>
      )}
      {opened && (
        <ReviewRemoval name={name} onClose={close} onDone={() => navigate('/agreements')} />
      )}
    </>
  );
}

export function AgreementPage(): ReactNode {
  const { name = '' } = useParams();
  const mayChange = useMay('setAgreement', { name });
  return (
    <Detail
      query={useRead('showAgreement', { name })}
      title="Agreement"
      parent={['Agreements', '/agreements']}
    >
      {({ agents, peers, plain, purpose, policy, partlySeen, ...agreement }, parent) => (
        <Page
          title={agreement.name}
          parent={parent}
          lead={
            <>
              Version {agreement.version}, set <Time at={agreement.setAt} /> by{' '}
              <Actor id={agreement.setBy} />.
            </>
          }
          actions={
            <>
              <Remove name={name} />
              <Go needs="setAgreement" about={{ name }} to={`/agreements/change/${name}`}>
                Change
              </Go>
            </>
          }
        >
          {mayChange && <Managed kind="agreement" id={agreement.name} owner={agents.owner} />}
          {!plain && (
            <Notice tone="bad" title="Its terms can no longer be signed">
              A scope or a runtime that they need has changed, so it gives no new connection.
            </Notice>
          )}
          <div className="columns">
            <GroupPanel
              title="Callers"
              group={peers}
              roster={agreement.callers}
              partlySeen={partlySeen}
            />
            <GroupPanel
              title="May call"
              group={agents}
              roster={agreement.callees}
              partlySeen={partlySeen}
            />
          </div>
          <Panel title="What the callers may do">
            <Facts
              of={{
                Purpose: purpose && <Written text={purpose} />,
                ...(plain && plainFactsOf(plain)),
                Cedar: policy && <Source text={policy} />,
                Renewal: `Each connection is signed for ${spanOf(agreement.lifetimeSeconds)}, and renews itself while the gateway holds both owners' keys.`,
              }}
            />
          </Panel>
          <Panel
            title="Connections"
            flush
            actions={
              <Link
                href={pathWith('/agreements/teams', {
                  callerTeam: peers.owner,
                  calleeTeam: agents.owner,
                })}
              >
                Who may call whom
              </Link>
            }
          >
            <ConnectionList
              input={{ agreement: agreement.name, withoutReplaced: true }}
              size={10}
              empty={<Empty title="None yet">A pair's first call has its connection signed.</Empty>}
            />
          </Panel>
        </Page>
      )}
    </Detail>
  );
}
