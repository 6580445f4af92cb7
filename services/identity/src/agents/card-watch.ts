import { Bus } from '@handfast/bus';
import { ReportChangedCard } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { Background, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../settings.ts';
import type { Agent } from './agent.ts';
import { Agents } from './agents.ts';

const AGENTS_AT_ONCE = 8;
const WEEK_MS = 7 * 86_400_000;

const endpointOf = ({ upstream }: Agent): string | undefined =>
  upstream?.runtime.kind === 'a2a' ? upstream.runtime.url : undefined;

/** Tries a refresh of each A2A runtime, and reports what it would change. Only an owner changes it. */
@Injectable()
export class CardWatch {
  /** The last name checked in this round. The first round is skipped, so that a start calls nobody. */
  private after: string | undefined;

  constructor(
    @Inject(SETTINGS) { HANDFAST_CARD_CHECK_INTERVAL: everyMs }: Settings,
    private readonly agents: Agents,
    private readonly bus: Bus,
    background: Background,
  ) {
    if (everyMs > 0) background.repeat("check runtimes' cards", { everyMs }, () => this.step());
  }

  private async step(): Promise<boolean> {
    const agents =
      this.after === undefined ? [] : await this.agents.list(this.after, AGENTS_AT_ONCE);
    await Promise.all(agents.filter(endpointOf).map((agent) => this.check(agent)));
    this.after = agents[AGENTS_AT_ONCE - 1]?.name ?? '';
    return this.after !== '';
  }

  private async check(agent: Agent): Promise<void> {
    const found = await this.agents
      .refresh({ name: agent.name, dryRun: true, actor: 'identity' })
      .catch((error: unknown) => {
        // A runtime that is down has not changed its card.
        if (error instanceof HandfastError) return undefined;
        throw error;
      });
    if (!found || (!found.cards && endpointOf(found.agent) === endpointOf(agent))) return;
    // By the card that is served, so that a runtime whose card never settles is reported only weekly.
    const occasion = `${sha256(agent.card).slice(0, 16)}:${Math.floor(Date.now() / WEEK_MS)}`;
    await this.bus.call(ReportChangedCard, { agent: agent.did, occasion });
  }
}
