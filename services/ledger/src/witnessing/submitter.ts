import { HandfastError } from '@handfast/errors';
import {
  cosignatureIn,
  formatKey,
  formatSubmission,
  parseWitnessKey,
  readCheckpoint,
} from '@handfast/evidence';
import { RemoteClient } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql, type Updateable } from 'kysely';
import type { Tables } from '../migrations.ts';
import { proveGrowth } from '../records/tiles.ts';
import { Recall } from '../sealing/recall.ts';
import { Sealer } from '../sealing/sealer.ts';
import { Exchanges } from './exchanges.ts';
import { problemIn, Remote } from '../remote/remote.ts';
import type { WitnessRow } from './tables.ts';

/** A witness also asks for checkpoints, so its size may move while we catch up with it. */
const ROUNDS = 3;
const MAX_CLOCK_LEAD_MS = 600_000;

const REFUSALS: Record<number, string> = {
  403: "It does not trust this ledger's key.",
  404: "It does not know this ledger's origin.",
  409: 'It holds a checkpoint that this ledger does not extend.',
  422: 'It holds a checkpoint that this ledger does not extend.',
};

type Changes = Updateable<Tables['witnesses']>;

/** Sends the latest checkpoint to each witness, and keeps the cosignature. Nothing waits for it. */
@Injectable()
export class Submitter {
  readonly wake: () => void;

  constructor(
    private readonly db: Kysely<Tables>,
    client: RemoteClient,
    private readonly sealer: Sealer,
    private readonly recall: Recall,
    exchanges: Exchanges,
  ) {
    this.wake = exchanges.open<WitnessRow>({
      name: 'submit checkpoints',
      table: 'witnesses',
      key: 'name',
      where: sql`not is_removed`,
      send: async (claim, stopping) => {
        const { row } = claim;
        const changes = await this.submit(row, new Remote(client, row.url, stopping)).catch(
          (error: unknown): Changes => ({
            problem: stopping.aborted ? row.problem : problemIn(error),
          }),
        );
        await db
          .updateTable('witnesses')
          .set(changes)
          .where('name', '=', row.name)
          .where('key', '=', row.key)
          .execute();
        if (changes.problem) return { failure: changes.problem };
        claim.note({ attempts: 0 });
        return { againInMs: exchanges.intervalMs };
      },
    });
  }

  private async submit(witness: WitnessRow, remote: Remote): Promise<Changes> {
    let [old, status] = [witness.size, 409];
    for (let round = 0; round < ROUNDS && status === 409; round += 1) {
      const note = await this.sealer.sign();
      const { size } = readCheckpoint(note);
      if (old > size) old = 0;
      const { proof } = await proveGrowth(this.db, old, size);
      const answer = await remote.addCheckpoint(formatSubmission({ old, proof, note }));
      ({ status } = answer);
      if (status === 200) return this.cosignatureOf(witness, remote, note, answer.body);
      old = /^\d{1,15}\n?$/.test(answer.body) ? Number(answer.body) : 0;
    }
    // It may hold what a restore has lost.
    await this.recall.ask(witness).then(() => this.recall.settle(), problemIn);
    return { problem: REFUSALS[status] ?? `It answered HTTP ${status}.` };
  }

  private async cosignatureOf(
    witness: WitnessRow,
    remote: Remote,
    note: string,
    lines: string,
  ): Promise<Changes> {
    const reply = note + lines.split('\n', 64).join('\n');
    let key = parseWitnessKey(witness.key);
    // A partner's key came from its host, and so does the next. One that the operator gave stays.
    if (witness.source === 'partner' && !cosignatureIn(reply, key))
      key = parseWitnessKey(await remote.key());
    const cosignature = key.name === witness.name && cosignatureIn(reply, key);
    if (!cosignature)
      throw new HandfastError('upstream_invalid', 'Its answer has no cosignature by its key.');
    if (cosignature.time.getTime() > Date.now() + MAX_CLOCK_LEAD_MS)
      throw new HandfastError('upstream_invalid', 'Its cosignature is dated in the future.');
    return {
      key: formatKey(key),
      checkpoint: note + cosignature.line,
      size: readCheckpoint(note).size,
      cosigned_at: cosignature.time,
      problem: null,
    };
  }
}
