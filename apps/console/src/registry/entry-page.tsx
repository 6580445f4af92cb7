import type { ReactNode } from 'react';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { useFilters } from '../parts/address.ts';
import { Detail, Page } from '../parts/page.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { CardHistory } from './card-history.tsx';
import { Grants } from './grants.tsx';
import { Lifecycle } from './lifecycle.tsx';

const joined = (items: string[] = []): ReactNode =>
  items.length > 0 && <Written text={items.join(', ')} />;

export function EntryPage(): ReactNode {
  const [{ agent: reference = '' }] = useFilters();
  const seesGrants = useMay('listGrants');
  return (
    <Detail
      query={useRead('resolveAgent', { agent: reference })}
      title="Registry entry"
      parent={['Registry', '/registry']}
    >
      {({ agent, status, publications }, parent) => (
        <Page
          title={agent.name}
          parent={parent}
          status={<Status value={status.registration} />}
          actions={<Lifecycle agent={agent.agent_id} status={status.registration} />}
        >
          <Panel>
            <Facts
              of={{
                'Registry id': <code>{agent.agent_id}</code>,
                Description: agent.description && <Written text={agent.description} />,
                Authority: sentenceOf(status.authority),
                'Status since': <Time at={status.effective_at} as="both" />,
                Restrictions: joined(status.restrictions),
                Skills: joined([...new Set(publications.flatMap(({ skills }) => skills))]),
                'Card at': joined(publications.map(({ agent_card_uri: uri }) => uri)),
                'Controlled by': joined(agent.controllers),
              }}
            />
          </Panel>
          <CardHistory agent={agent.agent_id} />
          {seesGrants && <Grants agent={agent.agent_id} />}
        </Page>
      )}
    </Detail>
  );
}
