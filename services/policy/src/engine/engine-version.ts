import { CedarEngine } from '@handfast/cedar';
import type { PolicyEvent } from '@handfast/contracts';
import { type Decider, EventLog } from '@handfast/event-log';
import { VERSION } from '@handfast/service';
import { Injectable, type OnModuleInit } from '@nestjs/common';

type Versions = Extract<PolicyEvent, { type: 'EngineChanged' }>['data'];

export const engineDecider: Decider<Versions, Versions, PolicyEvent> = {
  decide: (last, data) =>
    last?.handfast === data.handfast && last.cedar === data.cedar
      ? []
      : [{ type: 'EngineChanged', data }],
  evolve: (last, { type, data }) => (type === 'EngineChanged' ? data : last),
};

/** Records which code decides, once for each upgrade rather than in each decision. */
@Injectable()
export class EngineVersion implements OnModuleInit {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly engine: CedarEngine,
  ) {}

  async onModuleInit(): Promise<void> {
    const versions = { handfast: VERSION, cedar: this.engine.version };
    await this.log.execute('engine', engineDecider, versions);
  }
}
