import { classify, type Compatibility, readCard } from '@handfast/arpa';
import { sha256 } from '@handfast/evidence';

const MAX_CHANGES_NAMED = 5;
const BREAKING = 'breaking: ';

function warningOf({ changes }: Compatibility): string {
  const named = changes
    .filter(({ detail }) => detail.startsWith(BREAKING))
    .map(({ kind, detail }) => `${kind.replaceAll('_', ' ')} (${detail.slice(BREAKING.length)})`);
  const more = named.length > MAX_CHANGES_NAMED ? ', and more' : '';
  return `The new card is a breaking change for its callers: ${named.slice(0, MAX_CHANGES_NAMED).join(', ')}${more}.`;
}

/** Judges a refresh as the registry will, and adds a warning if callers may stop working. */
export function cardChangeOf(
  cards: { before: string; after: string } | undefined,
  warnings: string[] = [],
): { compatibility?: Compatibility; warnings?: string[] } {
  if (!cards) return {};
  const read = (text: string): Parameters<typeof classify>[0] => ({
    card: readCard(Buffer.from(text)),
    digest: sha256(text),
  });
  const compatibility = classify(read(cards.before), read(cards.after), new Date().toISOString());
  if (compatibility.classification !== 'breaking') return { compatibility };
  return { compatibility, warnings: [warningOf(compatibility), ...warnings] };
}
