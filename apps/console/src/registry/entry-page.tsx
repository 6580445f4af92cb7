import type { ReactNode } from 'react';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { useMay } from '../api/may.ts';
import { useFilters } from '../parts/address.ts';
import { LinkIf } from '../parts/links.tsx';
import { Detail, Page } from '../parts/page.tsx';
import { Facts, Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Written } from '../ui/text.tsx';
import { Time } from '../ui/time.tsx';
import { sentenceOf } from '../ui/words.ts';
import { CardHistory } from './card-history.tsx';
import { Grants } from './grants.tsx';
import { isEnded, Lifecycle } from './lifecycle.tsx';
import { isCutOff, StandingNotices, useStanding } from './standing.tsx';

const joined = (items: string[] = []): ReactNode =>
  items.length > 0 && <Written text={[...new Set(items)].join(', ')} />;

function EntryFacts({
  entry: { agent, status, publications },
}: {
  entry: Output<'resolveAgent'>;
}): ReactNode {
  const standing = useStanding(agent.agent_id);
  return (
    <Facts
      of={{
        'Registry id': <code>{agent.agent_id}</code>,
        'Hosted here': standing?.hosted && (
          <LinkIf to={`/agents/${standing.name}`} needs="showAgent">
            {standing.name}
          </LinkIf>
        ),
        Description: agent.description && <Written text={agent.description} />,
        Authority:
          standing && isCutOff(standing) ? 'None to make calls' : sentenceOf(status.authority),
        'Status since': <Time at={status.effective_at} as="both" />,
        Restrictions: joined(status.restrictions),
        Skills: joined(publications.flatMap(({ skills }) => skills)),
        Disclosure:
          joined(publications.map((one) => sentenceOf(one.disclosure_class))) || 'Unpublished',
        'Card at': joined(publications.map(({ agent_card_uri: uri }) => uri)),
        'Controlled by': joined(agent.controllers),
      }}
    />
  );
}

export function EntryPage(): ReactNode {
  const [{ agent: reference = '' }] = useFilters();
  const seesGrants = useMay('listGrants');
  return (
    <Detail
      query={useRead('resolveAgent', { agent: reference })}
      title="Registry entry"
      parent={['Registry', '/registry']}
    >
      {(entry, parent) => {
        const { agent_id: id, name } = entry.agent;
        const status = entry.status.registration;
        return (
          <Page
            title={name}
            parent={parent}
            status={<Status value={status} />}
            actions={<Lifecycle agent={id} status={status} />}
          >
            <StandingNotices agent={id} />
            <Panel>
              <EntryFacts entry={entry} />
            </Panel>
            <CardHistory agent={id} />
            {seesGrants && <Grants agent={id} canHold={!isEnded(status)} />}
          </Page>
        );
      }}
    </Detail>
  );
}
