import type { Acknowledgement } from '@handfast/arp';
import type { PairDescription } from '@handfast/contracts';
import { Button, Group, Textarea, TextInput } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Identity } from '../consent/identity.tsx';
import { ScopeChoice } from '../consent/scope-choice.tsx';
import { type Fields, Form } from '../ui/form.tsx';
import { fetchJson } from '../ui/http.ts';
import { Panel, Solo } from '../ui/layout.tsx';
import { Loaded, Refused } from '../ui/states.tsx';
import { sentenceOf } from '../ui/words.ts';

const PAIR_URL = `/pair${location.search}`;

type Scope = PairDescription['scopes'][number];

const neededBy = ({ parameters }: Scope): string[] =>
  parameters.flatMap(({ name, required, default: usual }) =>
    required && usual === undefined ? name : [],
  );

function WantedScope({ scope }: { scope: Scope }): ReactNode {
  const [isWanted, setWanted] = useState(false);
  return (
    <ScopeChoice
      scope={scope}
      name={`scope ${scope.id}`}
      checked={isWanted}
      onChange={() => setWanted(!isWanted)}
    >
      {isWanted &&
        neededBy(scope).map((name) => (
          <TextInput
            key={name}
            name={`scope ${scope.id} ${name}`}
            label={sentenceOf(name)}
            size="xs"
            required
            maxLength={100}
          />
        ))}
    </ScopeChoice>
  );
}

/** A request names only scopes. What the owner needs in order to fill them in goes in its note. */
function noteOf(scopes: Scope[], fields: Fields): string {
  const wishes = scopes.flatMap((scope) =>
    neededBy(scope).flatMap((name) => {
      const value = fields[`scope ${scope.id} ${name}`];
      return value ? `${sentenceOf(name)} for "${scope.label}": ${value}` : [];
    }),
  );
  return [fields.note ?? [], wishes].flat().join('\n');
}

function RequestForm({ scopes }: Pick<PairDescription, 'scopes'>): ReactNode {
  const request = useMutation({
    mutationFn: (fields: Fields) =>
      fetchJson<Acknowledgement>(PAIR_URL, {
        body: {
          type: 'request',
          from: fields.from,
          note: noteOf(scopes, fields),
          scopes: scopes.map(({ id }) => id).filter((id) => fields[`scope ${id}`]),
        },
      }),
    onSuccess: ({ statusUrl }) => statusUrl && location.assign(new URL(statusUrl).pathname),
  });

  return (
    <Form onSubmit={request.mutate}>
      <fieldset className="stack tight">
        <legend>What would you like your agent to be allowed?</legend>
        {scopes.map((scope) => (
          <WantedScope key={scope.id} scope={scope} />
        ))}
      </fieldset>
      <TextInput
        name="from"
        required
        label="Your agent's DID"
        placeholder="did:web:…"
        description={
          <>
            Your console shows it on the agent's page. With no gateway, make one with{' '}
            <code>handfast key create</code>.
          </>
        }
      />
      <Textarea
        name="note"
        label="Note to the owner"
        placeholder="Who you are, and what the calls are for"
        maxLength={700}
        rows={3}
      />
      <Refused error={request.error} />
      <Group>
        <Button type="submit" loading={request.isPending}>
          Send request
        </Button>
        <span className="dim small">A request grants nothing. The owner sets the terms.</span>
      </Group>
    </Form>
  );
}

export function AgentPage(): ReactNode {
  const agent = useQuery({
    queryKey: ['agent'],
    queryFn: () => fetchJson<PairDescription>(PAIR_URL),
  });
  return (
    <Solo
      title="Pair with this agent"
      lead="It answers only agents that its owner has agreed terms with."
    >
      <Loaded query={agent}>
        {(party) => (
          <>
            <Panel title="Who it is">
              <Identity party={party} />
            </Panel>
            <Panel title="Ask for an invitation">
              <RequestForm scopes={party.scopes} />
            </Panel>
          </>
        )}
      </Loaded>
    </Solo>
  );
}
