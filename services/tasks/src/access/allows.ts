import { Bus } from '@handfast/bus';
import {
  type Access,
  ALLOW_LIFETIME_MS,
  allowKeyOf,
  ConfirmAccess,
  type Refusal,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Permit } from '@handfast/outbound';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Task } from '../tasks/task.ts';

const MAX_ATTEMPTS = 3;
/** An allow that is to stay live is asked for again this long before it lapses. */
const AHEAD_MS = 400;

type Asked = RequestOf<typeof ConfirmAccess> & { decisionId?: string };

const keyOf = (asked: Asked): string => `${asked.decisionId ?? ''} ${allowKeyOf(asked)}`;

/** The delivery of a turn may also rest on its tokens' issuers, and on grants that its message named. */
export function allowOf({ access, turn, decisionId }: Task): Asked {
  const { asserted, workload, user } = turn?.permit ?? {};
  const own = workload || user ? { ...access, workload, userIssuer: user?.issuer } : access;
  return asserted ? { ...own, decisionId, asserted } : own;
}

/** Thrown by a permit whose allow is refused. */
export class Stopped extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.reason);
  }
}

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
    // While a bearer is good, so is the work of its line.
    if (access.via) this.note({ ...access, via: undefined }, askedAt);
  }

  /** Resolves to nothing at a moment when an allow is live, having asked again if need be. */
  async confirm(access: Asked, { ahead = false } = {}): Promise<Refusal | undefined> {
    const key = keyOf(access);
    for (let attempt = 0; !this.lasts(key, ahead && attempt === 0 ? AHEAD_MS : 0); attempt += 1) {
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

  /** For the guarded client, which checks it as the first byte of a request is due. */
  permitFor(access: Asked): Permit {
    return {
      isLive: () => this.lasts(keyOf(access), 0),
      renew: async () => {
        const refusal = await this.confirm(access, { ahead: true });
        if (refusal) throw new Stopped(refusal);
      },
    };
  }

  /** Keeps the allows of running work live, with one question for all the work that shares one. */
  renewAll<Work extends { task: Task }>(
    running: Work[],
    onRefusal: (refused: Work[], refusal: Refusal) => void,
  ): Promise<unknown> {
    const due = new Map<string, { access: Asked; sharing: Work[] }>();
    for (const work of running) {
      const access = allowOf(work.task);
      const key = keyOf(access);
      if (this.lasts(key, AHEAD_MS)) continue;
      if (!due.has(key)) due.set(key, { access, sharing: [] });
      due.get(key)?.sharing.push(work);
    }
    return Promise.all(
      Array.from(due.values(), async ({ access, sharing }) => {
        const refusal = await this.confirm(access, { ahead: true });
        if (refusal) onRefusal(sharing, refusal);
      }),
    );
  }

  private lasts(key: string, forMs: number): boolean {
    return performance.now() + forMs - (this.askedAt.get(key) ?? -Infinity) < ALLOW_LIFETIME_MS;
  }

  async renew(access: Asked): Promise<Refusal | undefined> {
    const askedAt = performance.now();
    const answer = await this.bus.call(ConfirmAccess, access);
    if ('refusal' in answer) return answer.refusal;
    this.note(access, askedAt);
    return undefined;
  }
}
