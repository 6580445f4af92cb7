import type { AgentDisclosure, HostedAgent } from '@handfast/contracts';
import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { SETUP } from '../api/setup.ts';
import { Action, SMALL } from '../parts/action.tsx';
import { pathWith } from '../parts/address.ts';
import { Facts, Panel } from '../ui/layout.tsx';
import { Copyable } from '../ui/text.tsx';
import { EditLabels, LabelLinks } from './labels.tsx';

export const PRIVATE =
  'It is not in the public registry, and only those who may call it get its card.';
const PUBLIC = 'Anyone can find it in the registry, and read its card.';

function ChangeDisclosure({
  agent: { name, disclosure, runtime },
}: {
  agent: HostedAgent;
}): ReactNode {
  const to: AgentDisclosure = disclosure === 'private' ? 'public' : 'private';
  return (
    <Action
      operation="refreshAgent"
      about={{ agent: name }}
      label={`Make ${to}`}
      title={`Make ${name} ${to}?`}
      button={SMALL}
      input={() => ({ disclosure: to })}
      done={`The agent is ${to}.`}
    >
      <p>
        {to === 'public'
          ? 'Anyone will be able to find it in the registry, and read its card.'
          : 'It leaves the public registry, with its earlier cards. A client must then send its bearer to get the card.'}{' '}
        Who may call it does not change.
      </p>
      {runtime?.kind === 'a2a' && (
        <p className="dim">The runtime's card is read again, so it must be running.</p>
      )}
    </Action>
  );
}

export function IdentityPanel({ agent }: { agent: HostedAgent }): ReactNode {
  const { did, baseUrl, labels, disclosure } = agent;
  const actions = (
    <Group gap="xs">
      <EditLabels agent={agent} />
      <ChangeDisclosure agent={agent} />
    </Group>
  );
  return (
    <Panel title="About" actions={actions}>
      <Facts
        of={{
          Labels: Object.keys(labels).length > 0 && <LabelLinks labels={labels} />,
          Disclosure: disclosure === 'private' ? `Private. ${PRIVATE}` : `Public. ${PUBLIC}`,
          DID: <Copyable label="DID" text={did} />,
          'Base URL': <Copyable label="Base URL" text={baseUrl} />,
          'Pair page': (
            <Copyable
              label="Pair page"
              text={pathWith(`${SETUP.publicUrls[0]}/pair`, { peer: did })}
            />
          ),
        }}
      />
    </Panel>
  );
}
