import type { HostedAgent, Issuer } from '@handfast/contracts';
import { NativeSelect, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { LinkIf, Party } from '../parts/links.tsx';
import { List } from '../parts/list.tsx';
import { Managed } from '../parts/managed.tsx';
import { Panel } from '../ui/layout.tsx';
import { Empty } from '../ui/states.tsx';
import { Written } from '../ui/text.tsx';

interface ListProps {
  of: { agent?: string; issuer?: string };
  empty: ReactNode;
}

export function IdentityList({ of, empty }: ListProps): ReactNode {
  return (
    <List
      operation="listIdentities"
      input={of}
      size={10}
      keyOf={({ issuer, subject }) => `${issuer} ${subject}`}
      empty={empty}
      columns={[
        {
          head: 'Subject',
          cell: ({ subject }) => (
            <code>
              <Written text={subject} />
            </code>
          ),
        },
        of.issuer
          ? { head: 'Stands for', cell: ({ agent }) => <Party did={agent} linked /> }
          : {
              head: 'Issuer',
              cell: ({ issuer }) => (
                <LinkIf to={`/access/issuers/${issuer}`} needs="showIssuer">
                  {issuer}
                </LinkIf>
              ),
            },
        {
          head: 'Actions',
          unheaded: true,
          kind: 'end',
          cell: ({ agentName, issuer, subject }) => (
            <Action
              operation="removeIdentity"
              about={{ agent: agentName }}
              input={() => ({ issuer, subject })}
              label="Remove"
              title={`Take this identity from ${agentName}?`}
              danger
              button={SMALL}
              done="The identity is removed."
            >
              <p>
                Tokens for <Written text={subject} /> will be refused, and the calls that rest on
                them are stopped.
              </p>
            </Action>
          ),
        },
      ]}
    />
  );
}

const givenTo = (owner: string, issuer?: Issuer): string[] =>
  new Map(Object.entries(issuer?.owners ?? {})).get(owner) ?? [];

function SubjectFields({ issuers, owner }: { issuers: Issuer[]; owner: string }): ReactNode {
  const [chosen, choose] = useState(issuers[0]?.name);
  const patterns = givenTo(
    owner,
    issuers.find(({ name }) => name === chosen),
  );
  return (
    <>
      <NativeSelect
        name="issuer"
        label="Issuer"
        data={issuers.map(({ name }) => name)}
        value={chosen}
        onChange={({ target }) => choose(target.value)}
      />
      <TextInput
        name="subject"
        label="Subject"
        required
        data-autofocus
        description={
          <Written
            text={`The token's sub, exactly.${patterns.length > 0 ? ` ${owner} is given ${patterns.join(', ')}` : ''}`}
          />
        }
      />
    </>
  );
}

export function IdentitiesPanel({
  agent,
}: {
  agent: Pick<HostedAgent, 'name' | 'owner'>;
}): ReactNode {
  const { name, owner } = agent;
  const all = useRead('listIssuers', { limit: 100 }).data?.items;
  // Whoever can set what an issuer gives is not bound by it.
  const isUnbound = useMay('setIssuer');
  const issuers = all?.filter(
    (one) => one.for === 'workloads' && (isUnbound || givenTo(owner.name, one).length > 0),
  );
  return (
    <Panel
      title="Identities"
      flush
      actions={
        !!issuers?.length && (
          <Action
            operation="addIdentity"
            about={{ agent: name }}
            input={({ issuer = '', subject = '' }) => ({ issuer, subject })}
            label="Add an identity"
            title={`Let a workload call as ${name}`}
            confirm="Add"
            button={SMALL}
            done="The identity is added."
          >
            <Managed kind="agent" id={name} owner={owner.name}>
              Its next run removes an identity that is not in this agent's file.
            </Managed>
            <SubjectFields issuers={issuers} owner={owner.name} />
          </Action>
        )
      }
    >
      <IdentityList
        of={{ agent: name }}
        empty={
          <Empty title="No workload calls as this agent">
            {issuers?.length === 0
              ? `That needs an issuer that gives ${owner.name} subjects, which an admin sets under Settings.`
              : "With an identity, a workload's own token makes this agent's calls."}
          </Empty>
        }
      />
    </Panel>
  );
}
