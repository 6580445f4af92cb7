import { Bus } from '@handfast/bus';
import { type LogName, noticeSubjectOf, readLogOf } from '@handfast/contracts';
import { type Database, Follower, type Following } from '@handfast/event-log';
import type { Provider } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Background } from './background.ts';
import { Rebuilds } from './rebuilds.ts';

/** Provides the service's `Follower`, which applies other logs through the provider `following`. */
export function followerOf(following: new (...dependencies: never[]) => Following): Provider[] {
  const useFactory = (
    db: Database,
    bus: Bus,
    background: Background,
    target: Following,
    rebuilds: Rebuilds,
  ): Follower => {
    const follower = new Follower(db, (log, request) => bus.call(readLogOf(log), request), target);
    const wake = background.repeat('follow', { everyMs: 1_000, restMs: 400 }, async () => {
      await follower.catchUp();
      return 'idle';
    });
    for (const log of Object.keys(target.logs))
      bus.onNotice(noticeSubjectOf(log as LogName), () => {
        background.stir();
        wake();
      });
    rebuilds.replays.push(() => follower.replay());
    return follower;
  };
  return [
    following,
    { provide: Follower, inject: [Kysely, Bus, Background, following, Rebuilds], useFactory },
  ];
}
