import type { Database } from '@handfast/event-log';
import { textOf } from '@handfast/evidence';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';

export interface Cosigned {
  /** With the ledger's signature and each witness's. */
  checkpoint: string;
  size: number;
  witnesses: string[];
}

/** As a did:web spells it. */
export const hostOf = (did: string): string => did.split(':')[2] ?? '';

/**
 * The latest checkpoint of this history that each witness cosigned, largest first. A cosignature
 * names a partner, so what is made for some `parties` has only theirs, and the operator's own choices.
 */
export async function readCosigned(db: Database<Tables>, parties?: string[]): Promise<Cosigned[]> {
  const isTheirs = sql`url in (
    select gateway || '/witness' from partners where host = any(${parties?.map(hostOf) ?? []}::text[]))`;
  const { rows } = await sql<{ name: string; checkpoint: string; size: number }>`
    select name, witnesses.checkpoint, witnesses.size from witnesses, sealing
    where not is_removed and witnesses.size between 1 and sealing.size
      and split_part(witnesses.checkpoint, e'\\n', 1) = sealing.origin
      ${parties ? sql`and (source = 'operator' or ${isTheirs})` : sql``}
    order by witnesses.size desc, name`.execute(db);

  const bySize = new Map<number, Cosigned>();
  for (const { name, checkpoint, size } of rows) {
    const found = bySize.get(size);
    if (!found) bySize.set(size, { checkpoint, size, witnesses: [name] });
    else {
      const [, , cosignature] = checkpoint.slice(textOf(checkpoint).length).split('\n');
      found.checkpoint += `${cosignature}\n`;
      found.witnesses.push(name);
    }
  }
  return [...bySize.values()];
}
