import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  DeclareOrigin,
  type DraftEffect,
  ExplainDecision,
  GetLedgerKey,
  GetRegistration,
  GetSealing,
  ListRecords,
  ProveRecord,
  type Sealing,
  Summarise,
  TryDraft,
} from '@handfast/contracts';
import type { Receipt } from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { assertKnown } from './known-connection.ts';

type LedgerKey = OutputOf<typeof ROUTES.showLedgerKey>;

@Controller()
export class AuditController {
  constructor(private readonly bus: Bus) {}

  @Serves(ROUTES.listRecords)
  async list(
    @Input() { agent, ...query }: InputOf<typeof ROUTES.listRecords>,
  ): Promise<OutputOf<typeof ROUTES.listRecords>> {
    await assertKnown(this.bus, query.connection);
    const found = agent === undefined ? undefined : await this.bus.call(GetRegistration, { agent });
    return this.bus.call(ListRecords, { ...query, agent: found && [found.did, found.agent_id] });
  }

  @Serves(ROUTES.proveRecord)
  prove(@Input() input: InputOf<typeof ROUTES.proveRecord>): Promise<Receipt> {
    return this.bus.call(ProveRecord, input);
  }

  @Serves(ROUTES.explainDecision)
  explain(
    @Input() input: InputOf<typeof ROUTES.explainDecision>,
  ): Promise<OutputOf<typeof ROUTES.explainDecision>> {
    return this.bus.call(ExplainDecision, input);
  }

  @Serves(ROUTES.summarise)
  summarise(
    @Input() input: InputOf<typeof ROUTES.summarise>,
  ): Promise<OutputOf<typeof ROUTES.summarise>> {
    return this.bus.call(Summarise, input);
  }

  @Serves(ROUTES.showSealing)
  sealing(@Input() _: object): Promise<Sealing> {
    return this.bus.call(GetSealing, {});
  }

  @Serves(ROUTES.showLedgerKey)
  key(@Input() _: object): Promise<LedgerKey> {
    return this.bus.call(GetLedgerKey, {});
  }

  @Serves(ROUTES.declareOrigin)
  declareOrigin(@Input() input: InputOf<typeof ROUTES.declareOrigin>): Promise<LedgerKey> {
    return this.bus.call(DeclareOrigin, input);
  }

  @Serves(ROUTES.tryDraft)
  async tryDraft(
    @Input() { agent, ...query }: InputOf<typeof ROUTES.tryDraft>,
  ): Promise<DraftEffect> {
    await assertKnown(this.bus, query.connection);
    const found = agent === undefined ? undefined : await this.bus.call(GetRegistration, { agent });
    return this.bus.call(TryDraft, { ...query, callee: found?.did });
  }
}
