import { Handles } from '@handfast/bus';
import {
  DeclareOrigin,
  GetLedgerKey,
  GetSealing,
  ProveConsistency,
  ProveRecord,
  type ReplyOf,
  type RequestOf,
  type Sealing,
} from '@handfast/contracts';
import { HandfastError, hasCode, invalidRequest } from '@handfast/errors';
import { Follower } from '@handfast/event-log';
import {
  formatKey,
  type LedgerRecord,
  readCheckpoint,
  type Receipt,
  signaturesIn,
  toBase64,
} from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { assertUnarchived } from '../records/archived.ts';
import { agentsIn } from '../records/facets.ts';
import { findRecord } from '../records/search.ts';
import { readCosigned } from './cosigned.ts';
import { Origins } from './origins.ts';
import { Sealer } from './sealer.ts';
import { loadTree, proveGrowth } from '../records/tiles.ts';

const MAX_RECEIPT_CHECKPOINTS = 8;

type Owner = NonNullable<RequestOf<typeof ProveRecord>['owner']>;

function isDecisionOf({ kind, data }: LedgerRecord, { connectionId, callee }: Owner): boolean {
  return kind === 'decision' && data.connectionId === connectionId && data.callee === callee;
}

@Controller()
export class SealingController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly follower: Follower,
    private readonly sealer: Sealer,
    private readonly origins: Origins,
  ) {}

  @Handles(GetSealing)
  status(): Promise<Sealing> {
    return this.sealer.status();
  }

  @Handles(GetLedgerKey)
  async key(): Promise<ReplyOf<typeof GetLedgerKey>> {
    const { origin } = await this.sealer.status();
    return { key: formatKey(await this.origins.keyOf(origin)), origin };
  }

  @Handles(DeclareOrigin)
  async declare({
    actor,
  }: RequestOf<typeof DeclareOrigin>): Promise<ReplyOf<typeof DeclareOrigin>> {
    try {
      await this.sealer.sign();
    } catch (error) {
      if (!hasCode(error, 'ledger_forked')) throw error;
      await this.origins.declare(actor);
      await this.sealer.sign();
      return this.key();
    }
    throw invalidRequest('The ledger is signing, and needs no new origin.');
  }

  @Handles(ProveConsistency)
  async consistency(
    request: RequestOf<typeof ProveConsistency>,
  ): Promise<ReplyOf<typeof ProveConsistency>> {
    const { size } = await this.sealer.status();
    const { from, to = size } = request;
    if (from > to || to > size) {
      const message = `The sizes must be in order, and at most ${size}, that of the latest checkpoint.`;
      throw invalidRequest(message);
    }
    const { proof, oldRoot } = await proveGrowth(this.db, from, to);
    return { from, to, proof: proof.map(toBase64), root: toBase64(oldRoot) };
  }

  @Handles(ProveRecord)
  async prove({ id, owner, among }: RequestOf<typeof ProveRecord>): Promise<Receipt> {
    let found = await findRecord(this.db, id);
    if (!found) {
      await this.follower.catchUp();
      found = await findRecord(this.db, id);
    }
    if (!found) await assertUnarchived(this.db, id, { isNamed: !owner });
    const isHidden = among && !agentsIn(found?.facets ?? []).some((did) => among.includes(did));
    if (!found || isHidden || (owner && !isDecisionOf(found.record, owner)))
      throw new HandfastError('record_not_found', 'No record has that id.');

    const { index, bytes: record } = found;
    const prove = async (checkpoint: string): Promise<Pick<Receipt, 'proof' | 'checkpoint'>> => {
      const tree = await loadTree(this.db, readCheckpoint(checkpoint).size, [index]);
      return { proof: tree.inclusionProof(index).map(toBase64), checkpoint };
    };
    const parties = owner || among ? agentsIn(found.facets) : undefined;
    const [cosigned, ...more] = await this.cosignedOver(index, parties);
    const others = await Promise.all(more.map(prove));
    const first = await prove(cosigned ?? (await this.signedOver(index)));
    return { record, index, ...first, ...(others.length > 0 && { others }) };
  }

  private async signedOver(index: number): Promise<string> {
    const latest = await this.sealer.status();
    return (index < latest.size && latest.checkpoint) || this.sealer.sign();
  }

  /** Those with the most cosignatures first. One from before a rotation would not verify with today's key. */
  private async cosignedOver(index: number, parties?: string[]): Promise<string[]> {
    const notes = (await readCosigned(this.db, parties))
      .filter(({ size }) => size > index)
      .sort((one, other) => other.witnesses.length - one.witnesses.length)
      .slice(0, MAX_RECEIPT_CHECKPOINTS)
      .map(({ checkpoint }) => checkpoint);
    if (notes[0] === undefined) return [];
    const key = await this.origins.keyOf(readCheckpoint(notes[0]).origin);
    return notes.filter((note) => signaturesIn(note, key).length > 0);
  }
}
