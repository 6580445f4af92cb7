import type { ListedScope } from '@handfast/contracts';
import { Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { LimitFields, obligationsOf } from '../connections/limits.tsx';
import { ScopePicker } from '../connections/scope-picker.tsx';
import { selectionsOf } from '../connections/selections.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { Aside, List, RowLink, type RowOf } from '../parts/list.tsx';
import { Disclosure, Facts, Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Copyable, Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { factsOfReach, ReachFields, Warnings } from './reach.tsx';
import { reachOf } from './settings.ts';

type Peer = RowOf<'listPeers'>;

function Saved({ peer: { endpoint, baseUrl, warnings } }: { peer: Output<'addPeer'> }): ReactNode {
  return (
    <>
      <Warnings of={warnings} />
      <Facts
        of={{
          'Calls go to': <code>{endpoint}</code>,
          'Base URL': <Copyable label="Base URL" text={baseUrl} />,
        }}
      />
      <p className="dim">
        The agent calls the peer at this base URL, with its own API key as the bearer.
      </p>
    </>
  );
}

interface AddProps {
  agent: string;
  scopes: ListedScope[];
  /** One whose terms have run out. Its settings are kept, but it needs new terms. */
  expired?: Peer;
}

function AddPeer({ agent, scopes, expired }: AddProps): ReactNode {
  return (
    <Action
      operation="addPeer"
      about={{ agent }}
      label={expired ? 'Add again' : 'Add peer'}
      title={`Let ${agent} call an outside agent`}
      confirm="Add"
      done={expired && 'The peer can be called again.'}
      button={SMALL}
      input={(fields) => ({
        url: fields.url ?? '',
        ...reachOf(fields),
        afresh: true,
        scopes: selectionsOf(scopes, fields),
        obligations: obligationsOf(fields),
        expiresAt: expiryOf(fields),
      })}
      outcome={(peer) => <Saved peer={peer} />}
    >
      <TextInput
        name="url"
        label="URL"
        required
        data-autofocus
        defaultValue={expired?.url}
        placeholder="https://rates.example"
        description="Its card, base or endpoint. If it is a peer already, this replaces its settings and terms."
      />
      <ReachFields now={expired?.reach} />
      <ExpiryField />
      <Disclosure label="Scopes and limits: by default, any message">
        <ScopePicker scopes={scopes} initial={['a2a.converse']} isRequired />
        <LimitFields />
      </Disclosure>
    </Action>
  );
}

function ChangePeer({
  agent,
  peer: { url, reach, baseUrl },
}: {
  agent: string;
  peer: Peer;
}): ReactNode {
  return (
    <Action
      operation="addPeer"
      about={{ agent }}
      label="Change"
      title="Change how the peer is reached"
      confirm="Save"
      button={SMALL}
      input={(fields) => ({ url, ...reachOf(fields) })}
      outcome={(peer) => <Saved peer={peer} />}
    >
      <Facts
        of={{ Peer: <code>{url}</code>, 'Base URL': <Copyable label="Base URL" text={baseUrl} /> }}
      />
      <ReachFields now={reach} />
      <p className="dim">Its terms stay as they are.</p>
    </Action>
  );
}

function RemovePeer({ peer: { url, connectionId } }: { peer: Peer }): ReactNode {
  return (
    <Action
      operation="revokeConnection"
      about={{ connectionId }}
      label="Remove"
      title="Remove this peer?"
      danger
      button={SMALL}
      done="The peer is removed."
    >
      <p>
        The connection to <code>{url}</code> is revoked, and its running tasks are canceled. The
        peer is not told, so end there any credential that it issued.
      </p>
    </Action>
  );
}

/** The outside agents that this one may call, which know no ARP and so sign nothing. */
export function PeersPanel({ agent }: { agent: string }): ReactNode {
  const scopes = useRead('listScopes', { limit: 1_000 }).data?.items;
  return (
    <Panel
      title="Peers that know no ARP"
      actions={scopes && <AddPeer agent={agent} scopes={scopes} />}
      flush
    >
      <List
        operation="listPeers"
        input={{ agent }}
        size={10}
        keyOf={({ peer }) => peer}
        empty={
          <Empty title="No peers">
            Add one, and this agent may call an outside A2A agent without pairing.
          </Empty>
        }
        columns={[
          {
            head: 'Peer',
            cell: ({ url, connectionId, reach }) => (
              <>
                <RowLink to={`/connections/${connectionId}`}>
                  <Written text={url} />
                </RowLink>
                <Aside>
                  {Object.entries(factsOfReach(reach))
                    .flatMap(([label, value]) => (value ? `${label}: ${value}` : []))
                    .join(' · ')}
                </Aside>
              </>
            ),
          },
          { head: 'Status', kind: 'end', cell: ({ status }) => <Status value={status} /> },
          { head: 'Expires', kind: 'extra end', cell: ({ expires }) => <Time at={expires} /> },
          {
            head: 'Change',
            unheaded: true,
            kind: 'end',
            cell: (peer) => (
              <Group gap="xs" justify="end" className="row-actions">
                {peer.status === 'expired' ? (
                  scopes && <AddPeer agent={agent} scopes={scopes} expired={peer} />
                ) : (
                  <ChangePeer agent={agent} peer={peer} />
                )}
                <RemovePeer peer={peer} />
              </Group>
            ),
          },
        ]}
      />
    </Panel>
  );
}
