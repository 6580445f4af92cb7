import { Bus } from '@handfast/bus';
import {
  CheckAccess,
  GetKeyChanges,
  GetLedgerKey,
  GetSealing,
  ProveConsistency,
  ProveRecord,
  RecordId,
  type ReplyOf,
} from '@handfast/contracts';
import { describeReason, isTokenReason } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import type { Receipt } from '@handfast/evidence';
import { Controller, Get, Header, Param, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Callers } from '../callers/callers.ts';
import { parseInput } from '../http/input.ts';

/** A witness reads at most 32 KiB of them. */
const MAX_KEY_CHANGES = 24;

/** What anyone may learn of the ledger, and what a caller may of its own calls. */
@Controller()
export class LedgerController {
  constructor(
    private readonly callers: Callers,
    private readonly bus: Bus,
  ) {}

  @Get('ledger/checkpoint')
  @Header('cache-control', 'no-cache')
  async checkpoint(): Promise<string> {
    const { checkpoint } = await this.bus.call(GetSealing, {});
    if (checkpoint === null) throw new HandfastError('unavailable', 'Nothing is sealed yet.');
    return checkpoint;
  }

  @Get('ledger/key')
  async key(): Promise<string> {
    return `${(await this.bus.call(GetLedgerKey, {})).key}\n`;
  }

  @Get('ledger/key-changes')
  @Header('cache-control', 'no-cache')
  async keyChanges(): Promise<ReplyOf<typeof GetKeyChanges>> {
    const { changes } = await this.bus.call(GetKeyChanges, {});
    return { changes: changes.slice(-MAX_KEY_CHANGES) };
  }

  @Get('ledger/consistency')
  consistency(@Query() query: object): Promise<ReplyOf<typeof ProveConsistency>> {
    return this.bus.call(ProveConsistency, parseInput(ProveConsistency.request, { ...query }));
  }

  @Get(['receipts/:id', 'id/:name/receipts/:id', 'id/:name/peers/:peer/receipts/:id'])
  @Header('cache-control', 'no-store')
  async receipt(@Param('id') id: string, @Req() request: FastifyRequest): Promise<Receipt> {
    const { credentials } = await this.callers.of(request);
    const checked = await this.bus.call(CheckAccess, credentials);
    if ('refusal' in checked) {
      const code = isTokenReason(checked.refusal.reason) ? 'unauthenticated' : 'not_permitted';
      throw new HandfastError(code, describeReason(checked.refusal));
    }
    return this.bus.call(ProveRecord, { id: parseInput(RecordId, id), owner: checked.access });
  }
}
