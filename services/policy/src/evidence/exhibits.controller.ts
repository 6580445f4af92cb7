import { signedTextOf } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  type PolicyEvent,
  ReadExhibit,
  ReadInputs,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Standings } from '../standings/standings.ts';
import { Guardrails } from '../guardrails/guardrails.ts';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;

/** What an export holds beside the ledger's records. */
@Controller()
export class ExhibitsController {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly standings: Standings,
    private readonly guardrails: Guardrails,
  ) {}

  /** The content of other events holds secrets, so it is never given out. */
  @Handles(ReadInputs)
  inputs({ positions }: RequestOf<typeof ReadInputs>): Promise<ReplyOf<typeof ReadInputs>> {
    return this.log.openings('CallDecided', positions, MAX_REPLY_BYTES);
  }

  @Handles(ReadExhibit)
  async exhibit({ exhibit, digest }: RequestOf<typeof ReadExhibit>): Promise<{ text: string }> {
    if (exhibit === 'guardrail') return { text: await this.guardrails.sourceOf(digest) };
    return { text: signedTextOf((await this.standings.rulesOf(digest)).terms) };
  }
}
