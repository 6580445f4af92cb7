import { Handles } from '@handfast/bus';
import {
  AddWitness,
  GetWitnessedCheckpoint,
  ListWitnesses,
  type Page,
  RemoveWitness,
  type ReplyOf,
  type RequestOf,
  type Witness,
} from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { formatKey, parseWitnessKey, readCheckpoint } from '@handfast/evidence';
import { RemoteClient } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import { readCosigned } from '../sealing/cosigned.ts';
import { gatewayNamed, prefixOf, problemIn, Remote } from '../remote/remote.ts';
import { Submitter } from './submitter.ts';
import { assertWithinLimit, type WitnessRow } from './tables.ts';

function viewOf({ name, key, url, source, size, cosigned_at: time, problem }: WitnessRow): Witness {
  return { name, key, url, source, size, cosignedAt: time?.toISOString() ?? null, problem };
}

/** Who cosigns this ledger. */
@Controller()
export class WitnessesController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly client: RemoteClient,
    private readonly submitter: Submitter,
  ) {}

  @Handles(ListWitnesses)
  async list(): Promise<Page<Witness>> {
    const rows = await this.db
      .selectFrom('witnesses')
      .selectAll()
      .where('is_removed', '=', false)
      .orderBy('name')
      .execute();
    return { items: rows.map(viewOf), next_cursor: null };
  }

  @Handles(AddWitness)
  async add({ actor, ...given }: RequestOf<typeof AddWitness>): Promise<Witness> {
    const verifier = parseWitnessKey(given.key);
    const [name, key] = [verifier.name, formatKey(verifier)];
    const url = await this.locate(prefixOf(given.url, /\/add-checkpoint$/), name, key);
    await this.client.check(url);
    const row = await this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      const before = await tx
        .selectFrom('witnesses')
        .selectAll()
        .where('name', '=', name)
        .executeTakeFirst();
      if (
        before?.key === key &&
        before.url === url &&
        before.source === 'operator' &&
        !before.is_removed
      )
        return before;
      const wanted = { url, key, source: 'operator', is_removed: false, problem: null } as const;
      const unheard = before?.key !== key && { checkpoint: null, size: 0, cosigned_at: null };
      const after = await tx
        .insertInto('witnesses')
        .values({ ...wanted, name })
        .onConflict((conflict) =>
          conflict
            .column('name')
            .doUpdateSet({ ...wanted, ...unheard, attempts: 0, due_at: sql`now()` }),
        )
        .returningAll()
        .executeTakeFirstOrThrow();
      await assertWithinLimit(tx, 'witnesses');
      await appendAction(tx, size, { type: 'WitnessAdded', data: { name, key }, actor });
      return after;
    });
    this.submitter.wake();
    return viewOf(row);
  }

  @Handles(RemoveWitness)
  remove({ witness, actor }: RequestOf<typeof RemoveWitness>): Promise<Witness> {
    const url = witness.replace(/\/+$/, '');
    return this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      const [row, another] = await tx
        .updateTable('witnesses')
        .set({ is_removed: true })
        .where('is_removed', '=', false)
        .where(sql<boolean>`(${witness} in (name, key) or url in (${url}, ${`${url}/witness`}))`)
        .returningAll()
        .execute();
      if (!row) throw new HandfastError('not_found', 'No witness has that name, key or URL.');
      if (another) throw invalidRequest('Several witnesses have that URL. Give a name.');
      await appendAction(tx, size, {
        type: 'WitnessRemoved',
        data: { name: row.name, key: row.key },
        actor,
      });
      return viewOf(row);
    });
  }

  @Handles(GetWitnessedCheckpoint)
  async latest(): Promise<ReplyOf<typeof GetWitnessedCheckpoint>> {
    const [latest] = await readCosigned(this.db);
    if (latest) return { ...latest, origin: readCheckpoint(latest.checkpoint).origin };
    throw new HandfastError(
      'not_found',
      'No witness has cosigned this ledger yet. `handfast witness list` says why.',
    );
  }

  /** A gateway may be named by its public URL, or by another at which it serves this key. */
  private async locate(typed: string, name: string, key: string): Promise<string> {
    const own = gatewayNamed(name, typed);
    if (!own || new URL(typed).pathname !== '/') return typed;
    const prefix = `${typed}/witness`;
    if (own === typed) return prefix;
    const served = await new Remote(this.client, prefix).key().catch(problemIn);
    return served.trim() === key ? prefix : typed;
  }
}
