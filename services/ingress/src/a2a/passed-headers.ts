import type { IncomingHttpHeaders } from 'node:http';
import { Bus } from '@handfast/bus';
import { FindHostedAgent } from '@handfast/contracts';
import { overLimit } from '@handfast/errors';
import { LogCache } from '@handfast/service';
import { traceContextOf } from '@handfast/telemetry';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { joined } from '../http/input.ts';

const MAX_AGENTS = 50_000;
/** Many servers refuse a longer line. */
const MAX_VALUE_LENGTH = 8_000;

/** Picks the caller's headers that go on to the agent. No other leaves ingress. */
@Injectable()
export class PassedHeaders {
  private readonly fresh: LogCache<string[]>;
  /** These serve while identity is away. */
  private readonly last = new LRUCache<string, string[]>({ max: MAX_AGENTS });

  constructor(private readonly bus: Bus) {
    this.fresh = new LogCache(bus, 'identity', MAX_AGENTS);
  }

  /** `named` are those of a peer elsewhere. A hosted agent's are looked up. */
  async of(
    headers: IncomingHttpHeaders,
    callee: string,
    named?: string[],
  ): Promise<Record<string, string> | undefined> {
    const passed = traceContextOf(headers);
    for (const name of named ?? (await this.fresh.get(callee, () => this.lookUp(callee)))) {
      const value = Object.hasOwn(headers, name) ? joined(headers[name]) : undefined;
      if (value === undefined) continue;
      if (value.length > MAX_VALUE_LENGTH) {
        const message = `The header ${name} is over the limit of ${MAX_VALUE_LENGTH} characters.`;
        throw overLimit(message, { limit: MAX_VALUE_LENGTH, count: value.length });
      }
      passed[name] = value;
    }
    return Object.keys(passed).length > 0 ? passed : undefined;
  }

  private async lookUp(did: string): Promise<string[]> {
    try {
      const { agent } = await this.bus.call(FindHostedAgent, { did });
      const names = agent?.runtime?.forwardHeaders ?? [];
      this.last.set(did, names);
      return names;
    } catch (error) {
      const names = this.last.get(did);
      if (!names) throw error;
      this.fresh.doubt();
      return names;
    }
  }
}
