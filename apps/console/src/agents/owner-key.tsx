import type { Mentions, Resigned } from '@handfast/contracts';
import { type ButtonProps, Checkbox } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';
import { Action } from '../parts/action.tsx';
import { ConnectionLink, LinkIf } from '../parts/links.tsx';
import { Objection } from '../parts/objection.tsx';
import { Facts } from '../ui/layout.tsx';
import { Loaded, Notice } from '../ui/states.tsx';
import { Fingerprint, Written } from '../ui/text.tsx';
import { countOf } from '../ui/words.ts';
import { NextKeyFields } from './next-key.tsx';

const OUTCOMES: Record<Resigned['outcome'], string> = {
  renewed: 'Signed again',
  offered: 'Offered anew',
  requested: 'Asked of a partner',
  withdrawn: 'Withdrawn',
  left: 'Not signed again',
};

function Mentioned({ guardrails, grants, connections }: Mentions): ReactNode {
  return (
    guardrails.length + grants.length + connections.length > 0 && (
      <Notice tone="wait" title="These name the old DID, and do not apply to the new one">
        <ul className="points">
          {guardrails.map((name) => (
            <li key={name}>
              The guardrail{' '}
              <LinkIf to={`/policy/guardrails/${name}`} needs="showGuardrail">
                {name}
              </LinkIf>
            </li>
          ))}
          {grants.map((id) => (
            <li key={id}>
              The grant <code>{id}</code>
            </li>
          ))}
          {connections.map((id) => (
            <li key={id}>
              The rules of <ConnectionLink id={id} />
            </li>
          ))}
        </ul>
      </Notice>
    )
  );
}

function Choices({ preview }: { preview: Output<'showOwnerKey'> }): ReactNode {
  const { agents, heldBy, unfinished } = preview;
  const [isStolen, setStolen] = useState(unfinished?.compromised ?? false);
  const needsHolder = heldBy === 'owner' && !unfinished;
  return (
    <>
      <p>
        The owner gets a new key, and so a new DID. This concerns {countOf(agents.length, 'agent')},
        whose names and addresses stay.
      </p>
      <Checkbox
        name="compromised"
        label="The old key is stolen or lost"
        required={needsHolder}
        checked={isStolen}
        onChange={() => setStolen(!isStolen)}
      />
      {isStolen && (
        <Notice tone="bad">
          Old bearers stop at once, with what they have open, and open invitations are withdrawn.
          Each partner must compare the new fingerprint before its terms are renewed.
        </Notice>
      )}
      {!isStolen && (
        <Notice>
          {needsHolder
            ? 'The owner holds this key. A planned change needs its signature, which only the command line can make.'
            : 'The old key vouches for the new one. Terms are signed again, and old bearers work until they expire.'}
        </Notice>
      )}
      {needsHolder && isStolen && <NextKeyFields />}
      <Mentioned {...preview} />
    </>
  );
}

function Preview({ owner }: { owner: string }): ReactNode {
  const query = useRead('showOwnerKey', { owner }, { fresh: true });
  return (
    <>
      <Loaded query={query}>{(preview) => <Choices preview={preview} />}</Loaded>
      {!query.data && <Objection text="What this would change is not known yet." />}
    </>
  );
}

function Rotated({ rotation }: { rotation: Output<'rotateOwnerKey'> }): ReactNode {
  const { fingerprint, terms } = rotation;
  const counts = Object.entries(OUTCOMES).map(([outcome, label]) => {
    const { length } = terms.filter((one) => one.outcome === outcome);
    return [label, length > 0 && countOf(length, 'connection')] as const;
  });
  return (
    <>
      <Facts
        of={{ 'New key': <Fingerprint text={fingerprint} />, ...Object.fromEntries(counts) }}
      />
      {terms.map(
        ({ connectionId, problem }) =>
          problem && (
            <Notice key={connectionId} tone="wait" title={<ConnectionLink id={connectionId} />}>
              <Written text={problem} />
            </Notice>
          ),
      )}
      <Mentioned {...rotation} />
    </>
  );
}

export function RotateOwnerKey({
  owner,
  button,
}: {
  owner: string;
  button?: ButtonProps;
}): ReactNode {
  return (
    <Action
      operation="rotateOwnerKey"
      about={{ owner }}
      label="Rotate owner's key"
      title={`Replace the key of the owner ${owner}`}
      confirm="Rotate"
      button={button}
      input={({ compromised, to }) => ({ compromised: Boolean(compromised), to })}
      outcome={(rotation) => <Rotated rotation={rotation} />}
    >
      <Preview owner={owner} />
    </Action>
  );
}
