import type { AgentKeys } from '@handfast/contracts';
import { columns, fields } from '../output/table.ts';
import { formatTime } from '../output/text.ts';

export function describeKey({ did, fingerprint }: { did: string; fingerprint: string }): string[] {
  return fields({ DID: did, Fingerprint: fingerprint });
}

export function describeKeys({
  name,
  owner,
  keys,
  cardSigned,
  representationExpires,
}: AgentKeys): string[] {
  const unsigned = `unsigned until its holder runs \`handfast key sign ${name} --key FILE\``;
  return [
    ...columns([
      ['KEY', 'STATUS', 'HELD BY', 'VALID UNTIL', 'FINGERPRINT'],
      ['owner', 'current', owner.heldBy, '-', owner.fingerprint],
      ...keys.map(({ kid, status, heldBy, retiresAt, fingerprint }) => [
        kid.slice(kid.indexOf('#') + 1),
        status,
        heldBy,
        retiresAt ? formatTime(retiresAt) : '-',
        fingerprint,
      ]),
    ]),
    '',
    ...fields({
      Card: cardSigned ? 'signed' : unsigned,
      Representation: representationExpires
        ? `signed, until ${formatTime(representationExpires)}`
        : unsigned,
    }),
  ];
}
