import type { PartyReport } from '@handfast/contracts';
import type { ReactNode } from 'react';
import { Facts } from '../ui/layout.tsx';
import { Status } from '../ui/status.tsx';
import { Fingerprint, Written } from '../ui/text.tsx';

const CARDS: Record<PartyReport['card'], string> = {
  verified: "Signed by the agent's key",
  unsigned: 'Not signed',
  invalid: 'Does not verify',
  absent: 'No card',
};

const OWNERSHIP: Record<PartyReport['representation'], string> = {
  verified: 'Vouches for this agent',
  self: 'The agent is its own owner',
  invalid: 'Its word for this agent does not verify',
  absent: 'Has not vouched for this agent',
};

function keysOf(fingerprints: string[] = []): ReactNode {
  return (
    fingerprints.length > 0 &&
    fingerprints.map((fingerprint) => <Fingerprint key={fingerprint} text={fingerprint} />)
  );
}

/** Who an agent is, and how much of that is proved. */
export function Identity({ party }: { party: PartyReport }): ReactNode {
  const { did, name, description, card, fingerprints, owner, representation } = party;
  return (
    <Facts
      of={{
        'Calls itself': name && <Written text={name} />,
        'Says it does': description && <Written text={description} />,
        Identifier: <code>{did}</code>,
        Card: <Status value={card} label={party.isPrivate ? 'Private' : CARDS[card]} />,
        Owner: owner ? <Status value={representation} label={OWNERSHIP[representation]} /> : 'None',
        "Agent's key": keysOf(fingerprints),
        "Owner's key": keysOf(owner?.fingerprints),
      }}
    />
  );
}

export function CompareFingerprints(): ReactNode {
  return (
    <p className="dim small">
      Anyone can choose any name. Compare the two key fingerprints with what the owner tells you by
      another route, such as a phone call.
    </p>
  );
}
