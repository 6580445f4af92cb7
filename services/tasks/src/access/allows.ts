import { Bus } from '@handfast/bus';
import {
  type Access,
  ALLOW_LIFETIME_MS,
  ConfirmAccess,
  type Refusal,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Task } from '../tasks/task.ts';

const MAX_ATTEMPTS = 3;

type Asked = RequestOf<typeof ConfirmAccess> & { decisionId?: string };

const keyOf = ({ connectionId, callee, decisionId = '' }: Asked): string =>
  `${connectionId} ${callee} ${decisionId}`;

/**
 * The allows that this replica holds. Each lapses a second after it was asked for, by this
 * process's own clock, and a revocation outwaits that. So whoever acts on a live allow acts before
 * any revocation has returned.
 */
@Injectable()
export class Allows {
  private readonly askedAt = new LRUCache<string, number>({ max: 100_000 });
  private readonly renewals = new Map<string, Promise<Refusal | undefined>>();

  constructor(private readonly bus: Bus) {}

  /** `askedAt` is `performance.now()` from before the question was sent. */
  note(access: Access, askedAt: number): void {
    const key = keyOf(access);
    this.askedAt.set(key, Math.max(askedAt, this.askedAt.get(key) ?? -Infinity));
  }

  /** Resolves to nothing at a moment when an allow is live, having asked again if need be. */
  async confirm(access: Asked): Promise<Refusal | undefined> {
    const key = keyOf(access);
    for (
      let attempt = 0;
      performance.now() - (this.askedAt.get(key) ?? -Infinity) >= ALLOW_LIFETIME_MS;
      attempt += 1
    ) {
      if (attempt === MAX_ATTEMPTS)
        throw new HandfastError('unavailable', 'The policy service is answering too slowly.');
      let renewal = this.renewals.get(key);
      if (!renewal) {
        renewal = this.renew(access).finally(() => this.renewals.delete(key));
        this.renewals.set(key, renewal);
      }
      const refusal = await renewal;
      if (refusal) return refusal;
    }
    return undefined;
  }

  /** The same for the delivery of a turn, which may also rest on grants that its message named. */
  confirmTurn({ access, turn, decisionId }: Task): Promise<Refusal | undefined> {
    const asserted = turn?.permit?.asserted;
    return this.confirm(asserted ? { ...access, decisionId, asserted } : access);
  }

  private async renew(access: Asked): Promise<Refusal | undefined> {
    const askedAt = performance.now();
    const answer = await this.bus.call(ConfirmAccess, access);
    if ('refusal' in answer) return answer.refusal;
    this.note(access, askedAt);
    return undefined;
  }
}
