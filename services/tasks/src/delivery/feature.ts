import { runtimeClient } from '@handfast/service';
import type { Provider, Type } from '@nestjs/common';
import { AnswersController } from './answers.controller.ts';
import { Briefs } from './briefs.ts';
import { Contacts } from './contacts.ts';
import { ContextStore } from './contexts/context-store.ts';
import { Contexts } from './contexts/contexts.ts';
import { ContextPruning } from './contexts/pruning.ts';
import { Deliveries } from './deliveries.ts';
import { Drivers } from './drivers.ts';
import { HealthController } from './health.controller.ts';
import { Outcomes } from './outcomes.ts';
import { Runtimes } from './runtimes.ts';
import { Statements } from './statements.ts';
import { Takeover } from './takeover.ts';
import { Waiting } from './waiting.ts';
import { Lease } from './lease.ts';
import { PollsController } from './workers/polls.controller.ts';
import { Presence } from './workers/presence.ts';

export const delivery: { controllers: Type[]; providers: Provider[] } = {
  controllers: [AnswersController, HealthController, PollsController],
  providers: [
    Briefs,
    Contacts,
    Contexts,
    ContextPruning,
    ContextStore,
    Deliveries,
    Drivers,
    Outcomes,
    Presence,
    Runtimes,
    Statements,
    Takeover,
    Waiting,
    Lease,
    runtimeClient,
  ],
};
