import type { Suggestion } from '@handfast/contracts';
import { Button, Group } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { type Offer, ReviewOffer } from '../agreements/effect.tsx';
import { GroupCell } from '../agreements/group.tsx';
import { useMay } from '../api/may.ts';
import { pathWith } from '../parts/address.ts';
import { FirstRows } from '../parts/first-rows.tsx';
import { Aside } from '../parts/list.tsx';
import { Go } from '../parts/page.tsx';
import { archivedNoteOf } from '../policy/verdict.ts';
import { Disclosure, Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Source, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { countOf, numberOf } from '../ui/words.ts';

type Entry = Suggestion['agreements'][number];

function Answers({ entry, accept }: { entry: Entry; accept: (offer: Offer) => void }): ReactNode {
  const { name, agents, peers } = entry;
  const editor = pathWith('/agreements/new', {
    name,
    'agents.owner': agents.owner,
    'agents.names': agents.names?.join(),
    'peers.owner': peers.owner,
    'peers.names': peers.names?.join(),
  });
  return (
    useMay('setAgreement', { agents: { owner: agents.owner } }) && (
      <Group gap="xs" className="row-actions">
        <Go needs="setAgreement" to={editor} size="xs" variant="default">
          Edit first
        </Go>
        <Button
          size="xs"
          aria-label={`Accept ${name}`}
          onClick={() => accept({ name, agents, peers, ifVersion: 0 })}
        >
          Accept
        </Button>
      </Group>
    )
  );
}

export function SuggestedAgreements({ agreements, yaml }: Suggestion): ReactNode {
  const [offer, setOffer] = useState<Offer>();
  return (
    <>
      {agreements.length === 0 ? (
        <Empty title="Nothing to suggest">
          No known agent that called in this time still needs an agreement.
        </Empty>
      ) : (
        <>
          <FirstRows
            rows={agreements}
            keyOf={({ name }) => name}
            columns={[
              { head: 'Agreement', cell: ({ name }) => <b>{name}</b> },
              { head: 'Callers', cell: ({ peers }) => <GroupCell group={peers} /> },
              { head: 'May call', cell: ({ agents }) => <GroupCell group={agents} /> },
              { head: 'Calls', kind: 'extra end', cell: ({ calls }) => numberOf(calls) },
              {
                head: 'Answer',
                unheaded: true,
                kind: 'end',
                cell: (entry) => <Answers entry={entry} accept={setOffer} />,
              },
            ]}
          />
          <div className="pager">
            <Disclosure label="Show them as a file for apply">
              <Source text={yaml} />
            </Disclosure>
          </div>
        </>
      )}
      {offer && <ReviewOffer offer={offer} onClose={() => setOffer(undefined)} />}
    </>
  );
}

/** The callers that no agreement can help. */
export function LeftOut(suggestion: Suggestion): ReactNode {
  const { uncovered, unidentified, unread } = suggestion;
  const [archived] = archivedNoteOf(suggestion);
  return (
    <>
      {archived && (
        <Notice tone="wait" title="Callers may be missing">
          {archived}
        </Notice>
      )}
      {unidentified.length > 0 && (
        <Panel
          title="Callers with no credential"
          flush
          actions={
            <span className="dim small">
              Give each an identity or a key, on its agent's page.
              {unread > 0 && ` The sources of ${countOf(unread, 'earlier call')} were not read.`}
            </span>
          }
        >
          <FirstRows
            rows={unidentified}
            keyOf={({ source }) => source ?? ''}
            columns={[
              {
                head: 'From',
                cell: ({ source, userAgents }) => (
                  <>
                    {source ?? <span className="dim">Erased</span>}
                    <Aside>
                      <Written text={userAgents.join(', ')} />
                    </Aside>
                  </>
                ),
              },
              { head: 'Called', cell: ({ agents }) => agents.join(', ') },
              { head: 'Calls', kind: 'end', cell: ({ calls }) => numberOf(calls) },
              { head: 'Last', kind: 'extra end', cell: ({ lastAt }) => <Time at={lastAt} /> },
            ]}
          />
        </Panel>
      )}
      {uncovered.length > 0 && (
        <Panel title="Pairs that no agreement can cover" flush>
          <FirstRows
            rows={uncovered}
            keyOf={({ caller, callee }) => `${caller} ${callee}`}
            columns={[
              { head: 'Caller', cell: ({ caller }) => caller },
              { head: 'Called', cell: ({ callee }) => callee },
              { head: 'Why not', cell: ({ why }) => why },
              { head: 'Calls', kind: 'end', cell: ({ calls }) => numberOf(calls) },
            ]}
          />
        </Panel>
      )}
    </>
  );
}
