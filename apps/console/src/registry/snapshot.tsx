import { parseExact } from '@handfast/json/exact-numbers';
import { type ReactNode, useState } from 'react';
import { useRead } from '../api/hooks.ts';
import { Loaded } from '../ui/states.tsx';
import { Json, Written } from '../ui/text.tsx';

/** The registry has stored only what it could read as a JSON object. */
function cardOf({ base64 }: { base64: string }): Record<string, unknown> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return parseExact(new TextDecoder().decode(bytes)) as Record<string, unknown>;
}

/** A card may be large, so it is fetched only when it is opened. */
export function Snapshot({ digest }: { digest: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const query = useRead('showSnapshot', { digest }, { enabled: isOpen });
  return (
    <details className="small" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Show this card</summary>
      {isOpen && <Loaded query={query}>{(data) => <Json value={cardOf(data)} />}</Loaded>}
    </details>
  );
}

const shortly = (value: unknown): ReactNode => (
  <Written
    text={value === undefined ? 'nothing' : JSON.stringify(value).replace(/^(.{200}).+/su, '$1…')}
  />
);

interface Props {
  member: string;
  before: string;
  after: string;
}

/** What a member of the card was and became. Nothing, for one who may not see the earlier card. */
export function ValueChange({ member, before, after }: Props): ReactNode {
  const old = useRead('showSnapshot', { digest: before }).data;
  const now = useRead('showSnapshot', { digest: after }).data;
  return (
    old &&
    now && (
      <>
        , from {shortly(cardOf(old)[member])} to {shortly(cardOf(now)[member])}
      </>
    )
  );
}
