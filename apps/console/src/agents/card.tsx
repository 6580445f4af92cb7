import type { AgentKeys } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { pathWith } from '../parts/address.ts';
import { LinkIf } from '../parts/links.tsx';
import { Disclosure, Facts, Panel } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Json, Written } from '../ui/text.tsx';

interface Card {
  name: string;
  description?: string;
  version?: string;
  skills?: { id: string; name?: string }[];
}

export function CardPanel({ keys }: { keys: AgentKeys }): ReactNode {
  const card = JSON.parse(keys.card) as Card;
  const { name, description, version, skills = [] } = card;
  return (
    <Panel
      title="Card"
      actions={
        <LinkIf to={pathWith('/registry/entry', { agent: keys.name })} needs="resolveAgent">
          History and status
        </LinkIf>
      }
    >
      <Facts
        of={{
          Title: <Written text={name} />,
          Description: description && <Written text={description} />,
          Version: version && <Written text={version} />,
          Skills: skills.length > 0 && (
            <Written text={skills.map((skill) => skill.name ?? skill.id).join(', ')} />
          ),
          Signature: keys.cardSigned ? (
            <Status value="valid" label="Signed" />
          ) : (
            <Status value="unsigned" />
          ),
        }}
      />
      <Disclosure label="Show the JSON">
        <Json value={card} />
      </Disclosure>
    </Panel>
  );
}
