import { statusAt } from '@handfast/arpa/expiry';
import type { IssuedGrant } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { SETUP } from '../api/setup.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { Party } from '../parts/links.tsx';
import { List } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { CALL_ACTION, NewGrant } from './new-grant.tsx';

/** Why a grant that nobody has stopped allows nothing. */
const OBSTACLES: Partial<Record<IssuedGrant['state'], string>> = {
  pending: 'Not begun',
  orphaned: 'Stopped: the grant that it derives from is not in force',
  holder_stopped: 'Stopped: the agent may not act',
  unrecognised: 'Stopped: a domain in its chain is not recognised',
};

const HOSTED_ID = /^agentreg:([^:]+):([^:]+)$/;

/** A hosted agent goes by its name here too. */
function resourceOf(id: string): string {
  const [, host, name = id] = HOSTED_ID.exec(id) ?? [];
  return SETUP.publicUrls.some((url) => new URL(url).hostname === host) ? name : id;
}

function scopeOf(grant: IssuedGrant): string {
  const parts = {
    Actions: grant.action_classes,
    Resources: grant.resource_scope?.map(resourceOf),
    Purposes: grant.purpose_scope,
    Jurisdictions: grant.jurisdiction_scope,
    Prohibited: grant.prohibitions,
    Limits: Object.entries(grant.limits ?? {}).map((limit) => limit.join(' ')),
    Approvals: grant.required_approvals?.map(
      ({ approval, condition }) => `${approval} if ${condition}`,
    ),
  };
  return Object.entries(parts)
    .flatMap(([label, items]) => (items?.length ? `${label}: ${items.join(', ')}` : []))
    .join(' · ');
}

function Changes({ grant }: { grant: IssuedGrant }): ReactNode {
  const status = statusAt(grant, Date.now());
  const shared = { button: SMALL, about: { id: grant.record_id } };
  const consequence = grant.state === 'active' && (
    <Notice tone="wait">
      {grant.action_classes.includes(CALL_ACTION)
        ? "The agent's calls are then rejected, whatever its connections allow, unless another grant allows them."
        : 'The agent is then refused these actions, unless another grant allows them.'}
    </Notice>
  );
  return (
    <Group gap="xs" justify="end" className="row-actions">
      {status === 'active' && (
        <Action
          {...shared}
          operation="suspendGrant"
          label="Suspend"
          title="Suspend this grant?"
          done="The grant is suspended."
        >
          <p>It stops until an admin restores it, and so do all that derive from it.</p>
          {consequence}
        </Action>
      )}
      {status === 'suspended' && (
        <Action
          {...shared}
          operation="restoreGrant"
          label="Restore"
          title="Restore this grant?"
          done="The grant is restored."
        >
          <p>The agent may act on it again.</p>
        </Action>
      )}
      {(status === 'active' || status === 'suspended') && (
        <Action
          {...shared}
          operation="revokeGrant"
          label="Revoke"
          title="Revoke this grant?"
          danger
          done="The grant is revoked."
        >
          <p>It ends for good, and so do all that derive from it.</p>
          {consequence}
        </Action>
      )}
    </Group>
  );
}

export function Grants({ agent, canHold }: { agent: string; canHold: boolean }): ReactNode {
  return (
    <Panel title="Grants" actions={canHold && <NewGrant agent={agent} />} flush>
      <List
        operation="listGrants"
        input={{ agent }}
        size={10}
        keyOf={({ record_id: id }) => id}
        empty={
          <Empty title="No grants">
            Its connections alone decide what it may do. A grant would narrow that.
          </Empty>
        }
        columns={[
          {
            head: 'Acts for',
            cell: (grant) => (
              <>
                <b>
                  <Party did={grant.subject.principal} />
                </b>
                &ensp;
                <Status
                  value={OBSTACLES[grant.state] ? 'pending' : grant.state}
                  label={OBSTACLES[grant.state]}
                />
                <div className="dim small">
                  <Written text={scopeOf(grant)} />
                  {grant.state === 'pending' && (
                    <>
                      {' '}
                      · Begins <Time at={grant.effective_from} />
                    </>
                  )}
                </div>
              </>
            ),
          },
          {
            head: 'Expires',
            kind: 'extra end',
            cell: ({ status, effective_until: until }) =>
              status !== 'revoked' && (until ? <Time at={until} /> : 'Never'),
          },
          {
            head: 'Change',
            unheaded: true,
            kind: 'end',
            cell: (grant) => <Changes grant={grant} />,
          },
        ]}
      />
    </Panel>
  );
}
