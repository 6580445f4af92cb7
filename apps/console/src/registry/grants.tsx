import { statusAt } from '@handfast/arpa/expiry';
import type { IssuedGrant } from '@handfast/contracts';
import { Group, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Action, SMALL } from '../parts/action.tsx';
import { ExpiryField, expiryOf } from '../parts/expiry.tsx';
import { Party } from '../parts/links.tsx';
import { List } from '../parts/list.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { listOf } from '../ui/words.ts';

function scopeOf(grant: IssuedGrant): string {
  const parts = {
    Actions: grant.action_classes,
    Resources: grant.resource_scope,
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
  const shared = { button: SMALL, input: (): { id: string } => ({ id: grant.record_id }) };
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
          <p>It stops until you restore it, and so do all that derive from it.</p>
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
        </Action>
      )}
    </Group>
  );
}

export function Grants({ agent }: { agent: string }): ReactNode {
  const issue = (
    <Action
      operation="issueGrant"
      label="Record a grant"
      title="Record a grant"
      confirm="Record"
      button={SMALL}
      input={(fields) => ({
        agent,
        principal: fields.principal,
        action_classes: listOf(fields.actions),
        resource_scope: fields.resources ? listOf(fields.resources) : undefined,
        effective_until: expiryOf(fields),
      })}
      done="The grant is recorded."
    >
      <TextInput
        name="principal"
        label="Principal"
        required
        data-autofocus
        placeholder="did:web:…"
        description="Whom the agent acts for."
      />
      <TextInput
        name="actions"
        label="Actions"
        required
        defaultValue="a2a.call"
        description="Put commas between them."
      />
      <TextInput name="resources" label="Resources" placeholder="Any" />
      <ExpiryField />
    </Action>
  );
  return (
    <Panel title="Grants" actions={issue} flush>
      <List
        operation="listGrants"
        input={{ agent }}
        size={10}
        keyOf={({ record_id: id }) => id}
        empty={
          <Empty title="No grants">A grant says whom this agent may act for, and in what.</Empty>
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
                <Status value={statusAt(grant, Date.now())} />
                <div className="dim small">
                  <Written text={scopeOf(grant)} />
                </div>
              </>
            ),
          },
          {
            head: 'Expires',
            kind: 'extra end',
            cell: ({ effective_until: until }) => (until ? <Time at={until} /> : 'Never'),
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
